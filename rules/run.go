package rules

var runRecords = []Record{
	{
		ID:       "run/case-failed",
		Severity: Error,
		Summary:  "A case did not get the response that it expects.",
		Help: "The response does not meet `expected`, an assertion or the tool's output schema, or is a success that says that nothing was done; " +
			"or the case could not be sent, since its tool is not listed or a value in it is unknown or was never captured. " +
			"A crash, a lost connection and a timeout that is not the intent always fail.",
		Example: "{ toolName: 'mixer', arguments: { action: 'mute', track: 99 }, expected: 'success' }",
	},
	{
		ID:       "run/incomplete",
		Severity: Error,
		Summary:  "Cases were not run.",
		Help: "The run stopped early: it was interrupted, a setup case failed, or the connection was lost. A call is " +
			"never repeated, so fix the cause and run the suite again.",
		Example: "run:\n  setup:\n    - {toolName: mixer, arguments: {action: open, file: missing.mix}}",
	},
	{
		ID:       "run/write-skipped",
		Severity: Warning,
		Summary:  "A suite asked to write a file while it was loaded, and that was not done.",
		Help:     "Suites are evaluated, never executed. If cases need the file, create it before the run, or with a setup case.",
		Example:  "fs.writeFileSync('fixtures/take.wav', data);",
	},
	{
		ID:       "run/stray-output",
		Severity: Warning,
		Summary:  "A server on stdio wrote something other than the protocol to stdout.",
		Help:     "The protocol forbids that, and clients show an error or disconnect. Write logs to stderr.",
		Example:  "console.log('mixer is ready');",
	},
	{
		ID:       "run/output-unchecked",
		Severity: Warning,
		Summary:  "A tool's answers were checked against only a part of its output schema.",
		Help:     "The schema has a pattern that Go cannot run, such as one with a lookahead. Simplify it, or check the value with an assertion.",
		Example:  "outputSchema: id: { type: 'string', pattern: '^(?!bus)' }",
	},
}
