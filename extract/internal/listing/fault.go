package listing

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// BrokenTool stands for a schema that the server certainly does not send as one. The message says why, and what to do.
func BrokenTool(at source.Span, message string) *value.Unknown {
	return &value.Unknown{At: at, Reason: message, Rule: "extract/broken-tool"}
}

// StartUpFails is the gap of a list that is certainly never served. The message says why, and what to do.
func StartUpFails(at source.Span, message string) *value.Unknown {
	return &value.Unknown{At: at, Reason: message, Rule: "extract/start-up-fails"}
}
