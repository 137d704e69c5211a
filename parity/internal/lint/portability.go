package lint

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

const (
	// maxPortableLength is the longest name or key that all clients take.
	maxPortableLength = 64
	// shortServerName is the room that a tool's name should leave for its server's.
	shortServerName = 10
)

// portability finds the shapes that the protocol allows and some clients refuse.
func (l *linter) portability() {
	l.name()
	input := l.tool.Definition.Get("inputSchema")
	l.inputRoot(input)
	l.outputRoot(l.tool.Definition.Get("outputSchema"))

	// A branch of a union may require what the schema around it declares.
	around := map[string]*jsontree.Node{}
	schema.Walk(input, l.tool.Name, func(node *jsontree.Node, subject string) {
		if around[subject] == nil && (node.Get("required") != nil || node.Get("properties") != nil) {
			around[subject] = node
		}
		l.keywords(node, subject)
		l.patterns(node, subject)
		if !schema.IsCondition(subject) {
			l.requiredNames(node, subject, around[subject])
			l.shape(node, subject, around[subject])
		}
	})
}

func (l *linter) name() {
	var at source.Span
	name := l.tool.Name
	if !isPlainName(name) || len(name) > maxNameLength {
		return
	}
	if strings.Contains(name, ".") {
		l.refused("schema/unportable-name", name, at, "has a dot in its name", "use _ or -", claudeDesktop, openAI)
	}
	if strings.ContainsRune("0123456789-.", rune(name[0])) {
		l.refused("schema/unportable-name", name, at, "has a name that starts with "+name[:1], "start with a letter or _", gemini).Key = "start"
	}
	switch room := maxPortableLength - len("mcp____") - len(name); {
	case len(name) > maxPortableLength:
		l.refused("schema/unportable-name", name, at, fmt.Sprintf("has a name of %d characters", len(name)),
			fmt.Sprintf("use at most %d", maxPortableLength), claudeDesktop, openAI, gemini)
	case room < shortServerName:
		l.report("schema/long-name", name, at, "has a name of %d characters, and a client's prefix such as mcp__SERVER__ counts towards the limit of %d; shorten it",
			len(name), maxPortableLength).clients = []client{claudeCode, openAI, gemini}
	}
}

func (l *linter) inputRoot(input *jsontree.Node) {
	name, before := l.tool.Name, len(l.candidates)
	for _, keyword := range input.Fields() {
		shape := fmt.Sprintf("has `%s` at the root of its input", keyword.Key)
		switch keyword.Key {
		case "oneOf", "anyOf", "allOf":
			l.refused("schema/root-combinator", name, keyword.At, shape, "use one object", anthropic, openAI)
		case "not", "enum":
			l.refused("schema/root-combinator", name, keyword.At, shape, "check that in the handler", openAI).Key = keyword.Key
		}
	}
	if input.Get("type").Str() == "object" && input.Unknown == nil && input.Get("properties") == nil && len(l.candidates) == before {
		l.refused("schema/root-without-properties", name, input.At, "has no `properties` in its input", `add "properties": {}`, openAI)
	}
	l.booleanProperties(input, name)
}

func (l *linter) outputRoot(output *jsontree.Node) {
	if !output.Is(jsontree.Object) || output.Unknown != nil {
		return
	}
	subject := schema.OutputSubject(l.tool.Name)
	if declared := output.Get("type"); declared.FirstUnknown() == nil && declared.Str() != "object" {
		l.report("schema/output-not-object", subject, output.At,
			`lacks "type": "object", for which the client of the TypeScript SDK 1.x refuses the whole list; `+
				`wrap the answer in an object`).clients = []client{typeScriptSDK, claudeCode}
	}
	if dialect, _ := dialectOf(output); dialect != draft2020 {
		f := l.report("schema/output-dialect", subject, output.Get("$schema").At,
			"declares %s, and a client that validates only 2020-12 refuses to call the tool; send it without `$schema`", dialect)
		f.clients, f.cause = []client{claudeCode, claudeDesktop}, dialect.String()
	}
	l.booleanProperties(output, subject)
}

func (l *linter) booleanProperties(root *jsontree.Node, subject string) {
	for _, property := range root.Get("properties").Fields() {
		if property.Value.Is(jsontree.Bool) {
			l.refused("schema/boolean-property", subject+"."+property.Key, property.Value.At, "has "+property.Value.Text+" as its whole schema",
				"write an object, such as {}", typeScriptSDK)
		}
	}
}

