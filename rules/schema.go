package rules

const specification = github + "modelcontextprotocol/modelcontextprotocol/blob/main/"

var schemaRecords = []Record{
	{
		ID:       "schema/not-an-object",
		Severity: Error,
		Summary:  "A tool's input schema is missing, or is not an object schema.",
		Help:     "The protocol wants every tool to have an `inputSchema` with `\"type\": \"object\"`. For no parameters, give it empty `properties`.",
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
		Help:     "The protocol wants a schema that is valid in the dialect that `$schema` names, else in 2020-12. The finding says what the keyword takes.",
		Example:  "gain: { type: 'float', required: true }",
	},
	{
		ID:       "schema/invalid-definition",
		Severity: Error,
		Summary:  "A tool's title, description, annotations, execution, icons or `_meta` has a value that the protocol does not allow.",
		Help:     "A client that validates the answer refuses the whole list for it. Leave out what has no value: `null` is not allowed.",
		Example:  "annotations: { readOnlyHint: 'true' }",
		Sources:  []string{specification + "schema/2026-07-28/schema.ts"},
	},
	{
		ID:       "schema/invalid-header",
		Severity: Error,
		Summary:  "An `x-mcp-header` breaks the protocol's rules.",
		Help: "Clients on HTTP must drop the tool. The value is an HTTP header name that no other property has, case aside, " +
			"on a string, integer or boolean property that `properties` alone lead to.",
		Example: "region: { type: 'string', 'x-mcp-header': 'My Region' }",
		Sources: []string{specification + "docs/specification/2026-07-28/server/tools.mdx"},
	},
	{
		ID:       "schema/not-listed",
		Severity: Error,
		Summary:  "A tool's schema never reaches the client.",
		Help: "The TypeScript SDK 1.x lists only a plain `z.object`. For a union, an intersection, or an object inside `refine` (zod 3), `preprocess` " +
			"or `transform`, it lists no parameters and still checks calls against them. In Python, a decorator without `functools.wraps` " +
			"publishes `args` and `kwargs` in their place. The finding names the cause and the remedy.",
		Example: "inputSchema: z.discriminatedUnion('action', [Mute, Solo])",
		Sources: []string{github + "modelcontextprotocol/typescript-sdk/issues/1643", github + "xing5/mcp-google-sheets/pull/65"},
	},
	{
		ID:       "schema/unpinned-zod",
		Severity: Warning,
		Summary:  "The installer chooses between zod 3 and 4, and the tool list depends on it.",
		Help: "A lock file is not published, so users get the newest zod that package.json allows. With zod 4, zod-to-json-schema " +
			"gives an empty schema. Name one major version under `dependencies`.",
		Example: "\"dependencies\": { \"@modelcontextprotocol/sdk\": \"^1.25.0\", \"zod-to-json-schema\": \"^3.25.0\" }",
		Sources: []string{github + "modelcontextprotocol/servers/issues/4661"},
	},
	{
		ID:       "schema/over-budget",
		Severity: Error,
		Summary:  "A tool list has more tools or tokens, or a longer description, than `lint.budget` allows.",
		Help:     "Every definition takes up context in every request. `audit tools` shows the size of each tool. A baseline lets the size shrink, but not grow.",
		Example:  "lint: {budget: {tools: 30, tokens: 8000, description: 600}}",
	},
	{
		ID:       "schema/unknown-dialect",
		Severity: Warning,
		Summary:  "`$schema` names a dialect that audit does not know.",
		Help:     "audit knows drafts 4, 6, 7, 2019-09 and 2020-12, and checks any other as 2020-12. Clients need support only that one, so remove `$schema`.",
		Example:  "$schema: 'https://example.com/my-dialect'",
		Sources:  []string{specification + "docs/specification/2026-07-28/basic/index.mdx"},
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
