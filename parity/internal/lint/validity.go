package lint

import (
	"cmp"
	"fmt"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// maxNameLength is the longest tool name that the protocol allows.
const maxNameLength = 128

// isPlainName reports whether a name has only the characters that the protocol advises.
func isPlainName(name string) bool { return consistsOf(name, "_-.") }

// consistsOf reports whether a text is not empty, and has only ASCII letters, digits and some signs.
func consistsOf(text, signs string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(signs, r)
	})
}

// definition checks a tool against the protocol, all but the insides of its schemas.
func (l *linter) definition() {
	name, definition := l.tool.Name, l.tool.Definition
	if !isPlainName(name) || len(name) > maxNameLength {
		l.report("schema/invalid-name", name, source.Span{}, "needs a name of 1 to %d characters, from letters, digits and _-.", maxNameLength)
	}
	input := definition.Get("inputSchema")
	switch declared := input.Get("type"); {
	case input == nil && definition.Unknown == nil:
		l.report("schema/not-an-object", name, source.Span{}, `has no inputSchema; for no parameters write {"type": "object", "properties": {}}`)
	case input == nil || input.Unknown != nil || declared.FirstUnknown() != nil:
	case len(input.Members) == 1 && input.Get("$schema") != nil:
		l.report("schema/not-an-object", name, input.At, "has an empty inputSchema, as zod-to-json-schema gives for zod 4; use z.toJSONSchema")
	case declared.Str() != "object":
		l.report("schema/not-an-object", name, input.At, `needs "type": "object" at the root of its inputSchema`)
	}
	for _, field := range []struct {
		path string
		valueRule
	}{
		{"title", text}, {"description", text}, {"outputSchema", object}, {"_meta", object},
		{"annotations", object}, {"annotations.title", text},
		{"annotations.readOnlyHint", flag}, {"annotations.destructiveHint", flag}, {"annotations.idempotentHint", flag}, {"annotations.openWorldHint", flag},
		{"execution", object}, {"execution.taskSupport", valueRule{`"forbidden", "optional" or "required"`, `{"enum": ["forbidden", "optional", "required"]}`}},
		{"icons", valueRule{"a list of objects with `src`, and perhaps `mimeType`, a list of `sizes` and a light or dark `theme`",
			`{"type": "array", "items": {"type": "object", "required": ["src"], "properties": {"src": {"type": "string"}, "mimeType": {"type": "string"},
				"sizes": {"type": "array", "items": {"type": "string"}}, "theme": {"enum": ["light", "dark"]}}}}`}},
	} {
		if value := definition.Get(strings.Split(field.path, ".")...); value != nil && !field.allows(value) {
			l.report("schema/invalid-definition", name, value.At, "has %s for `%s`, which takes %s; correct it, or leave it out",
				brief(value), field.path, field.takes).Key = field.path
		}
	}
}

// A validation checks one whole schema against its dialect, and against itself.
type validation struct {
	*linter
	root    *jsontree.Node
	dialect dialect
	// isAssumed is true when the schema's own dialect is not known, so that nothing is certainly invalid.
	isAssumed, isInput bool
}

func (l *linter) validity(root *jsontree.Node, subject string, isInput bool) {
	if root == nil {
		return
	}
	dialect, known := dialectOf(root)
	named := root.Get("$schema")
	v := validation{l, root, dialect, !known && (named == nil || named.Is(jsontree.String) || named.Unknown != nil), isInput}
	if !known && named.Is(jsontree.String) {
		l.report("schema/unknown-dialect", subject, named.At,
			"names the dialect %s, which audit does not know and checks as 2020-12; remove `$schema`", brief(named)).cause = named.Text
	}
	schema.Walk(root, subject, v.node)
}

func (v validation) node(node *jsontree.Node, subject string) {
	mayBeBool := v.dialect > draft4 || schema.EndsInKeyword(subject, "additionalProperties") || schema.EndsInKeyword(subject, "additionalItems")
	if !node.Is(jsontree.Object) && (!node.Is(jsontree.Bool) || !mayBeBool) && !node.Is(jsontree.UnknownKind) && node != v.root {
		v.report("schema/invalid-keyword", subject, node.At, `must be a schema such as {"type": "string"}, but is %s`, brief(node))
	}
	for _, keyword := range node.Members {
		v.keyword(keyword, subject)
	}
	for _, bound := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		if flag := node.Get(bound[0]); v.dialect == draft4 && flag.Is(jsontree.Bool) && node.Get(bound[1]) == nil && node.Unknown == nil {
			v.report("schema/invalid-keyword", subject, flag.At, "has `%s`, which in draft-04 needs `%s` beside it", bound[0], bound[1]).Key = bound[0]
		}
	}
	if content := node.Get("contentSchema"); content.Is(jsontree.Object) && v.dialect >= draft2019 {
		schema.Walk(content, subject+":contentSchema", v.node)
	}
	for _, dependency := range node.Get("dependencies").Fields() {
		if dependency.Value.Is(jsontree.Object) {
			schema.Walk(dependency.Value, subject+":dependencies."+dependency.Key, v.node)
		}
	}
	for _, pattern := range patternsOf(node) {
		if problem := schema.ParsePattern(pattern.Text).Fault; problem != "" {
			v.report("schema/invalid-keyword", subject, pattern.At, "has the pattern %s, which does not compile: %s", brief(pattern), problem).Key = "pattern"
		}
	}
	v.contradictions(node, subject)
}

