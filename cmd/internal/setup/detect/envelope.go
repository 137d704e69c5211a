package detect

import (
	"regexp"

	"audit/internal/config"
	"audit/internal/source"
)

// envelopeOf returns the arguments of a function whose first parameter holds a command's name and payload.
func envelopeOf(files *source.Set, function string, paths []string) config.Arguments {
	const head = 4000
	definition := regexp.MustCompile(`^(?:self,\s*)?(?:(\w+)\s*:|[^(),:]*?(\w+)\s*[,)])[^;\n]*\s*[{:]`)
	for _, name := range paths {
		var code string
		for _, c := range callsIn(files, name) {
			if c.name() != function {
				continue
			}
			if code == "" {
				code = codeOf(files, name)
			}
			rest := code[c.start:min(len(code), c.start+head)]
			if match := definition.FindStringSubmatch(rest); match != nil {
				access := regexp.QuoteMeta(match[1]+match[2]) + `(?:\??\.@?|\[["']|(?:\.|->)\w+\((?:TEXT\()?["'])`
				if found := envelopeIn(rest, access, ""); found.Name != "" {
					return found
				}
			}
		}
	}
	return config.Arguments{}
}

// envelopeIn looks in some code for the usual members of such an object, each between two patterns.
func envelopeIn(code, before, afterName string) config.Arguments {
	name := regexp.MustCompile(before + `((?i:type|method|command|cmd|name))\b` + afterName).FindStringSubmatch(code)
	payload := regexp.MustCompile(before + `((?i:params|payload|args|arguments|parameters))\b`).FindStringSubmatch(code)
	if name == nil || payload == nil {
		return config.Arguments{}
	}
	return config.Arguments{Name: "0." + name[1], Payload: "0." + payload[1]}
}
