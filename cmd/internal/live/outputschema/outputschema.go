// Package outputschema checks answers against a tool's output schema.
package outputschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// maxApplications bounds the schemas that can apply to one value. The validator
// has no limit of its own, and would follow a circle of references for ever.
const maxApplications = 10_000

// A Schema is a tool's output schema, ready to check answers.
type Schema struct {
	resolved *jsonschema.Resolved
	// Skipped are the patterns that Go cannot run, such as those with a lookahead.
	Skipped []string
}

// A preparation rewrites a schema for the validator, without changing its meaning.
type preparation struct {
	root *jsontree.Node
	// open lets objects have keys beyond the declared ones.
	open    bool
	targets []string
	skipped []string
}

// New prepares a schema. If open is set, objects may have keys beyond the declared ones.
func New(root *jsontree.Node, open bool) (*Schema, error) {
	p := &preparation{root: root, open: open}
	var err error
	schema.Walk(root, "", func(node *jsontree.Node, _ string) {
		if budget := maxApplications; err == nil {
			err = p.applies(node, &budget)
		}
	})
	if err != nil {
		return nil, err
	}
	// Each target of a reference gets a copy under $defs, since rewriting moves it.
	p.targets = []string{"#"}
	definitions := &jsontree.Node{Kind: jsontree.Object}
	for len(definitions.Members) < len(p.targets) { // a copy may refer to further targets
		next := len(definitions.Members)
		definitions.Set(strconv.Itoa(next), p.rewrite(schema.Resolve(root, p.targets[next])))
	}
	top := jsonschema.Schema{Ref: "#/$defs/0"}
	if version := root.Get("$schema").Str(); strings.Contains(version, "draft-0") {
		top.Schema = "http://json-schema.org/draft-07/schema#"
	}
	if err := json.Unmarshal([]byte(definitions.String()), &top.Defs); err != nil {
		return nil, err
	}
	resolved, err := top.Resolve(nil)
	return &Schema{resolved, p.skipped}, err
}

// applies walks the schemas that apply to the same value as node.
func (p *preparation) applies(node *jsontree.Node, budget *int) error {
	if *budget--; *budget < 0 {
		return errors.New("its references lead in a circle")
	}
	var next []*jsontree.Node
	for _, keyword := range node.Members {
		switch keyword.Key {
		case "$ref":
			if unknown := schema.UnknownRef(p.root, node); unknown != nil {
				return errors.New(unknown.Reason)
			}
			if keyword.Value.Is(jsontree.String) {
				next = append(next, schema.Resolve(p.root, keyword.Value.Text))
			}
		case "$dynamicRef":
			return errors.New("it uses $dynamicRef")
		case "allOf", "anyOf", "oneOf":
			next = append(next, keyword.Value.Items...)
		case "not", "if", "then", "else":
			next = append(next, keyword.Value)
		case "dependentSchemas", "dependencies":
			for _, member := range keyword.Value.Members {
				next = append(next, member.Value)
			}
		}
	}
	for _, applied := range next {
		if err := p.applies(applied, budget); err != nil {
			return err
		}
	}
	return nil
}

func (p *preparation) rewrite(original *jsontree.Node) *jsontree.Node {
	clone := original.Clone()
	var nodes []*jsontree.Node
	schema.Walk(clone, "", func(node *jsontree.Node, _ string) {
		node.Members = slices.DeleteFunc(node.Members, p.drops)
		nodes = append(nodes, node)
	})
	for _, node := range nodes {
		if ref := node.Get("$ref"); ref.Is(jsontree.String) {
			if !slices.Contains(p.targets, ref.Text) {
				p.targets = append(p.targets, ref.Text)
			}
			ref.Text = "#/$defs/" + strconv.Itoa(slices.Index(p.targets, ref.Text))
		}
		orderProperties(node)
	}
	return clone
}

func (p *preparation) drops(keyword jsontree.Member) bool {
	switch keyword.Key {
	case "$schema", "$id", "$anchor", "$defs", "definitions", "description", "title":
		return true
	case "additionalProperties":
		return p.open && keyword.Value.Is(jsontree.Bool)
	case "pattern":
		if _, err := regexp.Compile(keyword.Value.Text); err != nil {
			p.skipped = append(p.skipped, keyword.Value.Text)
			return true
		}
	}
	return false
}

// orderProperties moves each property's schema into allOf. The validator reports
// only its first error, and takes properties in a random order but allOf in this one.
func orderProperties(node *jsontree.Node) {
	properties := node.Get("properties").Fields()
	if len(properties) < 2 {
		return
	}
	all := &jsontree.Node{Kind: jsontree.Array, Items: node.Get("allOf").Elements()}
	for i, property := range properties {
		branch := &jsontree.Node{Kind: jsontree.Object}
		branch.Set("properties", &jsontree.Node{Kind: jsontree.Object, Members: []jsontree.Member{property}})
		all.Items, properties[i].Value = append(all.Items, branch), jsontree.NewBool(true, source.Span{})
	}
	node.Set("allOf", all)
}

// Violation returns the first place where a value breaks the schema, as in ".tracks[].gain", and how. How is "" if it does not.
func (o *Schema) Violation(value *jsontree.Node) (path, how string) {
	var plain any
	err := json.Unmarshal([]byte(value.String()), &plain)
	if err == nil {
		err = o.resolved.Validate(plain)
	}
	if err == nil {
		return "", ""
	}
	// The error is a chain of "validating POINTER: ", in which a pointer either extends the one before or follows a reference.
	previous := ""
	for how = err.Error(); strings.HasPrefix(how, "validating "); {
		var pointer string
		pointer, how, _ = strings.Cut(strings.TrimPrefix(how, "validating "), ": ")
		switch step, extends := strings.CutPrefix(pointer, previous+"/"); {
		case !extends:
		case strings.HasPrefix(step, "properties/"):
			path += "." + strings.TrimPrefix(step, "properties/")
		case strings.HasPrefix(step, "items"), strings.HasPrefix(step, "prefixItems"):
			path += "[]"
		}
		previous = pointer
	}
	if keys, ok := strings.CutPrefix(how, "unexpected additional properties ["); ok {
		how = fmt.Sprintf("it has undeclared keys: %s", strings.Join(slices.Sorted(strings.FieldsSeq(strings.TrimSuffix(keys, "]"))), " "))
	}
	// What follows lists each branch of a union in the rewritten schema's terms.
	if keyword, _, _ := strings.Cut(how, ":"); keyword == "anyOf" || keyword == "oneOf" {
		how = "it does not fit `" + keyword + "`"
	}
	return path, how
}

// Place words a violation's path for a message.
func Place(path string) string {
	if path == "" {
		return ""
	}
	return fmt.Sprintf(" at %q", strings.TrimPrefix(path, "."))
}
