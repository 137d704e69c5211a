package rules

var parityRecords = []Record{
	{
		ID:       "parity/tool-missing",
		Severity: Error,
		Summary:  "The reference has a tool that the other side lacks.",
		Help: "A client that was written against the reference cannot call this tool on the other side. Add it there, " +
			"or remove it from the reference. A tool that is only served on some condition is a note.",
		Example: "server: mixer, transport\nnative: mixer",
	},
	{
		ID:       "parity/tool-extra",
		Severity: Error,
		Summary:  "The other side has a tool that the reference lacks.",
		Help: "Add the tool to the reference, or remove it from the other side. A tool that is only served on some " +
			"condition is a note.",
		Example: "server: mixer\nnative: mixer, transport",
	},
	{
		ID:       "parity/tool-undefined",
		Severity: Error,
		Summary:  "The registry lists a name that no class defines.",
		Help:     "The name is never served. Define and register a tool class with this name, or drop it from the list.",
		Example:  "ServedTools = { TEXT(\"mixer\"), TEXT(\"mixxer\") };",
	},
	{
		ID:       "parity/tool-unregistered",
		Severity: Note,
		Summary:  "A tool is defined, but not served.",
		Help: "Its class is not passed to the surface's `register` macro or function, nothing calls the code that registers it, " +
			"or the `registry` list lacks its name. So it is left out of the surface. Register and list it, or delete it.",
		Example: "class FMixerTool : public FTool { ... };\n// REGISTER_TOOL(FMixerTool);",
	},
	{
		ID:       "parity/action-missing",
		Severity: Error,
		Summary:  "The reference has an action that the other side lacks.",
		Help:     "Clients of the other side are never offered this action. Add it to that side's enum, or remove it from the reference.",
		Example:  "server: enum: ['mute', 'solo']\nnative: { TEXT(\"solo\") }",
	},
	{
		ID:       "parity/action-extra",
		Severity: Error,
		Summary:  "The other side has an action that the reference lacks.",
		Help:     "Add the action to the reference's enum, or remove it from the other side.",
		Example:  "server: enum: ['solo']\nnative: { TEXT(\"mute\"), TEXT(\"solo\") }",
	},
	{
		ID:       "parity/property-missing",
		Severity: Error,
		Summary:  "The reference has a property that the other side lacks.",
		Help: "Declare the property on the other side, or remove it from the reference. Only the topmost missing " +
			"property is reported, not what lies below it. Names are compared with case.",
		Example: "server: properties: { track: ..., gain: ... }\nnative: .String(TEXT(\"track\"))",
	},
	{
		ID:       "parity/property-extra",
		Severity: Error,
		Summary:  "The other side has a property that the reference lacks.",
		Help:     "Declare the property in the reference, or remove it from the other side.",
		Example:  "server: properties: { track: ... }\nnative: .String(TEXT(\"track\")).Number(TEXT(\"gain\"))",
	},
	{
		ID:       "parity/type-mismatch",
		Severity: Error,
		Summary:  "The two sides accept different types for a property.",
		Help: "Give both sides the same set of types. A union has the types of its branches, no type means any, and " +
			"an array without `items` has items of any type. The comparison goes on into the types that both share, unless one side takes any value.",
		Example: "server: gain: { type: 'number' }\nnative: .String(TEXT(\"gain\"))",
	},
	{
		ID:       "parity/enum-mismatch",
		Severity: Error,
		Summary:  "An enum differs between the two sides, or only one side has it.",
		Help:     "Give both sides the same members. Their order does not matter.",
		Example:  "server: curve: { enum: ['linear', 'log'] }\nnative: { TEXT(\"linear\") }",
	},
	{
		ID:       "parity/required-mismatch",
		Severity: Error,
		Summary:  "Both sides have a property, and only one requires it.",
		Help:     "A call that one side accepts is refused by the other. Require the property on both sides or on neither.",
		Example:  "server: required: ['action', 'track']\nnative: .Required({ TEXT(\"action\") })",
	},
	{
		ID:       "parity/constraint-mismatch",
		Severity: Warning,
		Summary:  "A bound, pattern, format, default or additionalProperties differs.",
		Help:     "Give the keyword the same value on both sides. The rule also reports schemas that audit can show neither to agree nor to differ.",
		Example:  "server: gain: { type: 'number', maximum: 12 }\nnative: .Number(TEXT(\"gain\"))",
	},
	{
		ID:       "parity/values-mismatch",
		Severity: Error,
		Summary:  "One side accepts a value that the other refuses, through a union, a reference or several keywords together.",
		Help:     "The finding shows such arguments. Write the two schemas so that both accept them, or neither.",
		Example:  "server: anyOf: [{ const: -1 }, { minimum: 1 }]\nnative: anyOf: [{ const: 0 }, { minimum: 1 }]",
	},
	{
		ID:       "parity/conditional-mismatch",
		Severity: Warning,
		Summary:  "One side always has a tool, action or property that the other has only on some condition.",
		Help: "The sides agree only while the condition holds. Use it on both or on neither, or settle it under `assume`. " +
			"Against a snapshot, which shows one run, this is a note.",
		Example: "server: if (process.env.BETA) server.tool('mixer', ...)\nnative: REGISTER_TOOL(FMixerTool);",
	},
	{
		ID:       "parity/description-mismatch",
		Severity: Off,
		Summary:  "The two sides describe a tool or property in different words.",
		Help:     "Models choose tools by their descriptions. Turn the rule on under `severity` to keep the words equal.",
		Example:  "server: description: 'Gain in dB.'\nnative: TEXT(\"Linear gain.\")",
	},
}
