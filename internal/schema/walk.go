// Package schema reads JSON Schemas: as they were written, with Walk, and by
// what they mean, with Schema.
package schema

import (
	"fmt"
	"strings"

	"audit/internal/jsontree"
)

// IsAnnotation reports whether a keyword only describes, and accepts or rejects nothing.
func IsAnnotation(keyword string) bool {
	switch keyword {
	case "description", "title", "examples", "example", "deprecated", "readOnly", "writeOnly",
		"$schema", "$id", "$comment", "markdownDescription", "enumNames", "enumDescriptions", "errorMessage":
		return true
	}
	return strings.HasPrefix(keyword, "x-")
}

// HoldsSchemas reports whether a keyword's value is a schema, or a list or map of them.
func HoldsSchemas(keyword string) bool {
	switch keyword {
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "anyOf", "oneOf", "allOf", "not", "if", "then", "else":
		return true
	}
	return NamesSchemas(keyword)
}

// NamesSchemas reports whether a keyword's value maps names to schemas.
func NamesSchemas(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		return true
	}
	return false
}

// Walk visits a schema and every schema written inside it, each with its subject.
// It does not follow references.
func Walk(node *jsontree.Node, subject string, visit func(node *jsontree.Node, subject string)) {
	if node == nil {
		return
	}
	visit(node, subject)
	for _, keyword := range node.Members {
		switch value := keyword.Value; {
		case !HoldsSchemas(keyword.Key):
		case NamesSchemas(keyword.Key):
			for _, member := range value.Members {
				Walk(member.Value, namedSubject(subject, keyword.Key, member.Key), visit)
			}
		case value.Is(jsontree.Array):
			for i, item := range value.Items {
				if strings.HasSuffix(keyword.Key, "Of") {
					Walk(item, subject, visit)
				} else {
					Walk(item, fmt.Sprintf("%s[%d]", subject, i), visit)
				}
			}
		case keyword.Key == "items":
			Walk(value, subject+"[]", visit)
		default:
			Walk(value, subject+":"+keyword.Key, visit)
		}
	}
}

func namedSubject(parent, keyword, name string) string {
	if keyword == "properties" {
		return parent + "." + name
	}
	return parent + ":" + keyword + "." + name
}
