package parity

import (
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
		"other pattern":  {"{'pattern': 'a'}", "{'pattern': 'b'}", "diff/unclassified t.p:pattern", "diff/unclassified t.p:pattern"},
		"other default":  {"{'default': 1}", "{'default': 2}", "diff/unclassified t.p:default", "diff/unclassified t.p:default"},
		"closed":         {"{}", "{'additionalProperties': false}", "diff/constraint-tightened t.p:additionalProperties", "diff/added t.p:additionalProperties"},
		"described anew": {"{'description': 'a'}", "{'description': 'b'}", "diff/description-changed t.p", "diff/description-changed t.p"},
		"a choice of requirements": {
			"{'properties': {'a': {}, 'b': {}}}", "{'properties': {'a': {}, 'b': {}}, 'oneOf': [{'required': ['a']}, {'required': ['b']}]}",
			"diff/unclassified t.p:anyOf", "diff/unclassified t.p:anyOf",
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
