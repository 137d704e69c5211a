package lint

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"audit/internal/jsontree"
)

// A dialect is a release of JSON Schema, from the oldest.
type dialect uint8

const (
	draft4 dialect = iota
	draft6
	draft7
	draft2019
	draft2020
)

var dialectNames = [...]string{"draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12"}

func (d dialect) String() string { return strings.TrimPrefix(dialectNames[d], "draft/") }

// dialectOf returns the dialect that a whole schema names, and whether that is a known one. The protocol's default is 2020-12.
func dialectOf(root *jsontree.Node) (dialect, bool) {
	named := root.Get("$schema")
	_, address, _ := strings.Cut(strings.TrimSuffix(named.Str(), "#"), "://")
	for d, name := range dialectNames {
		if address == "json-schema.org/"+name+"/schema" {
			return dialect(d), true
		}
	}
	return draft2020, named == nil && root.Unknown == nil
}

// A valueRule is one clause of a meta-schema: what one value must be.
type valueRule struct {
	// takes says in words what schema says.
	takes, schema string
}

var (
	text     = valueRule{"a string", `{"type": "string"}`}
	flag     = valueRule{"true or false", `{"type": "boolean"}`}
	number   = valueRule{"a number", `{"type": "number"}`}
	list     = valueRule{"a list", `{"type": "array"}`}
	object   = valueRule{"an object", `{"type": "object"}`}
	nonEmpty = valueRule{"a list that is not empty", `{"type": "array", "minItems": 1}`}
)

const (
	nameList  = `{"type": "array", "items": {"type": "string"}, "uniqueItems": true}`
	typeNames = `{"enum": ["string", "number", "integer", "boolean", "object", "array", "null"]}`
	// Where a schema belongs, the walk checks all but that it is no list.
	notAList = `{"not": {"type": "array"}}`
)

// A clause gives some keywords their rule in a range of dialects.
type clause struct {
	keywords     string
	since, until dialect
	valueRule
}

// clauses restates the official meta-schemas keyword by keyword, so that each
// fault has a position and a remedy, and unknown parts can be passed over. A
// test holds the two together. The one library that ships the official files
// compiles them at start-up, which every command would pay for.
func clauses() []clause {
	return []clause{
		{"type", draft4, draft2020, valueRule{"string, number, integer, boolean, object, array or null, or a list of these without repeats",
			`{"anyOf": [` + typeNames + `, {"type": "array", "items": ` + typeNames + `, "minItems": 1, "uniqueItems": true}]}`}},
		{"$schema $ref title description pattern format", draft4, draft2020, text},
		{"id", draft4, draft4, text},
		{"$id", draft6, draft7, text},
		{"$id", draft2019, draft2020, valueRule{"a URI without a fragment", `{"type": "string", "pattern": "^[^#]*#?$"}`}},
		{"$comment contentEncoding contentMediaType", draft7, draft2020, text},
		{"$anchor", draft2019, draft2019, valueRule{"a plain name", `{"type": "string", "pattern": "^[A-Za-z][-\\w.:]*$"}`}},
		{"$anchor $dynamicAnchor $recursiveAnchor", draft2020, draft2020, valueRule{"a plain name", `{"type": "string", "pattern": "^[A-Za-z_][-\\w.]*$"}`}},
		{"$recursiveRef", draft2019, draft2020, text},
		{"$dynamicRef", draft2020, draft2020, text},
		{"$recursiveAnchor", draft2019, draft2019, flag},
		{"$vocabulary", draft2019, draft2020, valueRule{"an object of flags", `{"type": "object", "additionalProperties": {"type": "boolean"}}`}},
		{"uniqueItems", draft4, draft2020, flag},
		{"readOnly writeOnly", draft7, draft2020, flag},
		{"deprecated", draft2019, draft2020, flag},
		{"examples", draft7, draft2020, list},
		{"minimum maximum", draft4, draft2020, number},
		{"exclusiveMinimum exclusiveMaximum", draft4, draft4, flag},
		{"exclusiveMinimum exclusiveMaximum", draft6, draft2020, valueRule{"the bound itself, as a number", number.schema}},
		{"multipleOf", draft4, draft2020, valueRule{"a number above 0", `{"type": "number", "exclusiveMinimum": 0}`}},
		{"minLength maxLength minItems maxItems minProperties maxProperties", draft4, draft2020, count},
		{"minContains maxContains", draft2019, draft2020, count},
		{"required", draft4, draft4, valueRule{"a list of one or more property names without repeats", `{"allOf": [` + nameList + `], "minItems": 1}`}},
		{"required", draft6, draft2020, valueRule{"a list of property names without repeats", nameList}},
		// The later meta-schemas only advise against an empty enum, but no value could be sent for one.
		{"enum allOf anyOf oneOf", draft4, draft2020, nonEmpty},
		{"prefixItems", draft2020, draft2020, nonEmpty},
		{"properties patternProperties definitions", draft4, draft2020, object},
		{"$defs dependentSchemas", draft2019, draft2020, object},
		{"dependentRequired", draft2019, draft2020, valueRule{"an object of lists of names", `{"type": "object", "additionalProperties": ` + nameList + `}`}},
		{"dependencies", draft4, draft2020, valueRule{"an object of schemas or lists of names",
			`{"type": "object", "additionalProperties": {"anyOf": [{"type": ["object", "boolean"]}, ` + nameList + `]}}`}},
		{"items", draft4, draft2019, valueRule{"a schema, or a list of one or more", `{"minItems": 1}`}},
		{"items", draft2020, draft2020, valueRule{"one schema; a tuple goes in `prefixItems`", notAList}},
		{"additionalItems", draft4, draft2019, oneSchema},
		{"additionalProperties not", draft4, draft2020, oneSchema},
		{"contains propertyNames", draft6, draft2020, oneSchema},
		{"if then else", draft7, draft2020, oneSchema},
		{"unevaluatedItems unevaluatedProperties", draft2019, draft2020, oneSchema},
		{"contentSchema", draft2019, draft2020, valueRule{"a schema", `{"type": ["object", "boolean"]}`}},
	}
}

