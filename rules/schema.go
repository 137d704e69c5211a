package rules

var schemaRecords = []Record{
	{
		ID:       "schema/not-an-object",
		Severity: Error,
		Summary:  "A tool's input schema is missing, or is not an object schema.",
		Help:     "The protocol wants every tool to have an `inputSchema` with `\"type\": \"object\"`. For no parameters, that is the whole schema.",
		Example:  "inputSchema: { type: 'string' }",
	},
	{
		ID:       "schema/invalid-name",
		Severity: Error,
		Summary:  "A tool's name breaks the protocol's rules.",
		Help:     "A name has 1 to 128 characters, from ASCII letters, digits, `_`, `-` and `.`.",
		Example:  "name: 'mute track'",
	},
	{
		ID:       "schema/invalid-keyword",
		Severity: Error,
		Summary:  "A keyword has a value that JSON Schema does not allow.",
		Help:     "The protocol wants valid JSON Schema, and validators refuse this one. The finding says what the keyword takes.",
		Example:  "gain: { type: 'float', required: true }",
	},
	{
		ID:       "schema/array-without-items",
		Severity: Warning,
		Summary:  "An array has no `items`.",
		Help:     "The protocol allows it, but VS Code Copilot, OpenAI and Gemini refuse it, which can disable the whole server. Declare the items.",
		Example:  "tracks: { type: 'array' }",
	},
	{
		ID:       "schema/root-combinator",
		Severity: Warning,
		Summary:  "An input schema has `oneOf`, `anyOf` or `allOf` at its root.",
		Help: "The protocol allows it, but the Anthropic API and OpenAI refuse it, which can disable the whole server. " +
			"Declare all the properties in one object, and check their combinations in the handler.",
		Example: "inputSchema: { type: 'object', oneOf: [...] }",
	},
	{
		ID:       "schema/required-undeclared",
		Severity: Warning,
		Summary:  "`required` names a property that is not declared.",
		Help:     "The protocol allows it, but Gemini refuses it, which can disable the whole server. Declare the property, or drop the name.",
		Example:  "properties: { track }, required: ['trak']",
	},
	{
		ID:       "schema/unportable-name",
		Severity: Warning,
		Summary:  "A tool's name has a dot, or more than 64 characters.",
		Help:     "The protocol allows both, but Claude Desktop refuses them, and OpenAI refuses the dot. Use a short name with `_` or `-`.",
		Example:  "name: 'mixer.mute'",
	},
	{
		ID:       "schema/unportable-key",
		Severity: Warning,
		Summary:  "A property's name is over 64 characters, or goes beyond letters, digits and `_.-`.",
		Help:     "The protocol allows it, but the Anthropic API refuses it, which can disable the whole server. Rename the property.",
		Example:  "properties: { 'tracks[]': ... }",
	},
	{
		ID:       "schema/default-rejected",
		Severity: Warning,
		Summary:  "A schema rejects its own default.",
		Help:     "A client that fills in the default sends an invalid call. Correct the default or the schema.",
		Example:  "gain: { type: 'number', default: '0' }",
	},
	{
		ID:       "schema/enum-member-rejected",
		Severity: Warning,
		Summary:  "A schema rejects a member of its own enum.",
		Help:     "The member is offered, and can never be sent. Correct it, or the schema's type and bounds.",
		Example:  "rate: { type: 'string', enum: [44100, 48000] }",
	},
}
