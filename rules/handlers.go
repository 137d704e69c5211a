package rules

var handlersRecords = []Record{
	{
		ID:       "handlers/unhandled",
		Severity: Error,
		Summary:  "A tool, action or command is declared or sent, and nothing handles it.",
		Help: "Every path ends as it does for a made-up name, so each call fails. Add a branch or register a handler, correct the name, or stop offering it. " +
			"If a far end answers the command before it reaches `entries`, list it under `local` in the config.",
		Example: "enum: ['mute', 'solo']\nswitch (action) { case 'mute': ...; default: throw new Error('unknown action'); }",
	},
	{
		ID:       "handlers/required-unsent",
		Severity: Error,
		Summary:  "A handler fails without a key that is not declared, or not sent.",
		Help: "Declare and send the key, or read the one that does arrive. This is a warning when only one branch needs " +
			"the key, or when undeclared keys pass, so that a caller who knows of it can still succeed.",
		Example: "send('mute', { track })\nif (!Params->HasField(TEXT(\"trackName\"))) return Error(...);",
	},
	{
		ID:       "handlers/parameter-rejected",
		Severity: Error,
		Summary:  "A key that is declared or sent makes the handler fail.",
		Help: "The handler has a list of allowed keys, or takes the keys as named arguments, and this one is not among them. " +
			"Accept it there, or stop sending it.",
		Example: "send('mute', { track, fade })\ndef mute(track): ...  # called as mute(**params)",
	},
	{
		ID:       "handlers/parameter-undeclared",
		Severity: Warning,
		Summary:  "A handler reads a key that is not declared, or never sent.",
		Help:     "No caller can know of this option, and where undeclared keys are stripped it cannot arrive at all. Declare and send it, or remove the read.",
		Example:  "inputSchema: { track: z.string() }\nif (args.dryRun) return preview();",
	},
	{
		ID:       "handlers/alias-undeclared",
		Severity: Note,
		Summary:  "A handler reads another spelling of a key that does arrive.",
		Help: "Callers lose nothing, since the other spelling works. Remove the read if no old client needs it. Where a key " +
			"is missing in both its snake_case and its camelCase, the second gets this note too.",
		Example: "inputSchema: { trackName: z.string() }\nconst name = args.trackName ?? args.track_name;",
	},
	{
		ID:       "handlers/parameter-unread",
		Severity: Warning,
		Summary:  "A key is declared or sent, and no handler reads it.",
		Help:     "The call succeeds and ignores what the caller asked for. Read the key, correct its spelling on one side, or remove it.",
		Example:  "send('export', { format })\nfunction exportTrack(params) { return render('wav'); }",
	},
	{
		ID:       "handlers/unreachable",
		Severity: Note,
		Summary:  "A name is handled, but never listed or sent.",
		Help:     "List or send it, or remove the handler. For a tool this is a warning. A second name of a handler that is reached is not reported.",
		Example:  "tools: mute\nswitch (name) { case 'mute': ...; case 'solo': ...; }",
	},
	{
		ID:       "handlers/open",
		Severity: Note,
		Summary:  "A payload goes to code that cannot be followed, or a command's name is not known.",
		Help: "Any key may be read there, so none of this call is reported as unread. The verdict counts such calls. " +
			"Read the keys by name, or add the code that gets the payload to `files`.",
		Example: "import { apply } from 'some-package';\nreturn apply(args);",
	},
}
