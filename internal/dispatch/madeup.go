package dispatch

import "strings"

// MadeUp is a name that no code handles. Changing its case or its separators leaves it recognisable.
const MadeUp = "zqmadeupzq"

// CaseFor returns the name that would have made a comparison true, if one side
// is built from MadeUp: "add", for "node_"+MadeUp against "node_add".
func CaseFor(a, b string) (string, bool) {
	for range 2 {
		if at := indexFold(a, MadeUp); at >= 0 && indexFold(b, MadeUp) < 0 {
			name, hasPrefix := strings.CutPrefix(b, a[:at])
			name, hasSuffix := strings.CutSuffix(name, a[at+len(MadeUp):])
			return name, hasPrefix && hasSuffix && name != ""
		}
		a, b = b, a
	}
	return "", false
}

// IsMadeUp reports whether a string is built from MadeUp.
func IsMadeUp(text string) bool { return indexFold(text, MadeUp) >= 0 }

func indexFold(text, part string) int {
	for i := 0; i+len(part) <= len(text); i++ {
		if text[i]|0x20 == part[0] && strings.EqualFold(text[i:i+len(part)], part) {
			return i
		}
	}
	return -1
}
