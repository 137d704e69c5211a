package rules

var contractRecords = []Record{
	{
		ID:       AnyContract,
		Severity: Error,
		Summary:  "The source breaks one of the config's contracts.",
		Help: "A contract is a rule of the project's own, such as a line ceiling or a forbidden call, and the finding " +
			"gives its reason. Change the source. To excuse one place, write the comment `audit-ignore RULE: reason` " +
			"on its line or the line before.",
		Example: "contracts:\n  - {id: no-sleep, files: [\"plugin/**/*.cpp\"], forbid: [\"FPlatformProcess::Sleep\"]}",
	},
	{
		ID:       "comment/invalid-ignore",
		Severity: Error,
		Summary:  "An `audit-ignore` comment lacks its rule or its reason.",
		Help:     "Such a comment hides nothing. Write `audit-ignore RULE: reason`, so that the next reader can tell whether the reason still holds.",
		Example:  "// audit-ignore contract/no-sleep\nFPlatformProcess::Sleep(0.1f);",
	},
	{
		ID:       "comment/unused-ignore",
		Severity: Warning,
		Summary:  "An `audit-ignore` comment matches no finding.",
		Help: "What the comment excused is gone or has moved, or its rule has a typo. It counts for its own line and the " +
			"next. Remove or correct it. A comment is judged only when the check that owns its rule has run in full.",
		Example: "// audit-ignore contract/no-sleep: The device needs time to wake.\nWaitForDevice();",
	},
}
