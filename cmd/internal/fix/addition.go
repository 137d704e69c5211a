package fix

import (
	"errors"
	"slices"

	"audit/cmd/internal/fix/imitate"
	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/rules"
)

// A schemaIndex lists the schemas of a surface by subject. A union has several for one.
type schemaIndex map[string][]*jsontree.Node

// eachRoot visits a tool's input and output schemas.
func eachRoot(tool *extract.Tool, visit func(root *jsontree.Node, subject string)) {
	visit(tool.Definition.Get("inputSchema"), tool.Name)
	visit(tool.Definition.Get("outputSchema"), schema.OutputSubject(tool.Name))
}

func indexSchemas(surface *extract.Surface) schemaIndex {
	o := schemaIndex{}
	for _, tool := range surface.Tools {
		eachRoot(tool, func(root *jsontree.Node, subject string) {
			imitate.Walk(root, subject, func(node *jsontree.Node, subject string) { o[subject] = append(o[subject], node) })
		})
	}
	return o
}

// with returns the only schema of a subject that has a keyword, or else its only schema, or nil.
func (o schemaIndex) with(subject, keyword string) *jsontree.Node {
	nodes := slices.DeleteFunc(slices.Clone(o[subject]), func(node *jsontree.Node) bool { return node.Get(keyword) == nil })
	if len(nodes) == 0 {
		nodes = o[subject]
	}
	if len(nodes) != 1 {
		return nil
	}
	return nodes[0]
}

// An addition is one property, or one member of an enum, that the reference has and the other side lacks.
type addition struct {
	// subject is what is added, and owner the subject of the schema that it is added to.
	subject, owner string
	// Either property or member is set.
	property *imitate.Property
	member   *jsontree.Node
	// follows is the index of the part that it should follow on the other side, or -1.
	follows int
}

// additionsOf returns, by the subject of the finding that reports them, the additions that a side lacks.
func additionsOf(reference *extract.Surface, against schemaIndex) map[string][]addition {
	all := map[string][]addition{}
	for _, tool := range reference.Tools {
		eachRoot(tool, func(root *jsontree.Node, subject string) {
			imitate.Walk(root, subject, func(node *jsontree.Node, owner string) {
				if target := against.with(owner, "properties"); target != nil {
					for _, a := range missingProperties(root, node, target, owner) {
						all[a.subject] = []addition{a}
					}
				}
				for _, a := range missingMembers(node, against.with(owner, "enum").Get("enum"), owner) {
					all[a.subject], all[owner+"="] = []addition{a}, append(all[owner+"="], a)
				}
			})
		})
	}
	return all
}

func missingProperties(root, object, target *jsontree.Node, owner string) (missing []addition) {
	indexes, follows := map[string]int{}, -1
	for i, property := range target.Get("properties").Fields() {
		indexes[property.Key] = i
	}
	for _, property := range object.Get("properties").Fields() {
		if i, has := indexes[property.Key]; has {
			follows = i
			continue
		}
		required := slices.ContainsFunc(object.Get("required").Elements(), func(name *jsontree.Node) bool { return name.Text == property.Key })
		missing = append(missing, addition{
			subject: owner + "." + property.Key, owner: owner, follows: follows,
			property: &imitate.Property{Name: property.Key, Schema: inlined(root, property.Value, new(maxInlined)), Required: required},
		})
	}
	return missing
}

func missingMembers(node, target *jsontree.Node, owner string) (missing []addition) {
	indexes, follows := map[string]int{}, -1
	for i, member := range target.Elements() {
		indexes[member.String()] = i
	}
	for _, member := range node.Get("enum").Elements() {
		if i, has := indexes[member.String()]; has {
			follows = i
		} else if target != nil {
			missing = append(missing, addition{subject: owner + "=" + schema.Label(member), owner: owner, member: member, follows: follows})
		}
	}
	return missing
}

// maxInlined bounds the references in one schema, and so ends a recursive one.
const maxInlined = 100

// inlined returns a copy of a schema with its references replaced by their targets. A description that is not known is left out.
func inlined(root, node *jsontree.Node, left *int) *jsontree.Node {
	copied := &jsontree.Node{Kind: node.Kind, Text: node.Text, At: node.At, Unknown: node.Unknown, Conditional: node.Conditional}
	if ref := node.Get("$ref"); ref.Is(jsontree.String) {
		target := schema.Resolve(root, ref.Text)
		if *left--; target == nil || *left < 0 {
			return jsontree.NewUnknown(node.At, "it refers to itself")
		}
		copied = inlined(root, target, left)
	}
	for _, item := range node.Items {
		copied.Items = append(copied.Items, inlined(root, item, left))
	}
	for _, member := range node.Members {
		isDropped := member.Key == "$ref" && member.Value.Is(jsontree.String) || member.Key == "description" && member.Value.Is(jsontree.UnknownKind)
		if !isDropped {
			copied.Set(member.Key, inlined(root, member.Value, left))
		}
	}
	return copied
}

func isCertain(node *jsontree.Node) bool {
	return node.Unknown == nil && !node.Conditional && !slices.ContainsFunc(node.Items, func(item *jsontree.Node) bool { return !isCertain(item) }) &&
		!slices.ContainsFunc(node.Members, func(member jsontree.Member) bool { return !isCertain(member.Value) })
}

// propose returns the ways of making an addition, best first.
func (a addition) propose(side *imitate.Index, against schemaIndex) ([]imitate.Proposal, error) {
	switch {
	case a.member != nil && isCertain(a.member):
		return side.AddEntry(against.with(a.owner, "enum").Get("enum"), a.member, a.follows)
	case a.member == nil && isCertain(a.property.Schema):
		return side.AddProperty(against.with(a.owner, "properties"), *a.property, a.follows)
	}
	return nil, errors.New("the reference has it only on a condition, or in a form that cannot be written out")
}

// additionKey returns where additionsOf lists what a finding asks for, or "" if it asks for no addition.
func additionKey(finding rules.Finding) string {
	switch finding.Rule {
	case "parity/action-missing", "parity/property-missing":
		return finding.Subject
	case "parity/enum-mismatch":
		return finding.Subject + "="
	}
	return ""
}

// MarkFixable marks the findings of a pair that an addition to the other side may mend. It makes no edit.
func MarkFixable(findings []rules.Finding, reference, against *extract.Surface) {
	if against.IsSnapshot {
		return
	}
	var additions map[string][]addition
	for i, finding := range findings {
		if finding.Rule == "parity/enum-mismatch" && additions == nil {
			additions = additionsOf(reference, indexSchemas(against))
		}
		key := additionKey(finding)
		findings[i].Fixable = key != "" && finding.Severity != rules.Note && (key == finding.Subject || additions[key] != nil)
	}
}
