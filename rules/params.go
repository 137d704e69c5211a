package rules

var paramsRecords = []Record{
	{
		ID:       "params/action-untested",
		Severity: Error,
		Summary:  "No case calls a declared action.",
		Help:     "Add a case with this action to the suite that the finding names. In live mode the case must also have passed in the newest run.",
		Example:  "enum: ['mute', 'solo']\ncases: [{ toolName: 'mixer', arguments: { action: 'solo' } }]",
	},
	{
		ID:       "params/action-undeclared",
		Severity: Error,
		Summary:  "A case calls an action that the tool does not declare.",
		Help:     "Clients cannot know of this action. Add it to the tool's enum, or correct the case.",
		Example:  "enum: ['solo']\ncases: [{ toolName: 'mixer', arguments: { action: 'soloo' } }]",
	},
	{
		ID:       "params/tool-unknown",
		Severity: Error,
		Summary:  "A case names no known tool.",
		Help:     "The case covers nothing. Correct its `toolName`, or remove it.",
		Example:  "cases: [{ toolName: 'mixxer', arguments: { action: 'solo' } }]",
	},
	{
		ID:       "params/tool-untested",
		Severity: Error,
		Summary:  "A tool without actions has no case.",
		Help:     "Add a case that calls the tool.",
		Example:  "tools: mixer, ping\ncases: [{ toolName: 'mixer', ... }]",
	},
	{
		ID:       "params/parameter-undeclared",
		Severity: Warning,
		Summary:  "A case sends a parameter that the tool does not declare.",
		Help:     "Declare the parameter in the tool's schema, or correct the case. With `--strict` this is an error.",
		Example:  "properties: { action, track }\narguments: { action: 'mute', trak: 'drums' }",
	},
	{
		ID:       "params/optional-untested",
		Severity: Warning,
		Summary:  "No case sends an optional parameter.",
		Help: "Send it in a case of this tool, or remove it from the schema. In live mode only a successful response " +
			"proves a parameter. With `--optional-strict` this is an error.",
		Example: "properties: { action, track, fade }\narguments: { action: 'mute', track: 'drums' }",
	},
	{
		ID:       "params/nested-untested",
		Severity: Warning,
		Summary:  "No case sends a nested property.",
		Help:     "Reported with `--deep`, for the topmost such property. Send it in a case, or remove it from the schema.",
		Example:  "band: { properties: { hz, q } }\narguments: { band: { hz: 440 } }",
	},
	{
		ID:       "params/value-untested",
		Severity: Warning,
		Summary:  "No case uses a member of an enum.",
		Help:     "Reported with `--deep`, for a parameter that some case sends. Use the member in a case, or remove it from the enum.",
		Example:  "curve: { enum: ['linear', 'log'] }\narguments: { curve: 'linear' }",
	},
	{
		ID:       "params/conditional-case",
		Severity: Note,
		Summary:  "A suite has cases or arguments that depend on a condition.",
		Help: "Static mode counts them as coverage, although a run may leave them out. Raise this rule's severity to " +
			"forbid such cases, or use `--live`, which counts only what ran.",
		Example: "if (process.env.SLOW) cases.push({ toolName: 'mixer', ... });",
	},
	{
		ID:       "params/report-missing",
		Severity: Error,
		Summary:  "A suite has no run report.",
		Help:     "Live mode takes run reports as its evidence. Run the suite, with `audit run` or the project's own runner.",
		Example:  "tests/reports holds no mixer-test-results-*.json",
	},
	{
		ID:       "params/report-stale",
		Severity: Warning,
		Summary:  "A suite has cases that its newest run report lacks.",
		Help:     "The suite changed after it last ran, and those cases prove nothing yet. Run it again.",
		Example:  "the suite has 12 cases, and its newest report has 11 of them",
	},
	{
		ID:       "params/case-failed",
		Severity: Error,
		Summary:  "A case did not pass in the newest run.",
		Help: "A result counts only when its status is `passed` and it records the response's outcome, in " +
			"`responseSuccess` or `responseIsError`. Mend the case or the server, and run the suite again.",
		Example: `{"scenario": "mute a track", "status": "failed"}`,
	},
	{
		ID:       "params/fake-success",
		Severity: Error,
		Summary:  "A response reports success, and says that it did nothing.",
		Help: "Implement the action, or make it fail. If the word is innocent here, set the list of such words under " +
			"`params.fake-success`.",
		Example: `{"status": "passed", "responseSuccess": true, "responseMessage": "Not implemented yet"}`,
	},
}