func (l *linter) keywords(node *jsontree.Node, subject string) {
	if declares(node, "array") && node.Unknown == nil && node.Get("items") == nil {
		l.refused("schema/array-without-items", subject, node.At, "is an array without `items`", "declare its items", vsCode, openAI, gemini)
	}
	for _, property := range node.Get("properties").Fields() {
		if isPlainName(property.Key) && len(property.Key) <= maxPortableLength {
			continue
		}
		f := l.report("schema/unportable-key", subject+"."+property.Key, property.At,
			"has a name that the Anthropic API refuses at the top level; use up to %d letters, digits and _.-", maxPortableLength)
		if f.clients = []client{anthropic}; subject != l.tool.Name {
			f.Severity, f.isAdvice = rules.Note, true
		}
	}
	if ref := node.Get("$ref"); ref.Is(jsontree.String) && !strings.HasPrefix(ref.Text, "#/$defs/") {
		remedy := "write it out, or refer into `#/$defs/`"
		if strings.HasPrefix(ref.Text, "#/properties/") {
			remedy = "zod 3 writes one for a schema that is used twice, so make a new schema for each use"
		}
		l.refused("schema/ref-outside-defs", subject, ref.At, "refers to "+brief(ref), remedy, moonshot).cause = l.tool.Name
	}
}

func declares(node *jsontree.Node, name string) bool {
	types := node.Get("type")
	return types.Str() == name || slices.ContainsFunc(types.Elements(), func(t *jsontree.Node) bool { return t.Str() == name })
}

func (l *linter) patterns(node *jsontree.Node, subject string) {
	for _, written := range patternsOf(node) {
		pattern := schema.ParsePattern(written.Text)
		report := func(rule, construct, remedy string, by ...client) {
			f := l.refused(rule, subject, written.At, "has a pattern with "+construct, remedy, by...)
			f.cause, f.Key = construct+written.Text, construct
		}
		if pattern.Fault != "" {
			continue
		}
		if pattern.Lookaround {
			remedy := "check that in the handler"
			if node.Get("format").Str() == "email" {
				remedy = "zod 4 writes one for an email, so pass it `{pattern: z.regexes.html5Email}`"
			}
			report("schema/pattern-lookaround", "lookaround", remedy, openAI, gemini, llamaCPP)
		}
		if pattern.BracketInClass {
			report("schema/unportable-pattern", "a bare [ inside a class", `write \[`, deepSeek)
		}
		if pattern.UnicodeProperty {
			report("schema/unportable-pattern", `a Unicode property, \p{...}`, "list the ranges, or check that in the handler", openAI, gemini)
		}
		if pattern.NotUnicodeMode != "" {
			report("schema/unportable-pattern", pattern.NotUnicodeMode, "write it so that JavaScript compiles it with the u flag", langChain)
		}
	}
}

func (l *linter) requiredNames(node *jsontree.Node, subject string, around *jsontree.Node) {
	for _, name := range node.Get("required").Elements() {
		if !name.Is(jsontree.String) || node.Get("properties", name.Text) != nil {
			continue
		}
		if declared := schema.Within(l.tool.Definition.Get("inputSchema"), around).Properties(); !declared.Open && declared.Get(name.Text) == nil {
			l.report("schema/required-undeclared", subject+"."+name.Text, name.At,
				"is required but not declared, which Gemini refuses%s", spell.DidYouMean(name.Text, declared.Names())).clients = []client{gemini}
		}
	}
}

// shape finds what the subset of JSON Schema that Gemini takes cannot say.
func (l *linter) shape(node *jsontree.Node, subject string, around *jsontree.Node) {
	has := func(node *jsontree.Node, keywords ...string) bool {
		return node.Unknown != nil || slices.ContainsFunc(keywords, func(keyword string) bool { return node.Get(keyword) != nil })
	}
	for _, member := range append(slices.Clip(node.Get("enum").Elements()), node.Get("const")) {
		if member.Is(jsontree.Number) || member.Is(jsontree.Bool) {
			// A union of constants is one enum.
			l.refused("schema/non-string-enum", subject, member.At, "is limited to "+member.Text+", a value that is no string",
				"use strings, or a plain type with bounds", gemini).cause = subject
			break
		}
	}
	properties, others := node.Get("properties"), node.Get("additionalProperties")
	isEmpty := len(properties.Fields()) == 0 && properties.FirstUnknown() == nil && (others == nil || others.Text == "false")
	if subject != l.tool.Name && node.Get("type").Str() == "object" && isEmpty && !has(node, "patternProperties", "$ref", "allOf", "anyOf", "oneOf") {
		l.refused("schema/empty-object", subject, node.At, "is an object without properties", "declare some, or take JSON in a string", gemini)
	}
	for _, property := range properties.Fields() {
		isRefinement := around != node && around.Get("properties", property.Key) != nil
		if property.Value.Is(jsontree.Object) && !isRefinement && !has(property.Value, "type", "$ref", "allOf", "anyOf", "oneOf", "enum", "const") {
			l.refused("schema/untyped-property", subject+"."+property.Key, property.At, "has no type", "list the types that it takes", gemini)
		}
	}
}
