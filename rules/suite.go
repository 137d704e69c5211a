package rules

var suiteRecords = []Record{
	{
		ID:       "suite/no-runner-call",
		Severity: Warning,
		Summary:  "A file among the suites never calls the runner.",
		Help:     "Its cases, if it has any, do not count. End it with a call of the runner, or list it under `params.exclude`.",
		Example:  "const cases = [...];\n// runToolTests('mixer', cases);",
	},
	{
		ID:       "suite/required-missing",
		Severity: Warning,
		Summary:  "A case expects success, but omits a required argument.",
		Help:     "Either the case is wrong, or the schema requires more than the server does.",
		Example:  "required: ['action', 'track']\n{ arguments: { action: 'mute' }, expected: 'success' }",
	},
	{
		ID:       "suite/value-rejected",
		Severity: Warning,
		Summary:  "A case expects success, but sends a value that the schema rejects.",
		Help:     "A client that validates could not send this call. Correct the value, or widen the schema.",
		Example:  "gain: { type: 'number' }\n{ arguments: { gain: 'loud' }, expected: 'success' }",
	},
	{
		ID:       "suite/success-and-error",
		Severity: Warning,
		Summary:  "An expectation names both success and error.",
		Help:     "Such a case cannot fail. Keep one intent, and name the failures that are acceptable, as in `success|already exists`.",
		Example:  "expected: 'success|error'",
	},
	{
		ID:       "suite/timeout-not-first",
		Severity: Warning,
		Summary:  "An expectation accepts a timeout that is not its intent.",
		Help:     "A hung server would pass. Remove the token, or put it first if a timeout is what the case is after.",
		Example:  "expected: 'success|timeout'",
	},
	{
		ID:       "suite/unknown-intent",
		Severity: Warning,
		Summary:  "An expectation does not start with success, error or timeout.",
		Help:     "The first token says what the case is after. Put it before the alternatives, as in `error|not found`.",
		Example:  "expected: 'not found'",
	},
	{
		ID:       "suite/expected-missing",
		Severity: Warning,
		Summary:  "A case has no expectation.",
		Help:     "Say what should come of the call, as in `expected: 'success'`.",
		Example:  "{ scenario: 'mute', toolName: 'mixer', arguments: { action: 'mute' } }",
	},
	{
		ID:       "suite/assertion-operator",
		Severity: Warning,
		Summary:  "An assertion has no operator, or an unknown one.",
		Help: "Such an assertion fails when it runs. The operators are `equals`, `includes`, `notIncludes`, `approximately`, " +
			"`length`, `minLength`, `gte`, `exists` and `includesObject`.",
		Example: "assertions: [{ path: 'structuredContent.gain', equal: 3 }]",
	},
	{
		ID:       "suite/negative-tolerance",
		Severity: Warning,
		Summary:  "An assertion has a negative tolerance.",
		Help:     "No value lies within it. Use 0 or more.",
		Example:  "assertions: [{ path: 'structuredContent.gain', approximately: 3, tolerance: -0.1 }]",
	},
	{
		ID:       "suite/capture-undefined",
		Severity: Warning,
		Summary:  "A case uses a captured value before any case captures it.",
		Help:     "The case fails when it runs. Capture the key in an earlier case of the same suite, or correct it.",
		Example:  "arguments: { track: '${captured:trackId}' }",
	},
	{
		ID:       "suite/capture-unused",
		Severity: Warning,
		Summary:  "A captured value is never used.",
		Help:     "Use it in a later case as `${captured:key}`, or remove the capture.",
		Example:  "captureResult: { key: 'trackId', fromField: 'id' }",
	},
	{
		ID:       "suite/unknown-key",
		Severity: Warning,
		Summary:  "A case has a key that the runner does not read.",
		Help:     "What it was meant to check is not checked. Correct or remove the key.",
		Example:  "{ toolName: 'mixer', assertion: [...] }",
	},
}
