package rules

var discoveryRecords = []Record{
	{
		ID:       "extract/guessed",
		Severity: Error,
		Summary:  "Tools were recognised by their shape, not traced to a server.",
		Help: "audit follows a server's start-up to its tool list. Here it lost track, and listed the objects that have " +
			"a name and a schema instead. The server may leave some of them out, change them, or have others, so the list " +
			"was not checked. Name the value that holds the tools with `export`, or pin the server's tool list as a JSON surface.",
		Example: "import { serve } from 'some-framework';\nserve([{ name: 'mute', inputSchema: { type: 'object' } }]);",
	},
	{
		ID:       "extract/broken-tool",
		Severity: Error,
		Summary:  "The server sends a tool without a usable schema.",
		Help: "A hand-written tools/list handler sends its tools as they are. A zod schema is not converted there, and " +
			"`parameters` is not renamed, so clients refuse the tool or the whole list. Send JSON Schema under `inputSchema`. " +
			"Likewise `server.tool` takes a raw shape, and loses or refuses a `z.object`: pass its `.shape`, or use `registerTool`.",
		Example: "server.setRequestHandler(ListToolsRequestSchema, () => ({\n  tools: [{ name: 'mute', inputSchema: z.object({}) }],\n}));",
	},
	{
		ID:       "extract/start-up-fails",
		Severity: Error,
		Summary:  "The server certainly never lists its tools.",
		Help: "Start-up throws or exits here, never connects the server, or connects it without tools. That is so in any environment, " +
			"or in the one that the surface's `assume` states. Correct the code, or add the variable or argument that it needs to `assume`.",
		Example: "await server.connect(transport);\nserver.tool('mute', mute); // the first tool must come before connect",
	},
	{
		ID:       "extract/unread-package",
		Severity: Warning,
		Summary:  "A package uses an MCP library, and its tools were not read.",
		Help: "Without a config, audit searches the repository for servers. It found some, but this package is part of none " +
			"of them, so nothing in it was checked. If it is a server, give it an entry under `surfaces`. The finding is a " +
			"note when the package shows no sign of serving tools, as a client does.",
		Example: "{\"dependencies\": {\"@modelcontextprotocol/sdk\": \"^1.26.0\"}}",
	},
}

// IsUnchecked reports whether a rule marks a part that was not checked, so that accepting its findings blinds a check.
func IsUnchecked(rule string) bool { return rule == "extract/unresolved" || rule == "extract/guessed" }
