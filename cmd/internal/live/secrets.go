package live

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/rules"
)

// hidden stands for a secret that has no variable's name to go by.
const hidden = "[hidden]"

// Shorter values occur by chance, and hiding them would garble all text.
const (
	shortestSecret   = 4
	shortestPossible = 8
)

// Secrets are the values that must not reach output or reports.
type Secrets struct {
	list []secret // the longest first, since one may contain another
}

type secret struct {
	value, label string
	// sure is false for a value that only came from the environment, as a path may.
	sure bool
}

// environmentSecrets holds the inherited variables that are named like secrets.
// A server can print them, and a suite can put them in its arguments.
func environmentSecrets() *Secrets {
	s := &Secrets{}
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		if name, value, _ := strings.Cut(entry, "="); namesSecret(name) && len(value) >= shortestPossible {
			s.add(value, "${"+name+"}", true)
		}
	}
	return s
}

func namesSecret(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"auth", "authorization", "cookie", "credential", "credentials", "key", "pass", "passwd", "pat", "sig", "signature"}, word) ||
			slices.ContainsFunc([]string{"token", "secret", "password", "apikey"}, func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

func (s *Secrets) add(value, label string, sure bool) {
	value = strings.TrimSpace(value)
	if len(value) < shortestSecret || !sure && len(value) < shortestPossible {
		return
	}
	quoted := jsontree.NewString(value, source.Span{}).String()
	for _, spelling := range slices.Compact([]string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value)}) {
		s.list = append(s.list, secret{spelling, label, sure})
	}
	slices.SortStableFunc(s.list, func(a, b secret) int { return len(b.value) - len(a.value) })
}

func (s *Secrets) addURL(address *url.URL) {
	password, has := address.User.Password()
	if !has {
		password = address.User.Username()
	}
	s.add(password, hidden, true)
	for name, values := range address.Query() {
		if namesSecret(name) {
			s.add(values[0], hidden, true)
		}
	}
}

// Hide replaces each secret in text by the name of its variable. Call it before cutting text short.
func (s *Secrets) Hide(text string) string { return s.replacer(false).Replace(text) }

// HideIn returns a copy of JSON with the secrets in its strings hidden.
func (s *Secrets) HideIn(node *jsontree.Node) *jsontree.Node {
	return replaceStrings(node.Clone(), s.replacer(false))
}

// hideInListing spares values that may be ordinary, since changing one in a schema would look like drift.
func (s *Secrets) hideInListing(tools *jsontree.Node) *jsontree.Node {
	return replaceStrings(tools, s.replacer(true))
}

// HideInFindings hides the secrets in findings, in place.
func (s *Secrets) HideInFindings(findings []rules.Finding) {
	replacer := s.replacer(false)
	for i := range findings {
		f := &findings[i]
		f.Message, f.SourceLine = replacer.Replace(f.Message), replacer.Replace(f.SourceLine)
		for j := range f.Related {
			related := &f.Related[j]
			related.Message, related.SourceLine = replacer.Replace(related.Message), replacer.Replace(related.SourceLine)
		}
	}
}

// Excerpt returns text as one short line without secrets, to be quoted in a message.
func (s *Secrets) Excerpt(text string) string {
	return Clip(strings.Join(strings.Fields(s.Hide(text)), " "), excerptLength)
}

func (s *Secrets) replacer(onlySure bool) *strings.Replacer {
	var pairs []string
	for _, secret := range s.list {
		if secret.sure || !onlySure {
			// The label maps to itself, so that hiding twice changes nothing.
			pairs = append(pairs, secret.value, secret.label, secret.label, secret.label)
		}
	}
	return strings.NewReplacer(pairs...)
}

func replaceStrings(node *jsontree.Node, replacer *strings.Replacer) *jsontree.Node {
	node.EachString(func(text *jsontree.Node) { text.Text = replacer.Replace(text.Text) })
	return node
}

// excerptLength is how many bytes of a server's line a message quotes.
const excerptLength = 300

// Clip cuts text to a number of bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}
