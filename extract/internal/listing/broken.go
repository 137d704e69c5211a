package listing

import (
	"fmt"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/rules"
)

// BrokenTool stands for a schema that the server certainly does not send as one. The message says why, and what to do.
func BrokenTool(at source.Span, message string) *value.Unknown {
	return &value.Unknown{At: at, Reason: message, Rule: "extract/broken-tool"}
}

// StartUpFails is the unknown of a list that is certainly never served. The message says why, and what to do.
func StartUpFails(at source.Span, message string) *value.Unknown {
	return &value.Unknown{At: at, Reason: message, Rule: "extract/start-up-fails"}
}

// The members of a definition that MarkSchemaNotListed sets. No snapshot has them, as they are not the protocol's.
const (
	droppedInput  = "audit/droppedInput"
	droppedOutput = "audit/droppedOutput"
)

// MarkSchemaNotListed records on a tool that the schema its author wrote never reaches
// the client. The complaint follows the tool's name, and says why and what to do.
func MarkSchemaNotListed(tool *jsontree.Node, output bool, at source.Span, complaint string) {
	key := droppedInput
	if output {
		key = droppedOutput
	}
	tool.Set(key, jsontree.NewString(complaint, at))
}

// SchemasNotListed returns the findings of MarkSchemaNotListed on a tool.
func SchemasNotListed(tool *jsontree.Node) (findings []rules.Finding) {
	name := tool.Get("name")
	for _, mark := range [][2]string{{droppedInput, name.Text}, {droppedOutput, schema.OutputSubject(name.Text)}} {
		if complaint := tool.Get(mark[0]); complaint.Is(jsontree.String) {
			finding := rules.New("schema/not-listed", mark[1], complaint.At.Or(name.At).Position(), fmt.Sprintf("tool %q %s", name.Text, complaint.Text))
			finding.Tool = name.Text
			findings = append(findings, finding)
		}
	}
	return findings
}
