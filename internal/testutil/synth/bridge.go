package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing/fstest"
)

// A Command is one action of a bridged tool: what the server sends for it, and what the plugin reads.
type Command struct {
	Tool, Action string
	// Sent maps each parameter of the tool to its key on the bridge. Read holds the keys that the plugin reads.
	Sent []Mapping
	Read []Reading
	// IsHandled is false when the plugin has no branch for the command.
	IsHandled bool
}

// A Mapping sends a parameter under a key.
type Mapping struct{ Parameter, Key string }

// A Reading is a read of a key, in one of several idioms.
type Reading struct {
	Key        string
	IsRequired bool
	Idiom      int
}

// Commands returns the commands of a bridge whose two sides agree.
func Commands(random *rand.Rand, size Size) []Command {
	var commands []Command
	for i := range size.Tools {
		tool := fmt.Sprintf("manage_%s_%d", pick(random, words), i)
		for j, action := range names(random, "set_%s_%d", size.Actions) {
			command := Command{Tool: tool, Action: action, IsHandled: true}
			for _, name := range names(random, fmt.Sprintf("%%s%dValue%%d", j), 1+random.IntN(4)) {
				command.Sent = append(command.Sent, Mapping{name, "the_" + name})
				command.Read = append(command.Read, Reading{"the_" + name, random.IntN(3) == 0, random.IntN(len(optionalReads))})
			}
			commands = append(commands, command)
		}
	}
	return commands
}

const bridgeConfig = `version: 1
surfaces:
  server: {language: typescript, files: [src/index.ts], export: allTools}
handlers:
  - surface: server
    through: {member: handler, payload: 0}
    sends: {call: bridge.send}
    files: ["plugin/*.{h,cpp}"]
    entries: [{register: Register}]
`

var requiredReads = []string{
	`FString V%[2]d; if (!Params->TryGetStringField(TEXT("%[1]s"), V%[2]d) || V%[2]d.IsEmpty()) { return MakeError(TEXT("missing")); }`,
	`FString V%[2]d; if (auto Problem = Require(Params, TEXT("%[1]s"), V%[2]d)) return Problem;`,
	`NEED(V%[2]d, "%[1]s");`,
	`if (!Params->HasField(TEXT("%[1]s"))) return MakeError(TEXT("missing"));`,
}

var optionalReads = []string{
	`double V%[2]d = 1; Params->TryGetNumberField(TEXT("%[1]s"), V%[2]d); Apply(V%[2]d);`,
	`Apply(Optional(Params, TEXT("%[1]s")));`,
	`AsyncTask(ENamedThreads::GameThread, [Params]() { Apply(Params->GetBoolField(TEXT("%[1]s"))); });`,
	"\n#if WITH_EDITOR\nApply(%[2]d);\n#else\nApply(Params->GetStringField(TEXT(\"%[1]s\")));\n#endif",
}

const bridgeHeader = `#pragma once
#define NEED(Name, Key) const FString Name = Optional(Params, TEXT(Key)); if (Name.IsEmpty()) return MakeError(TEXT(Key))
inline FString Optional(const TSharedPtr<FJsonObject>& From, const TCHAR* Key) {
  FString Value; return From->TryGetStringField(Key, Value) ? Value : FString();
}
inline TSharedPtr<FJsonValue> Require(const TSharedPtr<FJsonObject>& From, const TCHAR* Key, FString& Out) {
	if (From->TryGetStringField(Key, Out)) return nullptr;
	return MakeError(FString::Printf(TEXT("%s is missing"), Key));
}
`

const bridgeWork = `
		for (AActor* Actor : World->GetActors()) {
			if (!Actor || !Actor->GetName().StartsWith(TEXT("Track"))) continue;
			Result->SetNumberField(Actor->GetName(), Actor->GetActorLocation().X * 0.5 + Offset);
		}`

// Bridge returns a server in TypeScript and a plugin in C++. Each handler does some bytes of other work.
func Bridge(commands []Command, workBytes int) fstest.MapFS {
	files := fstest.MapFS{}
	put(files, ".auditrc.yaml", bridgeConfig)
	put(files, "plugin/Read.h", bridgeHeader)
	var server strings.Builder
	server.WriteString("import { bridge } from 'bridge';\nexport const allTools = [\n")
	for start := 0; start < len(commands); {
		end := start
		for end < len(commands) && commands[end].Tool == commands[start].Tool {
			end++
		}
		server.WriteString(bridgedTool(commands[start:end]))
		put(files, "plugin/"+commands[start].Tool+".cpp", bridgedPlugin(commands[start:end], workBytes))
		start = end
	}
	put(files, "src/index.ts", server.String()+"];\n")
	return files
}

func bridgedTool(commands []Command) string {
	var actions, properties, cases strings.Builder
	for _, c := range commands {
		fmt.Fprintf(&actions, "'%s', ", c.Action)
		fmt.Fprintf(&cases, "      case '%s': return bridge.send('%s', { action: args.action", c.Action, c.Tool)
		for _, m := range c.Sent {
			fmt.Fprintf(&properties, "    %s: { type: 'string' },\n", m.Parameter)
			fmt.Fprintf(&cases, ", %s: args.%s", m.Key, m.Parameter)
		}
		cases.WriteString(" });\n")
	}
	return fmt.Sprintf(`{
  name: '%s',
  inputSchema: { type: 'object', required: ['action'], properties: {
    action: { type: 'string', enum: [%s] },
%s  } },
  handler(args) {
    switch (args.action) {
%s      default: throw new Error('unknown action');
    }
  },
},
`, commands[0].Tool, &actions, &properties, &cases)
}

func bridgedPlugin(commands []Command, workBytes int) string {
	var text strings.Builder
	text.WriteString("#include \"Read.h\"\nstatic TSharedPtr<FJsonValue> Handle(const TSharedPtr<FJsonObject>& Params) {\n")
	text.WriteString("\tconst FString Action = Optional(Params, TEXT(\"action\")).ToLower();\n")
	for _, c := range commands {
		if !c.IsHandled {
			continue
		}
		fmt.Fprintf(&text, "\tif (Action == TEXT(\"%s\")) {\n", c.Action)
		for i, read := range c.Read {
			idioms := optionalReads
			if read.IsRequired {
				idioms = requiredReads
			}
			fmt.Fprintf(&text, "\t\t"+idioms[read.Idiom]+"\n", read.Key, i)
		}
		text.WriteString("\t\tauto Result = MakeResult();" + strings.Repeat(bridgeWork, workBytes/len(bridgeWork)) + "\n\t\treturn Result;\n\t}\n")
	}
	fmt.Fprintf(&text, "\treturn MakeError(TEXT(\"unknown action\"));\n}\nvoid Start_%[1]s() { Register(TEXT(\"%[1]s\"), &Handle); }\n", commands[0].Tool)
	return text.String()
}
