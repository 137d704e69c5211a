package config

import (
	"reflect"
	"strings"
	"time"

	"audit/internal/jsontree"
)

// A JSONSchema is a schema of draft 7, which editors know best.
type JSONSchema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	AnyOf       []*JSONSchema          `json:"anyOf,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Pattern     string                 `json:"pattern,omitempty"`
	Minimum     *int                   `json:"minimum,omitempty"`
	Items       *JSONSchema            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*JSONSchema `json:"properties,omitempty"`
	// Others is false, or the schema of the values of a map.
	Others      any                    `json:"additionalProperties,omitempty"`
	Definitions map[string]*JSONSchema `json:"definitions,omitempty"`
}

// Schema describes the config's keys to editors. It follows decode, from the
// same tags; the rules that span keys are left to the loader.
func Schema() *JSONSchema {
	all := definitions{}
	schema := all.section(reflect.TypeFor[Config]())
	schema.Dialect, schema.Title, schema.Definitions = "http://json-schema.org/draft-07/schema#", FileName, all
	return schema
}

// definitions holds the schema of each section, by the name of its type.
type definitions map[string]*JSONSchema

func (d definitions) of(t reflect.Type, tag reflect.StructTag) *JSONSchema {
	switch {
	case t == reflect.TypeFor[*jsontree.Node]():
		return &JSONSchema{}
	case t == reflect.TypeFor[time.Duration]():
		return &JSONSchema{Type: []string{"string"}, Pattern: `^([0-9.]+(ns|us|µs|ms|s|m|h))+$`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem(), tag)
	case reflect.Struct:
		return d.reference(t)
	case reflect.Slice:
		item := d.of(t.Elem(), tag)
		return &JSONSchema{AnyOf: []*JSONSchema{{Type: []string{"array", "null"}, Items: item}, item}}
	case reflect.Map:
		return &JSONSchema{Type: []string{"object", "null"}, Others: d.of(t.Elem(), tag)}
	case reflect.String:
		if enum, ok := tag.Lookup("enum"); ok {
			return &JSONSchema{Enum: strings.Split(enum, ",")}
		}
		return &JSONSchema{Type: []string{"string", "number", "boolean"}}
	case reflect.Bool:
		return &JSONSchema{Type: []string{"boolean"}}
	case reflect.Float32, reflect.Float64:
		return &JSONSchema{Type: []string{"number"}}
	}
	return &JSONSchema{Type: []string{"integer"}, Minimum: new(0)}
}

func (d definitions) reference(t reflect.Type) *JSONSchema {
	if _, defined := d[t.Name()]; !defined {
		d[t.Name()] = nil // A section may hold its own kind.
		d[t.Name()] = d.section(t)
	}
	return &JSONSchema{Ref: "#/definitions/" + t.Name()}
}

func (d definitions) section(t reflect.Type) *JSONSchema {
	schema := &JSONSchema{Type: []string{"object"}, Properties: map[string]*JSONSchema{}, Others: false}
	for _, f := range fieldsOf(t) {
		schema.Properties[f.key] = d.of(f.Type, f.Tag)
		schema.Properties[f.key].Description = f.Tag.Get("doc")
		if f.required {
			schema.Required = append(schema.Required, f.key)
		}
	}
	if len(schema.Required) == 0 {
		schema.Type = append(schema.Type, "null")
	}
	if short, ok := reflect.TypeAssert[abbreviated](reflect.New(t)); ok {
		return &JSONSchema{AnyOf: []*JSONSchema{schema, schema.Properties[short.shortKey()]}}
	}
	return schema
}
