package live

import (
	"cmp"
	"fmt"
	"strings"
)

// A Kind is one of the reasons why a server cannot be used.
type Kind string

// The kinds of trouble.
const (
	Unreachable   Kind = "unreachable"
	WrongServer   Kind = "wrong-server"
	WrongProtocol Kind = "protocol"
)

// A Trouble says that a server could not be checked, which is not the same as a failed check.
type Trouble struct {
	Kind   Kind
	target *Target
	// cause is a clause about the server, and output is the end of what it printed.
	cause, output string
	advice        string
}

// trouble describes a problem. With a link it quotes the server's last words.
func (t *Target) trouble(kind Kind, cause string, l *link) *Trouble {
	// A cause may quote the server, at any length.
	trouble := &Trouble{Kind: kind, target: t, cause: Clip(t.Secrets.Hide(cause), 4*excerptLength)}
	if l != nil {
		trouble.output = l.heard.noise.quote("it sent this, which is not protocol:", t.Secrets) + l.heard.stderr.quote("its stderr ends with:", t.Secrets)
	}
	return trouble
}

// advise sets a remedy that fits better than the kind's general one.
func (t *Trouble) advise(advice string) *Trouble {
	t.advice = advice
	return t
}

// Cause tells what happened and what the server printed, without naming it or a remedy.
func (t *Trouble) Cause() string { return t.cause + t.output }

// Remedy tells what to do, in the config's words if it has them.
func (t *Trouble) Remedy() string {
	worded := t.target.settings.Remedies
	switch {
	case t.Kind == WrongServer:
		return cmp.Or(worded.WrongServer, "start the right server or open the right project, or correct `expect`")
	case t.Kind == WrongProtocol:
		return cmp.Or(worded.Protocol, t.advice, "check that this is the server's own command or address, and its `protocol` and `framing`")
	case t.target.network == "":
		return cmp.Or(worded.Unreachable, t.advice, "build the server and try its `command` by hand")
	}
	return cmp.Or(worded.Unreachable, t.advice, "start the server, or correct `url`")
}

func (t *Trouble) Error() string {
	headline := "is not reachable"
	switch t.Kind {
	case WrongServer:
		headline = "is reachable, but is not the expected server"
	case WrongProtocol:
		headline = "does not speak the protocol (" + strings.ToUpper(cmp.Or(t.target.settings.Protocol, "mcp")) + ")"
	}
	return fmt.Sprintf("%s: server %q (%s) %s: %s\nto mend it: %s",
		t.target.Position(), t.target.Name, Clip(t.target.String(), excerptLength), headline, t.Cause(), strings.TrimSpace(t.Remedy()))
}
