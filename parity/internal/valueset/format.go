package valueset

import (
	"net/netip"
	"regexp"
	"slices"
	"sync"
	"time"

	"audit/internal/jsontree"
)

// formatSample returns a string of a standard format, or "".
func formatSample(format string) string {
	switch format {
	case "email", "idn-email":
		return "a@example.com"
	case "uri", "iri", "url":
		return "https://example.com/"
	case "hostname", "idn-hostname":
		return "example.com"
	case "uuid":
		return "00000000-0000-4000-8000-000000000000"
	case "date-time":
		return "2000-01-01T00:00:00Z"
	case "date":
		return "2000-01-01"
	case "time":
		return "00:00:00Z"
	case "duration":
		return "P1D"
	case "ipv4":
		return "192.0.2.1"
	case "ipv6":
		return "2001:db8::1"
	}
	return ""
}

// hasFormat knows only each format's plainest forms, that none of them is empty, and
// that some have no string in common. Validators differ on the rest.
func hasFormat(format string, value *jsontree.Node) verdict {
	rigid := []string{"email", "uuid", "date-time", "date", "time", "duration", "ipv4", "ipv6"}
	switch sample := formatSample(format); {
	case sample == "":
		return maybe
	case !value.Is(jsontree.String) || value.Text == sample || isPlainly(format, value.Text):
		return yes
	case value.Text == "":
		return no
	case slices.Contains(rigid, format) && slices.ContainsFunc(rigid, func(other string) bool { return formatSample(other) == value.Text }):
		return no
	}
	return maybe
}

var plainForms = sync.OnceValue(func() map[string]*regexp.Regexp {
	const host = `(?:[a-z][a-z0-9]{0,30}\.){1,5}[a-z]{2,10}`
	return map[string]*regexp.Regexp{
		"email":    regexp.MustCompile(`^[a-z0-9]{1,20}(?:[._-][a-z0-9]{1,20}){0,2}@` + host + `$`),
		"hostname": regexp.MustCompile(`^` + host + `$`),
		"uri":      regexp.MustCompile(`^https?://` + host + `(?:/[\w.-]*)*$`),
		"uuid":     regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`),
	}
})

// isPlainly reports whether a text has a format in a form that no validator refuses.
func isPlainly(format, text string) bool {
	switch format {
	case "date", "date-time":
		layout := map[string]string{"date": time.DateOnly, "date-time": "2006-01-02T15:04:05Z"}[format]
		parsed, err := time.Parse(layout, text)
		return err == nil && parsed.Format(layout) == text
	case "ipv4":
		address, err := netip.ParseAddr(text)
		return err == nil && address.Is4()
	}
	return plainForms()[format] != nil && plainForms()[format].MatchString(text)
}
