package suite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// DefaultFakeWords mark a success as fake.
var DefaultFakeWords = []string{"not implemented", "unsupported", "stub", "no-op", "noop", "placeholder"}

// jsonKey matches a key in JSON text, also in JSON that is quoted inside JSON.
var jsonKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\*"[^"\\]*\\*"\s*:`) })

// FakeWord returns the first of the words that one of the messages says.
// Messages often quote a whole response, whose keys say nothing.
func FakeWord(words []string, messages ...string) string {
	if words == nil {
		words = DefaultFakeWords
	}
	text := strings.ToLower(strings.Join(messages, "\n"))
	says := func(word string) bool {
		word = strings.ToLower(word)
		return hasWord(text, word) || hasWord(text, strings.ReplaceAll(word, " ", "_"))
	}
	if !slices.ContainsFunc(words, says) {
		return ""
	}
	text = jsonKey().ReplaceAllString(text, " ")
	if i := slices.IndexFunc(words, says); i >= 0 {
		return words[i]
	}
	return ""
}

func hasWord(text, word string) bool {
	continues := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	for offset := 0; word != ""; {
		i := strings.Index(text[offset:], word)
		if i < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:offset+i])
		offset += i + len(word)
		if after, _ := utf8.DecodeRuneInString(text[offset:]); !continues(before) && !continues(after) {
			return true
		}
	}
	return false
}
