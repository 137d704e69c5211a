package parity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"audit/extract"
	"audit/rules"
)

type fatalist interface {
	Helper()
	Fatalf(format string, args ...any)
}

// surfaceOf reads a tool list. For brevity its JSON may use single quotes.
func surfaceOf(t fatalist, name, tools string) *extract.Surface {
	t.Helper()
	surface, err := extract.Decode(name, []byte(strings.ReplaceAll(tools, "'", `"`)))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return surface
}

// withInput returns a list of one tool, "t".
func withInput(input string) string { return "[{'name': 't', 'inputSchema': " + input + "}]" }

// withProperty returns a list of one tool with one property, "p".
func withProperty(property string) string {
	return withInput("{'type': 'object', 'properties': {'p': " + property + "}}")
}

// outline gives each finding as "rule subject", and its severity when that is not the rule's own.
func outline(findings []rules.Finding) []string {
	var lines []string
	for _, finding := range findings {
		line := finding.Rule + " " + finding.Subject
		if record, _ := rules.Lookup(finding.Rule); record.Severity != finding.Severity {
			line += " (" + string(finding.Severity) + ")"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func wantOutline(t *testing.T, findings []rules.Finding, want string) {
	t.Helper()
	if got := strings.Join(outline(findings), "; "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCompareProperties(t *testing.T) {
	const recursive = "{'type': 'object', 'properties': {'next': {'$ref': '#/properties/p'}, 'gain': {'type': '%s'}}}"
	const variants = "{'oneOf': [{'type': 'object', 'properties': {'kind': {'const': 'eq'}%s}}, {'type': 'object', 'properties': {'kind': {'const': 'delay'}%s}}]}"
	for name, test := range map[string]struct{ reference, against, want string }{
		"order":               {"{'type': ['string', 'number'], 'enum': ['a', 1]}", "{'enum': [1.0, 'a'], 'type': ['number', 'string']}", ""},
		"nullable as a union": {"{'type': ['string', 'null'], 'minLength': 1}", "{'anyOf': [{'type': 'string', 'minLength': 1}, {'type': 'null'}]}", ""},
		"nullable as a flag":  {"{'type': ['string', 'null'], 'enum': ['a', null]}", "{'type': 'string', 'enum': ['a'], 'nullable': true}", ""},
		"constants":           {"{'type': 'string', 'enum': ['a', 'b']}", "{'anyOf': [{'const': 'a'}, {'const': 'b'}]}", ""},
		"empty keywords":      {"{'type': 'array', 'minItems': 0, 'items': {}}", "{'type': 'array'}", ""},
		"safe integers":       {"{'type': 'integer', 'minimum': -9007199254740991, 'maximum': 9007199254740991}", "{'type': 'integer'}", ""},
		"no type is any":      {"{}", "{'type': 'object'}", "parity/type-mismatch t.p"},
		"integer or number":   {"{'type': 'integer'}", "{'type': 'number'}", "parity/type-mismatch t.p"},
		"on into shared types": {
			"{'type': ['object', 'string'], 'properties': {'a': {}}, 'minLength': 1}", "{'type': 'object'}", "parity/property-missing t.p.a; parity/type-mismatch t.p",
		},
		"any value is one finding": {"{'description': 'd'}", "{'type': 'object', 'properties': {'a': {'enum': [1]}}, 'required': ['a']}", "parity/type-mismatch t.p"},
		"required beside a type": {
			"{'properties': {'a': {'type': 'string'}}, 'required': ['a']}", "{'properties': {'a': {}}}", "parity/required-mismatch t.p.a; parity/type-mismatch t.p.a",
		},
		"one bound in two spellings": {"{'type': 'integer', 'exclusiveMinimum': 0}", "{'type': 'integer', 'minimum': 1}", ""},
		"a literal beside a pattern": {
			"{'anyOf': [{'const': 'main'}, {'type': 'string', 'pattern': '^r[0-9]'}]}", "{'anyOf': [{'const': 'trunk'}, {'type': 'string', 'pattern': '^r[0-9]'}]}",
			"parity/values-mismatch t.p",
		},
		"bare array": {"{'type': 'array'}", "{'type': 'array', 'items': {'type': 'string'}}", "parity/type-mismatch t.p[]"},
		"below items": {
			"{'type': 'array', 'items': {'type': 'object', 'properties': {'a': {'properties': {'b': {}}}}}}",
			"{'type': 'array', 'items': {'type': 'object'}}", "parity/property-missing t.p[].a",
		},
		"tuples": {
			"{'type': 'array', 'items': [{'type': 'string'}, {'type': 'number'}]}",
			"{'type': 'array', 'prefixItems': [{'type': 'string'}, {'type': 'string'}]}", "parity/type-mismatch t.p[1]",
		},
		"records": {
			"{'type': 'object', 'additionalProperties': {'type': 'string'}}",
			"{'type': 'object', 'additionalProperties': {'type': 'number'}}", "parity/type-mismatch t.p:additionalProperties",
		},
		"enum differs":  {"{'type': 'string', 'enum': ['a', 'b']}", "{'type': 'string', 'enum': ['a']}", "parity/enum-mismatch t.p"},
		"only one enum": {"{'type': 'string'}", "{'type': 'string', 'enum': ['a']}", "parity/enum-mismatch t.p"},
		"nested action": {
			"{'properties': {'action': {'enum': ['a']}}}", "{'properties': {'action': {'enum': ['b']}}}", "parity/enum-mismatch t.p.action",
		},
		"required": {"{'properties': {'a': {}}, 'required': ['a']}", "{'properties': {'a': {}}}", "parity/required-mismatch t.p.a"},
		"constraints": {
			"{'type': 'number', 'maximum': 1, 'default': 0}", "{'type': 'number', 'maximum': 2}",
			"parity/constraint-mismatch t.p:default; parity/constraint-mismatch t.p:maximum",
		},
		"case matters": {"{'properties': {'a': {}}}", "{'properties': {'A': {}}}", "parity/property-extra t.p.A; parity/property-missing t.p.a"},
		"keywords as names": {
			"{'properties': {'type': {}, 'required': {}, 'properties': {}, '__proto__': {}}}", "{'properties': {'type': {}, 'properties': {}}}",
			"parity/property-missing t.p.__proto__; parity/property-missing t.p.required",
		},
		"object branch": {
			"{'anyOf': [{'type': 'string'}, {'type': 'object', 'properties': {'x': {}}}]}", "{'type': ['object', 'string']}",
			"parity/property-missing t.p.x",
		},
		"allOf": {"{'allOf': [{'properties': {'a': {}}}, {'properties': {'b': {}}}]}", "{'properties': {'b': {}, 'a': {}}}", ""},
		"moved between variants": {
			fmt.Sprintf(variants, ", 'hz': {}", ""), fmt.Sprintf(variants, "", ", 'hz': {}"), "parity/property-missing t.p.hz",
		},
		"recursion":                 {fmt.Sprintf(recursive, "number"), fmt.Sprintf(recursive, "string"), "parity/type-mismatch t.p.gain; parity/type-mismatch t.p.next.gain"},
		"broken reference":          {"{'$ref': '#/$defs/gone'}", "{'type': 'string'}", "extract/unresolved t.p"},
		"reference that is no text": {"{'$ref': 5}", "{'type': 'string'}", "extract/unresolved t.p"},
		"circular alias":            {"{'$ref': '#/properties/p'}", "{'type': 'string'}", "extract/unresolved t.p"},
		"repeated member":           {"{'enum': ['a', 'a']}", "{'enum': ['a']}", "extract/duplicate t.p=a (warning)"},
	} {
		t.Run(name, func(t *testing.T) {
			reference, against := surfaceOf(t, "server", withProperty(test.reference)), surfaceOf(t, "native", withProperty(test.against))
			wantOutline(t, Compare(reference, against, Options{}), test.want)
		})
	}
}

func TestCompareTools(t *testing.T) {
	actions := func(members string) string {
		return withInput("{'type': 'object', 'properties': {'action': {'type': 'string', 'enum': [" + members + "]}}}")
	}
	marked := func(list, meta string) string {
		return strings.Replace(list, "{'name'", "{'_meta': {"+meta+"}, 'name'", 1)
	}
	for name, test := range map[string]struct {
		reference, against string
		options            Options
		want               string
	}{
		"tools":                 {"[{'name': 'a'}, {'name': 'b'}]", "[{'name': 'b'}, {'name': 'c'}]", Options{}, "parity/tool-extra c; parity/tool-missing a"},
		"actions":               {actions("'a', 'b'"), actions("'b', 'c'"), Options{}, "parity/action-extra t.action=c; parity/action-missing t.action=a"},
		"another discriminator": {actions("'a'"), actions("'b'"), Options{Discriminator: "op"}, "parity/enum-mismatch t.action"},
		"no parameters":         {"[{'name': 't'}]", withInput("{'type': 'object', 'properties': {}, 'additionalProperties': false}"), Options{}, ""},
		"names only":            {actions("'a'"), withProperty("{}"), Options{NamesOnly: true}, "parity/action-missing t.action=a"},
		"one tool":              {"[{'name': 'a'}, {'name': 'b'}]", "[{'name': 'c'}]", Options{Tools: []string{"b"}}, "parity/tool-missing b"},
		"a name twice":          {"[{'name': 'a'}, {'name': 'a'}]", "[{'name': 'a'}]", Options{}, "extract/duplicate a"},
		"descriptions": {
			"[{'name': 'a', 'description': 'x'}]", "[{'name': 'a'}]", Options{Descriptions: true}, "parity/description-mismatch a",
		},
		"outputs where both have one": {
			"[{'name': 'a', 'outputSchema': {'properties': {'x': {}}}}, {'name': 'b', 'outputSchema': {}}]",
			"[{'name': 'a', 'outputSchema': {}}, {'name': 'b'}]", Options{}, "parity/property-missing a:output.x",
		},
		"conditional tool": {marked("[{'name': 'a'}]", "'audit/conditional': true"), "[]", Options{}, "parity/tool-missing a (note)"},
		"conditional action": {
			marked(actions("'a', 'b'"), "'audit/conditionalParts': ['t.action=b']"), actions("'a'"), Options{}, "parity/action-missing t.action=b (note)",
		},
		"conditional on one side": {marked("[{'name': 'a'}]", "'audit/conditional': true"), "[{'name': 'a'}]", Options{}, "parity/conditional-mismatch a (note)"},
		"unknown is neither equal nor missing": {
			actions("'a', 'b'"), marked(actions("'a'"), "'audit/unresolved': ['t.action']"), Options{}, "extract/unresolved t.action",
		},
		"one page of a list": {"[{'name': 'a'}, {'name': 'b'}]", "{'tools': [{'name': 'a'}], 'nextCursor': '2'}", Options{}, "extract/unresolved native"},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutline(t, Compare(surfaceOf(t, "server", test.reference), surfaceOf(t, "native", test.against), test.options), test.want)
		})
	}
}

// Each level names the next twice, so a walk that follows every path never ends.
func TestCompareSharedReferences(t *testing.T) {
	ladder := func(leaf string) *extract.Surface {
		var definitions strings.Builder
		for i := range 60 {
			fmt.Fprintf(&definitions, "'d%d': {'properties': {'a': {'$ref': '#/$defs/d%d'}, 'b': {'$ref': '#/$defs/d%d'}}}, ", i, i+1, i+1)
		}
		return surfaceOf(t, leaf, withInput("{'$ref': '#/$defs/d0', '$defs': {"+definitions.String()+"'d60': {'type': '"+leaf+"'}}}"))
	}
	wantOutline(t, Compare(ladder("string"), ladder("string"), Options{}), "")
	if findings := Compare(ladder("string"), ladder("number"), Options{}); len(findings) == 0 || len(findings) > 1000 {
		t.Errorf("got %d findings, want the mismatch a bounded number of times", len(findings))
	}
}

// A baseline tells findings apart by rule, subject and key.
func TestFurtherDriftIsANewFinding(t *testing.T) {
	const variants = "{'anyOf': [{'type': 'object', 'required': ['a']}, {'type': 'object', 'required': ['b']}%s]}"
	for name, test := range map[string]struct{ reference, accepted, later string }{
		"below a type":       {"{'type': ['string', 'null'], 'enum': ['a', null]}", "{'type': 'string', 'enum': ['a']}", "{'type': 'string', 'enum': ['b']}"},
		"extra and required": {"{'properties': {}}", "{'properties': {'x': {}}}", "{'properties': {'x': {}}, 'required': ['x']}"},
		"a third variant":    {fmt.Sprintf(variants, ""), fmt.Sprintf(variants, ", {'type': 'object', 'required': ['c']}"), fmt.Sprintf(variants, ", {'type': 'object', 'required': ['d']}")},
		"in a union":         {"{'anyOf': [{'const': 0}, {'type': 'number', 'minimum': 5}]}", "{'anyOf': [{'const': 1}, {'type': 'number', 'minimum': 5}]}", "{'anyOf': [{'const': 2}, {'type': 'number', 'minimum': 5}]}"},
	} {
		reference := surfaceOf(t, "server", withProperty(test.reference))
		accepted := Compare(reference, surfaceOf(t, "native", withProperty(test.accepted)), Options{})
		later := slices.DeleteFunc(Compare(reference, surfaceOf(t, "native", withProperty(test.later)), Options{}), func(f rules.Finding) bool {
			return slices.ContainsFunc(accepted, func(a rules.Finding) bool { return a.Rule == f.Rule && a.Subject == f.Subject && a.Key == f.Key })
		})
		if len(accepted) == 0 || len(later) == 0 {
			t.Errorf("%s: %v hides the later drift", name, accepted)
		}
	}
}
