package fix

import (
	"audit/cmd/internal/fix/imitate"
	"audit/extract"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/schema"
)

// A fact is one thing that a tool's definition says: that it has a part, or what a keyword of that part is.
type fact struct{ subject, keyword, value string }

// factsOf returns all that a surface says, by tool.
func factsOf(surface *extract.Surface) (all map[string]map[fact]bool, err error) {
	all = map[string]map[fact]bool{}
	for _, tool := range surface.Tools {
		facts := map[fact]bool{{subject: tool.Name, value: conditionOf(tool.Conditional)}: true}
		for _, member := range tool.Definition.Members {
			if member.Key != "inputSchema" && member.Key != "outputSchema" {
				facts[fact{tool.Name, "tool " + member.Key, member.Value.String()}] = true
			}
		}
		eachRoot(tool, func(root *jsontree.Node, subject string) {
			if !imitate.Walk(root, subject, func(node *jsontree.Node, subject string) { addFacts(facts, node, subject) }) {
				err = fault.At(tool.At, "the references of tool %q expand too far for an edit to be proved; make the edits by hand", tool.Name)
			}
		})
		all[tool.Name] = facts
	}
	return all, err
}

func conditionOf(isConditional bool) string {
	if isConditional {
		return "conditional"
	}
	return ""
}

func addFacts(facts map[fact]bool, node *jsontree.Node, subject string) {
	facts[fact{subject: subject, value: conditionOf(node.Conditional)}] = true
	for _, keyword := range node.Members {
		switch keyword.Key {
		case "enum":
			for _, member := range keyword.Value.Items {
				facts[fact{subject: subject + "=" + schema.Label(member), value: conditionOf(member.Conditional)}] = true
			}
		case "required":
			for _, name := range keyword.Value.Items {
				facts[fact{subject + "." + name.Text, "required", conditionOf(name.Conditional)}] = true
			}
		case "properties", "items", "anyOf", "oneOf", "allOf", "$defs", "definitions":
			// The walk goes into these.
		default:
			facts[fact{subject, keyword.Key, keyword.Value.String()}] = true
		}
	}
}
