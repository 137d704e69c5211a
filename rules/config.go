package rules

var configRecords = []Record{
	{
		ID:       "config/unused-ignore",
		Severity: Warning,
		Summary:  "An `ignore` entry matches no finding.",
		Help: "What the entry excused is gone, or the entry has a typo. Left in place, it would hide the next such " +
			"finding. Remove or correct it. An entry is judged only when every check that could need it has run in full.",
		Example: "ignore:\n  - {rule: parity/action-missing, subject: mixer.action=muet, reason: Not ported yet.}",
	},
	{
		ID:       "config/nothing-checked",
		Severity: Error,
		Summary:  "A check was asked for tools that are not there.",
		Help: "The Go API reports this in place of an empty pass: for a name in `Options.Tools` that no surface has, " +
			"or a surface without tools. The commands stop with exit code 2 instead.",
		Example: "parity.Lint(surface, parity.Options{Tools: []string{\"mixxer\"}})",
	},
	{
		ID:       "config/stale-baseline",
		Severity: Error,
		Summary:  "A baseline entry accepts a finding that is gone.",
		Help: "Left in place, the entry would hide the same finding if it came back. Run `audit baseline --prune`. " +
			"This is reported only with --fail-on-stale, and only where the run could look for the finding.",
		Example: "audit check --fail-on-stale",
	},
}
