// Package lint finds what in a tool list breaks the protocol, contradicts
// itself, or is refused by a known client.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// The longest tool name that the protocol allows, and the longest name or key that all clients take.
const (
	maxNameLength     = 128
	maxPortableLength = 64
)

// Surface checks the tools that includes selects.
func Surface(surface *extract.Surface, includes func(tool string) bool) []rules.Finding {
	var findings []rules.Finding
	for _, tool := range surface.Tools {
		if includes(tool.Name) {
			l := &linter{tool: tool}
			l.name()
			l.input()
			l.walk(tool.Definition.Get("outputSchema"), schema.OutputSubject(tool.Name), l.validity)
			findings = append(findings, l.findings...)
		}
	}
	return findings
}

type linter struct {
	tool     *extract.Tool
	root     *jsontree.Node
	findings []rules.Finding
}

// report adds a finding whose message is the subject in words, and then the complaint.
func (l *linter) report(rule, subject string, at source.Span, complaint string, args ...any) {
	finding := rules.New(rule, subject, l.tool.At, schema.Describe(l.tool.Name, subject)+" "+fmt.Sprintf(complaint, args...))
	if at.File != nil {
		finding.Position = at.Position()
	}
	finding.Tool = l.tool.Name
	l.findings = append(l.findings, finding)
}

func (l *linter) walk(root *jsontree.Node, subject string, visit func(*jsontree.Node, string)) {
	l.root = root
	schema.Walk(root, subject, visit)
}

func isPortable(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.", r)
	})
}

func (l *linter) name() {
	switch name := l.tool.Name; {
	case !isPortable(name) || len(name) > maxNameLength:
		l.report("schema/invalid-name", name, source.Span{}, "needs a name of 1 to %d characters, from letters, digits and _-.", maxNameLength)
	case strings.Contains(name, "."):
		l.report("schema/unportable-name", name, source.Span{}, "has a dot in its name, which Claude Desktop and OpenAI refuse; use _ or -")
	case len(name) > maxPortableLength:
		l.report("schema/unportable-name", name, source.Span{}, "has a name of %d characters, and Claude Desktop refuses more than %d", len(name), maxPortableLength)
	}
}

func (l *linter) input() {
	name, input := l.tool.Name, l.tool.Definition.Get("inputSchema")
	switch declared := input.Get("type"); {
	case input == nil && l.tool.Definition.Gap == nil:
		l.report("schema/not-an-object", name, source.Span{}, `has no inputSchema; for no parameters write {"type": "object"}`)
	case input == nil || input.Gap != nil || declared.FirstGap() != nil:
	case declared.Str() != "object":
		l.report("schema/not-an-object", name, input.At, `needs "type": "object" at the root of its inputSchema`)
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if member, ok := input.Member(keyword); ok {
			l.report("schema/root-combinator", name, member.At, "has `%s` at the root of its input, which the Anthropic API and OpenAI refuse; use one object", keyword)
		}
	}
	l.walk(input, name, l.validity)

	// A branch of a union may require what the schema around it declares.
	declared := map[string]*schema.Properties{}
	l.walk(input, name, func(node *jsontree.Node, subject string) {
		if declared[subject] == nil && (node.Get("required") != nil || node.Get("properties") != nil) {
			declared[subject] = schema.Within(input, node).Properties()
		}
		l.portability(node, subject, declared[subject])
	})
}

