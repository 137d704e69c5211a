package rules

var discoveryRecords = []Record{
	{
		ID:       "extract/guessed",
		Severity: Note,
		Summary:  "Tools were recognised by their shape, not traced to a server.",
		Help: "audit follows a server's start-up to its tool list. Here that way could not be followed, so it took the " +
			"objects that have a name and a schema for the tools. The server may leave some of them out, or have others. " +
			"To be sure, name the value that holds the tools with `export`, or pin the server's tool list as a JSON surface.",
		Example: "import { serve } from 'some-framework';\nserve([{ name: 'mute', inputSchema: { type: 'object' } }]);",
	},
}
