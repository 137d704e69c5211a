package parity

import (
	"fmt"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	// Each change is tried as an input, and then as an output.
	for name, test := range map[string]struct{ old, current, input, output string }{
		"property removed": {"{'properties': {'a': {}}}", "{}", "diff/property-removed t.p.a", "diff/output-weakened t.p.a"},
		"property added":   {"{}", "{'properties': {'a': {}}}", "diff/added t.p.a", "diff/added t.p.a"},
		"required and new": {"{}", "{'properties': {'a': {}}, 'required': ['a']}", "diff/required-added t.p.a", "diff/added t.p.a"},
		"now required":     {"{'properties': {'a': {}}}", "{'properties': {'a': {}}, 'required': ['a']}", "diff/required-added t.p.a", "diff/added t.p.a"},
		"now optional":     {"{'properties': {'a': {}}, 'required': ['a']}", "{'properties': {'a': {}}}", "diff/widened t.p.a", "diff/output-weakened t.p.a"},
		"undeclared name":  {"{}", "{'required': ['a']}", "diff/required-added t.p.a", "diff/added t.p.a"},
		"to integer":       {"{'type': 'number'}", "{'type': 'integer'}", "diff/type-narrowed t.p", "diff/added t.p"},
		"to number":        {"{'type': 'integer'}", "{'type': 'number'}", "diff/widened t.p", "diff/output-weakened t.p"},
		"another type":     {"{'type': 'string'}", "{'type': 'number'}", "diff/type-narrowed t.p", "diff/output-weakened t.p"},
		"new enum":         {"{'type': 'string'}", "{'type': 'string', 'enum': ['a']}", "diff/enum-narrowed t.p", "diff/added t.p"},
		"nullable hides no lost member": {
			"{'type': 'string', 'enum': ['a', 'b']}", "{'anyOf': [{'type': 'string', 'enum': ['a']}, {'type': 'null'}]}",
			"diff/enum-narrowed t.p; diff/widened t.p", "diff/added t.p; diff/output-weakened t.p",
		},
		"lower maximum":  {"{'maximum': 2}", "{'maximum': 1}", "diff/constraint-tightened t.p:maximum", "diff/added t.p:maximum"},
		"lower minimum":  {"{'minLength': 2}", "{'minLength': 1}", "diff/widened t.p:minLength", "diff/output-weakened t.p:minLength"},
		"finer steps":    {"{'multipleOf': 4}", "{'multipleOf': 2}", "diff/widened t.p:multipleOf", "diff/output-weakened t.p:multipleOf"},
		"new pattern":    {"{}", "{'pattern': 'a'}", "diff/constraint-tightened t.p:pattern", "diff/added t.p:pattern"},
		"other pattern":  {"{'pattern': 'a'}", "{'pattern': 'b'}", "diff/constraint-tightened t.p:pattern", "diff/output-weakened t.p:pattern"},
		"wider pattern":  {"{'pattern': '^a$'}", "{'pattern': '^a'}", "diff/unclassified t.p:pattern", "diff/output-weakened t.p:pattern"},
		"new format":     {"{'type': 'string'}", "{'type': 'string', 'format': 'slug'}", "diff/constraint-tightened t.p:format", "diff/added t.p:format"},
		"other format":   {"{'format': 'date'}", "{'format': 'date-time'}", "diff/constraint-tightened t.p:format", "diff/output-weakened t.p:format"},
		"a huge limit":   {"{'type': 'string'}", "{'type': 'string', 'maxLength': 1000000}", "diff/constraint-tightened t.p:maxLength", "diff/added t.p:maxLength"},
		"implied limit":  {"{'pattern': '^[a-z]{2}$'}", "{'pattern': '^[a-z]{2}$', 'maxLength': 2}", "", ""},
		"enum to format": {"{'type': 'string', 'enum': ['a@b.co']}", "{'type': 'string', 'format': 'email'}", "diff/widened t.p", "diff/output-weakened t:output.p"},
		"draft 4 bound":  {"{'minimum': 0, 'exclusiveMinimum': true}", "{'exclusiveMinimum': 0}", "", ""},
		"a record's key": {"{'additionalProperties': {'type': 'string'}}", "{'additionalProperties': {'type': 'string'}, 'properties': {'a': {'type': 'number'}}}", "diff/values-narrowed t.p.a", "diff/added t.p.a"},
		"anyOf to oneOf": {"{'anyOf': [{'type': 'integer'}, {'type': 'number'}]}", "{'oneOf': [{'type': 'integer'}, {'type': 'number'}]}", "diff/values-narrowed t.p", "diff/added t.p"},
		"other default":  {"{'default': 1}", "{'default': 2}", "diff/unclassified t.p:default", "diff/unclassified t.p:default"},
		"closed":         {"{}", "{'additionalProperties': false}", "diff/constraint-tightened t.p:additionalProperties", "diff/added t.p:additionalProperties"},
		"described anew": {"{'description': 'a'}", "{'description': 'b'}", "diff/description-changed t.p", "diff/description-changed t.p"},
		"a choice of requirements": {
			"{'properties': {'a': {}, 'b': {}}}", "{'properties': {'a': {}, 'b': {}}, 'oneOf': [{'required': ['a']}, {'required': ['b']}]}",
			"diff/constraint-tightened t.p:anyOf", "diff/added t.p:anyOf",
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, current := withProperty(test.old), withProperty(test.current)
			wantOutline(t, Diff(surfaceOf(t, "v1", old), surfaceOf(t, "v2", current), Options{}), test.input)

			asOutput := strings.NewReplacer("inputSchema", "outputSchema", " t.p", " t:output.p").Replace
			wantOutline(t, Diff(surfaceOf(t, "v1", asOutput(old)), surfaceOf(t, "v2", asOutput(current)), Options{}), asOutput(test.output))
		})
	}
}