var (
	count     = valueRule{"a whole number, 0 or more", `{"type": "integer", "minimum": 0}`}
	oneSchema = valueRule{"one schema", notAList}
)

// metaSchemas holds the rule of each keyword, by dialect.
var metaSchemas = sync.OnceValue(func() (all [draft2020 + 1]map[string]valueRule) {
	for d := range all {
		all[d] = map[string]valueRule{}
	}
	for _, c := range clauses() {
		for keyword := range strings.FieldsSeq(c.keywords) {
			for d := c.since; d <= c.until; d++ {
				all[d][keyword] = c.valueRule
			}
		}
	}
	return all
})

// verdicts remembers what the validator has said, since most values recur.
var verdicts sync.Map

// allows reports whether a value may keep the rule. One that is partly unknown always may.
func (r valueRule) allows(value *jsontree.Node) bool {
	if r.schema == "" || value.Is(jsontree.UnknownKind) {
		return true
	}
	var instance string
	switch r.schema {
	case text.schema, flag.schema, number.schema, list.schema, object.schema, nonEmpty.schema, notAList, `{"minItems": 1}`:
		// These look no further than the type, and whether a list is empty.
		instance = [...]string{"", "null", "true", "0", `""`, "[]", "{}"}[value.Kind]
		if value.Is(jsontree.Array) && (len(value.Items) > 0 || value.Unknown != nil) {
			instance = "[0]"
		}
	default:
		if value.FirstUnknown() != nil || hasAlternatives(value) {
			return true
		}
		instance = value.String()
	}
	key := [2]string{r.schema, instance}
	valid, known := verdicts.Load(key)
	if !known {
		valid = validate(r.schema, instance) == nil
		verdicts.Store(key, valid)
	}
	return valid.(bool)
}

// hasAlternatives reports whether a list has one item twice on conditions, which may exclude each other.
func hasAlternatives(list *jsontree.Node) bool {
	seen := map[string]bool{}
	for _, item := range list.Items {
		if item.Conditional && seen[item.Text] {
			return true
		}
		seen[item.Text] = true
	}
	return false
}

func validate(schemaText, instanceText string) error {
	var schema jsonschema.Schema
	var instance any
	if err := json.Unmarshal([]byte(schemaText), &schema); err != nil {
		panic(err) // the rules are constants, which the tests all run
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	if err := json.Unmarshal([]byte(instanceText), &instance); err != nil {
		return err
	}
	return resolved.Validate(instance)
}
