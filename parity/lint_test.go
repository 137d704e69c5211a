package parity

import (
	"strings"
	"testing"
)

func TestLint(t *testing.T) {
	named := func(name string) string { return "[{'name': '" + name + "', 'inputSchema': {'type': 'object'}}]" }
	long := strings.Repeat("n", 65)
	for name, test := range map[string]struct{ tools, want string }{
		"clean":                    {withProperty("{'type': ['array', 'null'], 'items': {'type': 'integer', 'enum': [1, 2]}, 'default': null}"), ""},
		"no schema":                {"[{'name': 't'}]", "schema/not-an-object t"},
		"not objects":              {withInput("{'type': 'string'}"), "schema/not-an-object t"},
		"space":                    {named("a b"), "schema/invalid-name a b"},
		"too long":                 {named(long + long), "schema/invalid-name " + long + long},
		"long":                     {named(long), "schema/unportable-name " + long},
		"dot":                      {named("a.b"), "schema/unportable-name a.b"},
		"key":                      {withProperty("{'properties': {'a[]': {}}}"), "schema/unportable-key t.p.a[]"},
		"bare array":               {withProperty("{'type': 'array', 'items': {'anyOf': [{'type': 'array'}]}}"), "schema/array-without-items t.p[]"},
		"undeclared":               {withProperty("{'properties': {'track': {}}, 'required': ['trak']}"), "schema/required-undeclared t.p.trak"},
		"unknown type":             {withProperty("{'type': 'float'}"), "schema/invalid-keyword t.p"},
		"no schema for a property": {withProperty("'string'"), "schema/invalid-keyword t.p"},
		"required as a flag":       {withProperty("{'type': 'string', 'required': true}"), "schema/invalid-keyword t.p"},
		"root union, whose branches may require what the root declares": {
			withInput("{'type': 'object', 'properties': {'a': {}}, 'oneOf': [{'required': ['a']}, {'not': {'required': ['a']}}]}"), "schema/root-combinator t",
		},
		"default of another type": {withProperty("{'type': 'integer', 'default': 0.5}"), "schema/default-rejected t.p"},
		"default out of bounds":   {withProperty("{'type': 'number', 'exclusiveMinimum': 0, 'default': 0}"), "schema/default-rejected t.p"},
		"default not in the enum": {withProperty("{'anyOf': [{'const': 'a'}, {'const': 'b'}], 'default': 'c'}"), "schema/default-rejected t.p"},
		"default with a bad item": {withProperty("{'type': 'array', 'items': {'pattern': '^a'}, 'default': ['b']}"), "schema/default-rejected t.p"},
		"pattern beyond Go":       {withProperty("{'pattern': '^(?!a)', 'default': 'b'}"), ""},
		"member of another type":  {withProperty("{'type': 'string', 'enum': ['a', 1]}"), "schema/enum-member-rejected t.p=1"},
	} {
		t.Run(name, func(t *testing.T) { wantOutline(t, Lint(surfaceOf(t, "server", test.tools), Options{}), test.want) })
	}
}
