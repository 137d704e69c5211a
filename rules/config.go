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
}
