package source

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// A file that is not UTF-8 does not say what it is. Western text is read as Windows-1252. In any
// other encoding each character becomes a placeholder: the code around it is then read exactly,
// although the second byte of a character may look like a backslash or a brace.

// placeholderBase plus a character's bytes is its placeholder, in Unicode's last private plane.
const placeholderBase = 0x100000

// IsUndecoded reports whether a text has characters of a file whose encoding is not known.
func IsUndecoded(text string) bool {
	const firstByte = 0xF4
	return strings.IndexByte(text, firstByte) >= 0 && strings.ContainsFunc(text, func(r rune) bool { return r >= placeholderBase+0x8000 })
}

func placeholder(character []byte) rune {
	if len(character) == 1 {
		return placeholderBase + 0x8000 + rune(character[0])
	}
	return placeholderBase + rune(character[0]|0x80)<<8 + rune(character[len(character)-1])
}

// A charset gives the length of the character at the start of data, which is not ASCII, or 0 if there is none.
type charset func(data []byte) int

// doubleByte covers GBK, GB18030, Big5, and the EUC and Korean code pages.
func doubleByte(data []byte) int {
	switch {
	case len(data) < 2 || data[0] == 0x80 || data[0] == 0xFF:
		return 0
	case len(data) >= 4 && data[1]-'0' < 10 && data[2] > 0x80 && data[3]-'0' < 10:
		return 4
	case data[1] >= 0x40 && data[1] != 0x7F && data[1] != 0xFF:
		return 2
	}
	return 0
}

func shiftJIS(data []byte) int {
	if isHalfWidthKana := data[0] >= 0xA1 && data[0] <= 0xDF; isHalfWidthKana {
		return 1
	}
	return doubleByte(data) % 4
}

func singleByte([]byte) int { return 1 }

// evidence is what reading a file in one charset shows.
type evidence struct {
	isValid bool
	// isEastern says that some character does not look like an accent or apostrophe within a Latin word.
	isEastern bool
	// hasKana says that some character is hiragana or katakana, if this is Shift-JIS.
	hasKana bool
}

func examine(data []byte, length charset) (e evidence) {
	isLetter := func(i int) bool { return i < len(data) && data[i]|0x20-'a' < 26 }
	for i, afterLetter := 0, false; i < len(data); {
		if data[i] < utf8.RuneSelf {
			i, afterLetter = i+1, isLetter(i)
			continue
		}
		size := length(data[i:])
		if size == 0 {
			return evidence{}
		}
		isAccented := data[i] >= 0xC0
		isUnit := (data[i] == '°' || data[i] == 'µ') && isLetter(i+1)
		isWestern := afterLetter && (isAccented || isLetter(i+1)) || isAccented && isLetter(i+1) && isLetter(i+2) || isUnit
		e.isEastern = e.isEastern || !isWestern && size > 1
		e.hasKana = e.hasKana || data[i] == 0x82 || data[i] == 0x83
		i, afterLetter = i+size, isWestern
	}
	e.isValid = true
	return e
}

// fromLegacy decodes a file that is not valid UTF-8.
func fromLegacy(data []byte) []byte {
	valid, stray, maxRunLength := countBytes(data)
	if valid > stray {
		return fromStrayBytes(data)
	}
	japanese, other := examine(data, shiftJIS), examine(data, doubleByte)
	const maxWesternRunLength = 3
	switch {
	case japanese.isEastern && (japanese.hasKana || !other.isValid):
		return withPlaceholders(data, shiftJIS)
	case other.isEastern:
		return withPlaceholders(data, doubleByte)
	case maxRunLength > maxWesternRunLength:
		return withPlaceholders(data, singleByte) // Cyrillic, Greek and the like
	}
	return fromStrayBytes(data)
}

// countBytes counts the bytes beyond ASCII that are valid UTF-8 and those that are not, and the most different ones of those in a row.
func countBytes(data []byte) (valid, stray, maxRunLength int) {
	for run, last := 0, byte(0); len(data) > 0; {
		r, size := utf8.DecodeRune(data)
		switch {
		case r == utf8.RuneError && size == 1:
			if stray++; data[0] != last {
				run++
			}
		case size > 1:
			valid++
		default:
			run = 0
		}
		maxRunLength, last, data = max(maxRunLength, run), data[0], data[size:]
	}
	return valid, stray, maxRunLength
}

func withPlaceholders(data []byte, length charset) []byte {
	text := make([]byte, 0, len(data)+len(data)/4)
	for len(data) > 0 {
		r, size := rune(data[0]), 1
		if r >= utf8.RuneSelf {
			size = length(data)
			r = placeholder(data[:size])
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}

// windows1252 has the characters of the bytes 0x80 to 0x9F, where the code page departs from Latin-1.
const windows1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ"

// fromStrayBytes keeps valid UTF-8 and reads every other byte as Windows-1252.
func fromStrayBytes(data []byte) []byte {
	high := []rune(windows1252)
	text := make([]byte, 0, len(data)+len(data)/16)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			if r = rune(data[0]); r < 0xA0 {
				r = high[r-0x80]
			}
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}

// shiftedRun matches characters in ISO-2022-JP, which spells them with ASCII between escapes.
var shiftedRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\$[@B](?:[!-~]{2})*\x1b\([BJ]`) })

func fromISO2022(data []byte) []byte {
	if !bytes.Contains(data, []byte("\x1b$")) {
		return data
	}
	const escapeLength = 3
	return shiftedRun().ReplaceAllFunc(data, func(run []byte) (text []byte) {
		for i := escapeLength; i < len(run)-escapeLength; i += 2 {
			text = utf8.AppendRune(text, placeholder(run[i:i+2]))
		}
		return text
	})
}