func TestDiffTools(t *testing.T) {
	old := surfaceOf(t, "v1", `[{'name': 'gone'}, {'name': 'flagged'},
		{'name': 't', 'inputSchema': {'properties': {'action': {'enum': ['a', 'b']}}}, 'outputSchema': {}}]`)
	current := surfaceOf(t, "v2", `[{'name': 'fresh'}, {'name': 'flagged', '_meta': {'audit/conditional': true}},
		{'name': 't', 'inputSchema': {'properties': {'action': {'enum': ['b', 'c']}}}}]`)
	wantOutline(t, Diff(old, current, Options{}), "diff/action-removed t.action=a; diff/added fresh; diff/added t.action=c; "+
		"diff/output-weakened t:output; diff/tool-removed gone; diff/unclassified flagged")
}

func TestDiffBesideSchemas(t *testing.T) {
	for _, test := range []struct{ old, current, want string }{
		{"'annotations': {'readOnlyHint': true}", "'annotations': {}", "diff/annotation-weakened t:annotations.readOnlyHint"},
		{"'annotations': {'destructiveHint': true}", "'annotations': {'openWorldHint': false}", "diff/added t:annotations.openWorldHint"},
		{"'annotations': {'readOnlyHint': true, 'idempotentHint': true}", "'annotations': {'readOnlyHint': true}", ""},
		{"'title': 'A'", "'annotations': {'title': 'B'}", "diff/description-changed t"},
		{"'execution': {'taskSupport': 'forbidden'}", "'execution': {}", ""},
		{"'execution': {}", "'execution': {'taskSupport': 'optional'}", "diff/widened t:execution.taskSupport"},
		{"'execution': {'taskSupport': 'optional'}", "'execution': {}", "diff/execution-narrowed t:execution.taskSupport"},
		{"'inputSchema': {}", "'inputSchema': {'additionalProperties': false}", "diff/unclassified t:additionalProperties"},
		{"'inputSchema': {'additionalProperties': true}", "'inputSchema': {'additionalProperties': false}", "diff/constraint-tightened t:additionalProperties"},
		{"'outputSchema': {'type': 'array', 'items': {'type': 'integer'}}", "'outputSchema': {'type': 'array', 'items': {'type': 'number'}}", "diff/output-weakened t:output[]"},
	} {
		tool := func(rest string) string { return "[{'name': 't', " + rest + "}]" }
		wantOutline(t, Diff(surfaceOf(t, "v1", tool(test.old)), surfaceOf(t, "v2", tool(test.current)), Options{}), test.want)
	}
}

func TestDiffShowsWholeArguments(t *testing.T) {
	input := func(most string) string {
		return withInput("{'required': ['id'], 'properties': {'id': {'type': 'string', 'pattern': '^t[0-9]{2}$'}, " +
			"'tags': {'type': 'array', 'items': {'type': 'string', 'maxLength': " + most + "}}}}")
	}
	const want = `the tool now refuses {"id": "t00", "tags": ["aaaaaaaa"... (101 characters)]}`
	if got := Diff(surfaceOf(t, "v1", input("200")), surfaceOf(t, "v2", input("100")), Options{}); len(got) != 1 || !strings.HasSuffix(got[0].Message, want) {
		t.Errorf("got %v, want one finding that ends in %s", got, want)
	}
}

func TestDiffInALargeUnion(t *testing.T) {
	union := func(limit string) string {
		variants := make([]string, 200)
		for i := range variants {
			variants[i] = fmt.Sprintf("{'type': 'object', 'required': ['kind'], 'properties': {'kind': {'const': 'k%d'}, 'gain': {'type': 'number'}}}", i)
		}
		variants[150] = strings.Replace(variants[150], "'number'", "'number'"+limit, 1)
		return withProperty("{'oneOf': [" + strings.Join(variants, ",") + "]}")
	}
	free, limited := surfaceOf(t, "v1", union("")), surfaceOf(t, "v2", union(", 'maximum': 3"))
	wantOutline(t, Diff(free, limited, Options{}), "diff/constraint-tightened t.p.gain:maximum")
	wantOutline(t, Diff(limited, free, Options{}), "diff/widened t.p.gain:maximum")
}
