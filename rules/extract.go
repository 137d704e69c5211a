package rules

var extractRecords = []Record{
	{
		ID:       "extract/unresolved",
		Severity: Error,
		Summary:  "Something that matters could not be evaluated.",
		Help: "audit reads source without running it. This expression reaches a tool's name or schema, or a test case's " +
			"tool, action or argument keys, and its value is not known, so that part was not checked. Write the value " +
			"in the repository's own source, or pin the server's tool list as a JSON surface.",
		Example: "import { modes } from 'some-package';\nconst action = { type: 'string', enum: modes };",
	},
	{
		ID:       "extract/duplicate",
		Severity: Error,
		Summary:  "A tool, key or enum member is declared twice.",
		Help: "Of two tools with one name a client sees only one: that is an error. A repeated enum member, or a key " +
			"that replaces an earlier one, is a warning. Unreal compares JSON keys without case, so there a key also " +
			"replaces one that differs only in case. Remove or rename one of the two.",
		Example: "Schema.String(TEXT(\"trackName\")).String(TEXT(\"trackname\"));",
	},
}
