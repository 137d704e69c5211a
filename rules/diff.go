package rules

var diffRecords = []Record{
	{
		ID:       "diff/tool-removed",
		Severity: Error,
		Summary:  "A tool is gone.",
		Help:     "Calls of it now fail. Keep the old name as an alias, or accept the break under `ignore`.",
		Example:  "before: mixer, transport\nnow:    mixer",
	},
	{
		ID:       "diff/action-removed",
		Severity: Error,
		Summary:  "An action is gone.",
		Help:     "Calls with it now fail. Keep it in the enum, or accept the break under `ignore`.",
		Example:  "before: enum: ['mute', 'solo']\nnow:    enum: ['solo']",
	},
	{
		ID:       "diff/property-removed",
		Severity: Error,
		Summary:  "An input property is gone.",
		Help:     "Callers that send it are refused, or silently ignored. Keep it, or accept the break under `ignore`.",
		Example:  "before: properties: { track, fade }\nnow:    properties: { track }",
	},
	{
		ID:       "diff/required-added",
		Severity: Error,
		Summary:  "A property is required that callers did not have to send.",
		Help:     "Calls without it now fail. Make it optional, with a default.",
		Example:  "before: required: ['track']\nnow:    required: ['track', 'fade']",
	},
	{
		ID:       "diff/type-narrowed",
		Severity: Error,
		Summary:  "A property no longer accepts a type that it did.",
		Help:     "Keep the old type beside the new one.",
		Example:  "before: gain: { type: 'number' }\nnow:    gain: { type: 'integer' }",
	},
	{
		ID:       "diff/enum-narrowed",
		Severity: Error,
		Summary:  "An enum lost a member, or a free value gained an enum.",
		Help:     "Calls with other values now fail. Keep the old values.",
		Example:  "before: curve: { type: 'string' }\nnow:    curve: { type: 'string', enum: ['linear'] }",
	},
	{
		ID:       "diff/constraint-tightened",
		Severity: Error,
		Summary:  "A bound, pattern, format or `additionalProperties` now refuses more.",
		Help:     "Calls that were valid may now fail. Keep the old limit, or accept the break under `ignore`.",
		Example:  "before: gain: { maximum: 12 }\nnow:    gain: { maximum: 6 }",
	},
	{
		ID:       "diff/output-weakened",
		Severity: Error,
		Summary:  "An output schema promises less.",
		Help: "Callers that rely on the old promise may break: the schema or a property is gone, a property became " +
			"optional, or it may now hold further types or values.",
		Example: "before: outputSchema: { required: ['gain'] }\nnow:    outputSchema: { required: [] }",
	},
	{
		ID:       "diff/unclassified",
		Severity: Warning,
		Summary:  "Something changed, and audit cannot tell whether it breaks callers.",
		Help:     "Judge it yourself. Typical cases are another pattern or default, and a thing that is now served only on some condition.",
		Example:  "before: name: { pattern: '^[a-z]+$' }\nnow:    name: { pattern: '^\\\\w{3,}$' }",
	},
	{
		ID:       "diff/added",
		Severity: Note,
		Summary:  "There is a new tool, action, optional property or promise about the output.",
		Help:     "Existing callers are not affected.",
		Example:  "before: enum: ['solo']\nnow:    enum: ['mute', 'solo']",
	},
	{
		ID:       "diff/widened",
		Severity: Note,
		Summary:  "An input accepts more than it did.",
		Help:     "Existing callers are not affected.",
		Example:  "before: gain: { maximum: 6 }\nnow:    gain: { maximum: 12 }",
	},
	{
		ID:       "diff/description-changed",
		Severity: Note,
		Summary:  "A description changed.",
		Help:     "No call breaks, but models choose tools and arguments by these words.",
		Example:  "before: description: 'Gain.'\nnow:    description: 'Gain in dB.'",
	},
}