// portability finds the shapes that clients refuse.
func (l *linter) portability(node *jsontree.Node, subject string, declared *schema.Properties) {
	types := node.Get("type")
	isArray := types.Str() == "array" || slices.ContainsFunc(types.Elements(), func(t *jsontree.Node) bool { return t.Str() == "array" })
	if isArray && node.Gap == nil && node.Get("items") == nil {
		l.report("schema/array-without-items", subject, node.At, "is an array without `items`, which VS Code Copilot, OpenAI and Gemini refuse; declare its items")
	}
	for _, property := range node.Get("properties").Fields() {
		if !isPortable(property.Key) || len(property.Key) > maxPortableLength {
			l.report("schema/unportable-key", subject+"."+property.Key, property.At,
				"has a name that the Anthropic API refuses; use up to %d letters, digits and _.-", maxPortableLength)
		}
	}
	if isCondition(subject) {
		return
	}
	for _, name := range node.Get("required").Elements() {
		if name.Is(jsontree.String) && !declared.Open && declared.Get(name.Text) == nil && node.Get("properties", name.Text) == nil {
			l.report("schema/required-undeclared", subject+"."+name.Text, name.At,
				"is required but not declared, which Gemini refuses%s", spell.DidYouMean(name.Text, declared.Names()))
		}
	}
}

// isCondition reports whether a subject is that of a test on another schema, which declares nothing itself.
func isCondition(subject string) bool {
	return slices.ContainsFunc([]string{":not", ":if", ":then", ":else", ":dependentSchemas"}, func(keyword string) bool { return strings.Contains(subject, keyword) })
}

// validity finds what JSON Schema does not allow, and where a schema contradicts itself.
func (l *linter) validity(node *jsontree.Node, subject string) {
	if !node.Is(jsontree.Object) && !node.Is(jsontree.Bool) && !node.Is(jsontree.Unknown) && node != l.root {
		l.report("schema/invalid-keyword", subject, node.At, "must be a schema such as {\"type\": \"string\"}, but is %s", spell.Brief(node.String()))
	}
	for _, keyword := range node.Members {
		if want := wantedValue(keyword); want != "" {
			l.report("schema/invalid-keyword", subject, keyword.Value.At, "has %s for `%s`, which takes %s", spell.Brief(keyword.Value.String()), keyword.Key, want)
			l.findings[len(l.findings)-1].Key = keyword.Key
		}
	}
	fallback, members := node.Get("default"), node.Get("enum").Elements()
	if fallback == nil && len(members) == 0 {
		return
	}
	meaning := schema.Within(l.root, node)
	if fallback != nil {
		if rejection := meaning.Reject(fallback); rejection != nil {
			l.report("schema/default-rejected", subject, fallback.At, "rejects its own default: %q %s", "default"+rejection.Path, rejection.Reason)
		}
	}
	for _, member := range members {
		if rejection := meaning.Reject(member); rejection != nil {
			l.report("schema/enum-member-rejected", subject, member.At, "rejects the member %s of its own enum: it %s", spell.Brief(member.String()), rejection.Reason)
			l.findings[len(l.findings)-1].Subject += "=" + schema.Label(member)
		}
	}
}

// wantedValue says what a keyword takes, if its value is not that.
func wantedValue(keyword jsontree.Member) string {
	value := keyword.Value
	all := func(items []*jsontree.Node, valid func(*jsontree.Node) bool) bool {
		return !slices.ContainsFunc(items, func(item *jsontree.Node) bool { return !item.Is(jsontree.Unknown) && !valid(item) })
	}
	isType := func(name *jsontree.Node) bool { return schema.TypeNamed(name.Str()) != schema.Invalid }
	valid, want := true, ""
	switch keyword.Key {
	case "type":
		valid, want = isType(value) || value.Is(jsontree.Array) && all(value.Items, isType), "string, number, integer, boolean, object, array or null"
	case "required":
		valid, want = value.Is(jsontree.Array) && all(value.Items, func(name *jsontree.Node) bool { return name.Is(jsontree.String) }), "a list of property names"
	case "enum", "anyOf", "oneOf", "allOf", "prefixItems":
		valid, want = value.Is(jsontree.Array) && (len(value.Items) > 0 || value.Gap != nil), "a list that is not empty"
	case "properties":
		valid, want = value.Is(jsontree.Object), "an object"
	case "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems":
		valid, want = value.Is(jsontree.Number), "a number"
	case "pattern", "format", "description":
		valid, want = value.Is(jsontree.String), "a string"
	}
	if valid || value.Is(jsontree.Unknown) {
		return ""
	}
	return want
}