func patternsOf(node *jsontree.Node) (patterns []*jsontree.Node) {
	if pattern := node.Get("pattern"); pattern.Is(jsontree.String) {
		patterns = append(patterns, pattern)
	}
	for _, member := range node.Get("patternProperties").Fields() {
		patterns = append(patterns, jsontree.NewString(member.Key, member.At))
	}
	return patterns
}

func (v validation) keyword(keyword jsontree.Member, subject string) {
	value, all := keyword.Value, metaSchemas()
	own, newest := all[v.dialect][keyword.Key], all[draft2020][keyword.Key]
	isValid := own.allows(value)
	if v.isAssumed && !isValid {
		// It is certainly invalid only if the oldest and the commonest other dialect refuse it too.
		isValid = all[draft4][keyword.Key].allows(value) || all[draft7][keyword.Key].allows(value)
	}
	switch {
	case !isValid:
		v.report("schema/invalid-keyword", subject, value.At, "has %s for `%s`, which takes %s", brief(value), keyword.Key, own.takes).Key = keyword.Key
	case !v.isInput || own == newest && !v.isAssumed || newest.allows(value):
	case keyword.Key == "items":
		v.refused("schema/old-dialect", subject, value.At, "is a tuple, written as a list in `items`", "use an array of one item type and a fixed length",
			anthropic, gemini, moonshot).Key = keyword.Key
	default:
		v.refused("schema/old-dialect", subject, value.At, fmt.Sprintf("has %s for `%s`", brief(value), keyword.Key),
			"in 2020-12 it takes "+newest.takes, anthropic).Key = keyword.Key
	}
}

func (v validation) contradictions(node *jsontree.Node, subject string) {
	fallback, members := node.Get("default"), node.Get("enum").Elements()
	if fallback == nil && len(members) == 0 {
		return
	}
	meaning := schema.Within(v.root, node)
	if fallback != nil {
		if rejection := meaning.Reject(fallback); rejection != nil {
			v.report("schema/default-rejected", subject, fallback.At, "rejects its own default: %q %s", "default"+rejection.Path, rejection.Reason)
		}
	}
	for _, member := range members {
		if rejection := meaning.Reject(member); rejection != nil {
			v.report("schema/enum-member-rejected", subject, member.At, "rejects the member %s of its own enum: it %s", brief(member), rejection.Reason).Subject += "=" +
				schema.Label(member)
		}
	}
}

// headers checks the properties that ask to be mirrored in an HTTP header.
func (l *linter) headers() {
	const keyword = "x-mcp-header"
	input := l.tool.Definition.Get("inputSchema")
	taken := map[string]string{}
	schema.Walk(input, l.tool.Name, func(node *jsontree.Node, subject string) {
		header := node.Get(keyword)
		if header == nil || header.Is(jsontree.UnknownKind) {
			return
		}
		var problem string
		name := strings.ToLower(header.Str())
		switch types, known := schema.Within(input, node).Types(); {
		case !consistsOf(header.Str(), "!#$%&'*+-.^_`|~"):
			problem = "which is no HTTP header name; use letters, digits and -"
		case taken[name] != "":
			problem = fmt.Sprintf("which %s has too, case aside; rename one", schema.Describe(l.tool.Name, taken[name]))
		case !isNestedProperty(input, node):
			problem = "which is allowed only on a property that `properties` alone lead to; move it out of arrays, unions and references"
		case known && types&^(schema.String|schema.Integer|schema.Boolean|schema.Null) != 0:
			problem = fmt.Sprintf("which is for a string, an integer or a boolean, but the property takes %s", types)
		}
		if taken[name] = cmp.Or(taken[name], subject); problem != "" {
			l.report("schema/invalid-header", subject, header.At, "has %s for `%s`, %s", brief(header), keyword, problem)
		}
	})
}

func isNestedProperty(parent, node *jsontree.Node) bool {
	for _, property := range parent.Get("properties").Fields() {
		if property.Value == node || isNestedProperty(property.Value, node) {
			return true
		}
	}
	return false
}
