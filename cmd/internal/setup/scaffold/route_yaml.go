package scaffold

import (
	"strings"

	"audit/internal/config"
)

// routeYAML spells an entry of `handlers`.
func routeYAML(r *config.Handlers) string {
	var lines []string
	add := func(key, value, comment string) {
		if comment != "" {
			comment = "  # " + comment
		}
		if value != "" {
			lines = append(lines, key+": "+value+comment)
		}
	}
	add("surface", oneOrMore(r.Surface), "")
	if t := r.Through; t != nil {
		add("through", mapping("member", oneOrMore(t.Member), "function", oneOrMore(t.Function), "files", flow(t.Files)), "where a call enters the server")
	}
	for _, s := range r.Sends { // there is one at most
		add("sends", mapping("files", flow(s.Files), "call", scalar(s.Call), "name", s.Name, "payload", s.Payload), "the call that crosses the bridge")
	}
	add("files", flow(r.Files), "the far end")
	add("exclude", flow(r.Exclude), "")
	var entries []string
	for _, e := range r.Entries {
		entries = append(entries, mapping("function", oneOrMore(e.Function...), "register", oneOrMore(e.Register...), "attribute", oneOrMore(e.Attribute...),
			"class", oneOrMore(e.Class...), "name", e.Name, "method", oneOrMore(e.Method...), "payload", e.Payload))
	}
	if len(entries) > 0 {
		add("entries", "["+strings.Join(entries, ", ")+"]", "where commands enter it")
	}
	add("any-case", flow(r.AnyCase), "these also try a key's snake_case and camelCase")
	for key, from := range r.Copies { // there is one at most
		add("copies", mapping(scalar(key), scalar(from)), "a guess: many handlers need this key, so the transport seems to set it")
	}
	return "  - " + strings.Join(lines, "\n    ")
}
