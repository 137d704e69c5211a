package rules

var driftRecords = []Record{
	{
		ID:       "drift/probe-failed",
		Severity: Error,
		Summary:  "A probe did not succeed, or did not fail in the stated way.",
		Help: "The tool is gone, refused the call, or did not answer in time; or the probe has `fails`, and the call " +
			"succeeded or failed with another message. Fix the server, or bring the probe up to date.",
		Example: "probes:\n  - {tool: get_track, arguments: {id: -1}, fails: not found}",
	},
	{
		ID:       "drift/output-mismatch",
		Severity: Error,
		Summary:  "A probe's answer breaks the tool's output schema.",
		Help: "The answer's structured content is checked against the output schema that the server declares, and " +
			"against the reference's, also in an error result. Clients that validate answers will refuse it. Fix the answer or the schema.",
		Example: "outputSchema: gain: { type: 'number' }\nanswer: {\"gain\": \"-3 dB\"}",
	},
	{
		ID:       "drift/shape-mismatch",
		Severity: Error,
		Summary:  "A probe's answer lacks a key of its pinned shape, or has another type there.",
		Help: "Code that reads this answer may break. If the change is wanted, edit `shape`, or write the " +
			"`shape-file` again with `audit drift --pin`. A key that ends in ? may be absent.",
		Example: "shape: {gain: number}\nanswer: {\"level\": -3}",
	},
	{
		ID:       "drift/shape-extra",
		Severity: Error,
		Summary:  "A probe's answer has a key that its pinned shape lacks.",
		Help:     "Add the key to the shape, or accept all additions with --ignore-extra.",
		Example:  "shape: {gain: number}\nanswer: {\"gain\": -3, \"pan\": 0}",
	},
	{
		ID:       "drift/probe-unchecked",
		Severity: Warning,
		Summary:  "A probe's answer was not checked, or only in part.",
		Help: "The tool has no output schema that can be used, and the probe has no shape, so a changed answer would " +
			"pass. Give the probe a `shape` or a `shape-file`. An output schema that cannot be applied at all is an error.",
		Example: "probes:\n  - {tool: status}",
	},
	{
		ID:       "drift/unprobed",
		Severity: Note,
		Summary:  "These tools have no probe.",
		Help:     "Drift calls only what `probes` lists, so it cannot see a change in these tools' answers. Add a probe for each that only reads.",
		Example:  "tools: status, get_track\nprobes:\n  - {tool: status, shape: {gain: number}}",
	},
	{
		ID:       "drift/stray-output",
		Severity: Warning,
		Summary:  "A server on stdio wrote something other than the protocol to stdout.",
		Help:     "The protocol forbids that, and clients show an error or disconnect. Write logs to stderr.",
		Example:  "console.log('mixer is ready');",
	},
}
