package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/rules"
)

// inspect finds what is unknown, conditional or repeated in a tool's schemas.
func inspect(tool *Tool) *inspection {
	in := &inspection{tool: tool, reported: map[jsontree.Unknown]bool{}}
	input := tool.Definition.Get("inputSchema")
	if input == nil {
		in.unknown(tool.Name, tool.Definition.Unknown)
	}
	schema.Walk(input, tool.Name, in.visit)
	schema.Walk(tool.Definition.Get("outputSchema"), schema.OutputSubject(tool.Name), in.visit)
	return in
}

type inspection struct {
	tool     *Tool
	reported map[jsontree.Unknown]bool
	parts    []unknownPart
	findings []rules.Finding
}

func (in *inspection) unknown(subject string, unknown *jsontree.Unknown) {
	if unknown == nil {
		return
	}
	in.tool.unresolved = append(in.tool.unresolved, subject)
	// One unknown spread clouds every key before it, and is still one thing to mend.
	if !in.reported[*unknown] {
		in.reported[*unknown] = true
		in.parts = append(in.parts, unknownPart{tool: in.tool, subject: subject, unknown: unknown})
	}
}

func (in *inspection) visit(node *jsontree.Node, subject string) {
	in.unknown(subject, node.Unknown)
	in.replacedKeys(node, subject+":")
	for _, keyword := range node.Members {
		value := keyword.Value
		switch {
		case schema.IsAnnotation(keyword.Key) || keyword.Key == "default":
			// Neither changes what the tool accepts, but a part of a value is another value.
			if unknown := value.FirstUnknown(); unknown != nil {
				*value = *jsontree.NewUnknown(unknown.At, unknown.Reason)
			}
		case schema.NamesSchemas(keyword.Key), schema.HoldsSchemas(keyword.Key) && value.Is(jsontree.Array):
			in.unknown(subject, value.Unknown)
			in.replacedKeys(value, subject+".")
		case keyword.Key == "$ref" && value.Unknown == nil:
			in.unknown(subject, schema.UnknownRef(in.rootOf(subject), node))
		case !schema.HoldsSchemas(keyword.Key):
			in.unknown(subject, value.FirstUnknown())
		}
	}
	in.repeatedMembers(node.Get("enum"), subject)
	optionalParts(node, subject, func(part *jsontree.Node, subject string) {
		if part.Conditional {
			in.tool.conditionalParts = append(in.tool.conditionalParts, subject)
		}
	})
}

func (in *inspection) rootOf(subject string) *jsontree.Node {
	if schema.IsOutput(in.tool.Name, subject) {
		return in.tool.Definition.Get("outputSchema")
	}
	return in.tool.Definition.Get("inputSchema")
}

// optionalParts visits what in one schema can be conditional, each with its subject.
func optionalParts(node *jsontree.Node, subject string, visit func(part *jsontree.Node, subject string)) {
	for _, keyword := range node.Members {
		if schema.IsAnnotation(keyword.Key) {
			continue
		}
		visit(keyword.Value, subject+":"+keyword.Key)
		if keyword.Key == "properties" {
			for _, property := range keyword.Value.Members {
				visit(property.Value, subject+"."+property.Key)
			}
		}
		for _, item := range keyword.Value.Items {
			if keyword.Key == "enum" {
				visit(item, subject+"="+schema.Label(item))
			} else {
				visit(item, subject+":"+keyword.Key+"="+item.Text)
			}
		}
	}
}

func (in *inspection) replacedKeys(object *jsontree.Node, prefix string) {
	for _, earlier := range object.Replaced {
		i := slices.IndexFunc(object.Members, func(m jsontree.Member) bool { return m.Key == earlier.Key })
		if i < 0 {
			i = slices.IndexFunc(object.Members, func(m jsontree.Member) bool { return strings.EqualFold(m.Key, earlier.Key) })
		}
		if i < 0 {
			continue
		}
		later := object.Members[i]
		message := fmt.Sprintf("%q is declared twice, and this one wins; remove one", prefix+later.Key)
		if later.Key != earlier.Key {
			message = fmt.Sprintf("%q replaces %q, since these keys are compared without case; rename or remove one", prefix+later.Key, earlier.Key)
		}
		in.duplicate(prefix+earlier.Key, message, later.At.Position(), earlier.At.Position())
	}
}

func (in *inspection) repeatedMembers(enum *jsontree.Node, subject string) {
	if len(enum.Elements()) < 2 {
		return
	}
	seen := make(map[string]*jsontree.Node, len(enum.Items))
	for _, member := range enum.Items {
		if member.Conditional || member.FirstUnknown() != nil {
			continue
		}
		key := member.String()
		if first := seen[key]; first != nil {
			in.duplicate(subject+"="+schema.Label(member), fmt.Sprintf("the enum of %q lists %s twice; remove one", subject, key),
				member.At.Position(), first.At.Position())
		}
		seen[key] = cmp.Or(seen[key], member)
	}
}

func (in *inspection) duplicate(subject, message string, at, first rules.Position) {
	finding := rules.New("extract/duplicate", subject, at, message)
	finding.Tool, finding.Severity = in.tool.Name, rules.Warning
	finding.Related = []rules.Related{{Position: first, Message: "the first is here"}}
	in.findings = append(in.findings, finding)
}
