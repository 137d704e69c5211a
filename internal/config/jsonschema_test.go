package config

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"audit/internal/source"
)

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	var schema jsonschema.Schema
	encoded, err := json.Marshal(Schema())
	if err := errors.Join(err, json.Unmarshal(encoded, &schema)); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		"version: 1\nexclude: vendor\nignore:":                                 true,
		"surfaces: {a: {language: cpp, files: [a.cpp], defines: {EDITOR: 1}}}": true,
		"severity: {parity/tool-extra: 'off'}":                                 true,
		"ignore: {rule: parity/tool-extra, reason: Later.}":                    true,
		"ignore: [{rule: parity/tool-extra}]":                                  false,
		"severity: {parity/tool-extra: fatal}":                                 false,
		"surfaces: {a: {language: json, files: a.json, fils: b.json}}":         false,
		"surface: {}":       false,
		"exclude: {a: b}":   false,
		"version: the last": false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, loadErr := Parse(&source.File{Path: FileName, Text: text})
		if schemaErr := resolved.Validate(document); (loadErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%q: the loader says %v, and the schema %v", text, loadErr, schemaErr)
		}
	}
}
