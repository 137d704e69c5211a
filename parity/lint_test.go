package parity

import (
	"fmt"
	"strings"
	"testing"

	"audit/rules"
)

func TestLint(t *testing.T) {
	named := func(name string) string {
		return "[{'name': '" + name + "', 'inputSchema': {'type': 'object', 'properties': {}}}]"
	}
	beside := func(members string) string { return strings.Replace(named("t"), "{'name'", "{"+members+", 'name'", 1) }
	inDraft7 := func(tools string) string {
		return strings.Replace(tools, "{'type'", "{'$schema': 'http://json-schema.org/draft-07/schema#', 'type'", 1)
	}
	pattern := func(text string) string { return withProperty("{'type': 'string', 'pattern': '" + text + "'}") }
	const tuple = "{'type': 'array', 'items': [{'type': 'string'}]}"
	long := strings.Repeat("n", 65)
	for name, test := range map[string]struct{ tools, want string }{
		"clean":                {withProperty("{'type': ['array', 'null'], 'items': {'type': 'string', 'enum': ['a']}, 'default': null}"), ""},
		"null description":     {beside("'description': null"), "schema/invalid-definition t"},
		"hint as text":         {beside("'annotations': {'openWorldHint': 'no'}"), "schema/invalid-definition t"},
		"icon without source":  {beside("'icons': [{'sizes': ['any']}]"), "schema/invalid-definition t"},
		"task support":         {beside("'execution': {'taskSupport': 'always'}"), "schema/invalid-definition t"},
		"a list as output":     {beside("'outputSchema': {'type': 'array'}"), "schema/output-not-object t:output"},
		"old output":           {inDraft7(beside("'outputSchema': {'type': 'object', 'properties': {'p': " + tuple + "}}")), "schema/output-dialect t:output"},
		"tuple in draft 7":     {inDraft7(withProperty(tuple)), "schema/old-dialect t.p"},
		"tuple in 2020-12":     {withProperty(tuple), "schema/invalid-keyword t.p"},
		"unknown dialect":      {strings.Replace(inDraft7(withProperty(tuple)), "json-schema", "example", 1), "schema/old-dialect t.p; schema/unknown-dialect t"},
		"no properties":        {withInput("{'type': 'object'}"), "schema/root-without-properties t"},
		"not at the root":      {withInput("{'type': 'object', 'not': {'required': ['a']}}"), "schema/root-combinator t"},
		"true as a schema":     {withProperty("true"), "schema/boolean-property t.p"},
		"untyped":              {withProperty("{'description': 'd'}"), "schema/untyped-property t.p"},
		"empty object":         {withProperty("{'type': 'object'}"), "schema/empty-object t.p"},
		"a record":             {withProperty("{'type': 'object', 'additionalProperties': {'type': 'string'}}"), ""},
		"numeric constants":    {withProperty("{'anyOf': [{'const': 1}, {'const': 2}]}"), "schema/non-string-enum t.p"},
		"digit first":          {named("2d"), "schema/unportable-name 2d"},
		"no room for a prefix": {named(long[:48]), "schema/long-name " + long[:48]},
		"long description":     {beside("'description': '" + strings.Repeat("d", 1025) + "'"), "schema/long-description t"},
		"references": {
			withInput("{'type': 'object', 'properties': {'a': {'$ref': '#/$defs/d'}, 'b': {'$ref': '#/properties/a'}, 'c': {'$ref': '#/properties/a'}}, '$defs': {'d': {'type': 'string'}}}"),
			"schema/ref-outside-defs t.b",
		},
		"open group":      {pattern("(?<=a)(b"), "schema/invalid-keyword t.p"},
		"reversed range":  {pattern("[z-a]"), "schema/invalid-keyword t.p"},
		"lookbehind":      {pattern("(?<!a)b"), "schema/pattern-lookaround t.p"},
		"bracket":         {pattern("[a[]"), "schema/unportable-pattern t.p"},
		"property":        {pattern(`\\p{Script=Greek}`), "schema/unportable-pattern t.p"},
		"needless escape": {pattern(`a\\:`), "schema/unportable-pattern t.p"},
		"inline flag":     {pattern("(?i)a"), "schema/unportable-pattern t.p"},
		"only looks odd":  {pattern(`^[(?=\\-]\\(?!(?<n>a)\\k<n>[^][\\uD83D\\uDE00-\\uD83D\\uDE4F]{1,2000}\\/`), ""},
		"header":          {withProperty("{'type': 'object', 'properties': {'a': {'type': 'integer', 'x-mcp-header': 'A-1'}}}"), ""},
		"header name":     {withProperty("{'type': 'string', 'x-mcp-header': 'A:'}"), "schema/invalid-header t.p"},
		"header type":     {withProperty("{'type': 'number', 'x-mcp-header': 'A'}"), "schema/invalid-header t.p"},
		"header in items": {withProperty("{'type': 'array', 'items': {'type': 'string', 'x-mcp-header': 'A'}}"), "schema/invalid-header t.p[]"},
		"header twice": {
			withInput("{'type': 'object', 'properties': {'a': {'type': 'string', 'x-mcp-header': 'id'}, 'b': {'type': 'string', 'x-mcp-header': 'ID'}}}"), "schema/invalid-header t.b",
		},
		"no schema":                {"[{'name': 't'}]", "schema/not-an-object t"},
		"not objects":              {withInput("{'type': 'string'}"), "schema/not-an-object t"},
		"space":                    {named("a b"), "schema/invalid-name a b"},
		"too long":                 {named(long + long), "schema/invalid-name " + long + long},
		"long":                     {named(long), "schema/unportable-name " + long},
		"dot":                      {named("a.b"), "schema/unportable-name a.b"},
		"key":                      {withInput("{'type': 'object', 'properties': {'a[]': {'type': 'string'}}}"), "schema/unportable-key t.a[]"},
		"bare array":               {withProperty("{'type': 'array', 'items': {'anyOf': [{'type': 'array'}]}}"), "schema/array-without-items t.p[]"},
		"undeclared":               {withProperty("{'type': 'object', 'properties': {'track': {'type': 'string'}}, 'required': ['trak']}"), "schema/required-undeclared t.p.trak"},
		"unknown type":             {withProperty("{'type': 'float'}"), "schema/invalid-keyword t.p"},
		"no schema for a property": {withProperty("'string'"), "schema/invalid-keyword t.p"},
		"required as a flag":       {withProperty("{'type': 'string', 'required': true}"), "schema/invalid-keyword t.p"},
		"root union, whose branches may require what the root declares": {
			withInput("{'type': 'object', 'properties': {'a': {'type': 'string'}}, 'oneOf': [{'required': ['a']}, {'not': {'required': ['a']}}]}"), "schema/root-combinator t",
		},
		"default of another type": {withProperty("{'type': 'integer', 'default': 0.5}"), "schema/default-rejected t.p"},
		"default out of bounds":   {withProperty("{'type': 'number', 'exclusiveMinimum': 0, 'default': 0}"), "schema/default-rejected t.p"},
		"default not in the enum": {withProperty("{'anyOf': [{'const': 'a'}, {'const': 'b'}], 'default': 'c'}"), "schema/default-rejected t.p"},
		"default with a bad item": {withProperty("{'type': 'array', 'items': {'pattern': '^a'}, 'default': ['b']}"), "schema/default-rejected t.p"},
		"pattern beyond Go":       {withProperty("{'type': 'string', 'pattern': '^(?!a)', 'default': 'b'}"), "schema/pattern-lookaround t.p"},
		"member of another type":  {withProperty("{'type': 'string', 'enum': ['a', 1]}"), "schema/enum-member-rejected t.p=1; schema/non-string-enum t.p"},
	} {
		t.Run(name, func(t *testing.T) {
			surface := surfaceOf(t, "server", test.tools)
			findings := Lint(surface, Options{})
			wantOutline(t, findings, test.want)
			for _, finding := range findings {
				record, _ := rules.Lookup(finding.Rule)
				if len(record.Clients) > 0 && gravest(Lint(surface, Options{Clients: record.Clients})) != rules.Error {
					t.Errorf("%s is no error for the clients of its record", finding.Rule)
				}
			}
		})
	}
}

func manyTools(count int, property string) string {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf("{'name': 't%d', 'description': 'Mutes a track.', 'inputSchema': {'type': 'object', 'properties': {'p': %s}}}", i, property)
	}
	return "[" + strings.Join(tools, ",") + "]"
}

func TestLintOptions(t *testing.T) {
	const plain, lookahead, dollar = "{'type': 'string'}", "{'type': 'string', 'pattern': '(?=a)'}", "{'const': 1}, '$a': {'type': 'object', 'properties': {'$b': {'type': 'string'}}}"
	for name, test := range map[string]struct {
		tools   string
		options Options
		want    string
	}{
		"one cause, once":        {manyTools(3, lookahead), Options{}, "schema/pattern-lookaround t0.p"},
		"one client":             {manyTools(1, dollar), Options{Clients: []string{"gemini"}}, "schema/non-string-enum t0.p (error)"},
		"a client's provider":    {manyTools(1, dollar), Options{Clients: []string{"claude-code"}}, "schema/unportable-key t0.$a (error); schema/unportable-key t0.$a.$b (note)"},
		"invalid for any client": {manyTools(1, "{'type': 'text'}"), Options{Clients: []string{"cursor"}}, "schema/invalid-keyword t0.p"},
		"misspelt client":        {manyTools(1, plain), Options{Clients: []string{"gemeni"}}, "config/nothing-checked tools"},
		"at the lowest limit":    {manyTools(40, plain), Options{}, ""},
		"over it":                {manyTools(41, plain), Options{}, "schema/many-tools server"},
		"over all limits":        {manyTools(129, plain), Options{}, "schema/too-many-tools server"},
		"a budget replaces them": {manyTools(129, plain), Options{MaxTools: 129, MaxTokens: 9999, MaxDescription: 14}, ""},
		"over each budget": {
			manyTools(2, plain), Options{MaxTools: 1, MaxTokens: 20, MaxDescription: 13},
			"schema/over-budget server; schema/over-budget server; schema/over-budget t0; schema/over-budget t1",
		},
	} {
		t.Run(name, func(t *testing.T) { wantOutline(t, Lint(surfaceOf(t, "server", test.tools), test.options), test.want) })
	}
	// A baseline lets a size shrink but not grow, so it accepts no further use of the pattern.
	if got := Lint(surfaceOf(t, "server", manyTools(3, lookahead)), Options{})[0]; got.Size != 3 || len(got.Related) != 2 {
		t.Errorf("got size %d and %v, want 3 and the two other uses", got.Size, got.Related)
	}
}
