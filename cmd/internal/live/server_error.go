package live

import (
	"cmp"
	"fmt"
	"strings"
)

// A Kind is one of the reasons why a server cannot be used.
type Kind string

// The kinds of ServerError.
const (
	Unreachable   Kind = "unreachable"
	WrongServer   Kind = "wrong-server"
	WrongProtocol Kind = "protocol"
)

// A ServerError says that a server could not be checked, which is not the same as a failed check.
type ServerError struct {
	Kind   Kind
	target *Target
	// cause is a clause about the server, and output is the end of what it printed.
	cause, output string
	advice        string
}

// serverError describes a problem. With a link it quotes the server's last output.
func (t *Target) serverError(kind Kind, cause string, l *link) *ServerError {
	// A cause may quote the server, at any length.
	serverErr := &ServerError{Kind: kind, target: t, cause: Clip(t.Secrets.Hide(cause), 4*excerptLength)}
	if l != nil {
		serverErr.output = l.diagnostics.stray.quote("it sent this, which is not protocol:", t.Secrets) +
			l.diagnostics.stderr.quote("its stderr ends with:", t.Secrets)
	}
	return serverErr
}

// advise sets a remedy that fits better than the kind's general one.
func (e *ServerError) advise(advice string) *ServerError {
	e.advice = advice
	return e
}

// Cause tells what happened and what the server printed, without naming it or a remedy.
func (e *ServerError) Cause() string { return e.cause + e.output }

// Remedy tells what to do, in the config's words if it has them.
func (e *ServerError) Remedy() string {
	configured := e.target.settings.Remedies
	switch {
	case e.Kind == WrongServer:
		return cmp.Or(configured.WrongServer, "start the right server or open the right project, or correct `expect`")
	case e.Kind == WrongProtocol:
		return cmp.Or(configured.Protocol, e.advice, "check that this is the server's own command or address, and its `protocol` and `framing`")
	case e.target.network == "":
		return cmp.Or(configured.Unreachable, e.advice, "build the server and try its `command` by hand")
	}
	return cmp.Or(configured.Unreachable, e.advice, "start the server, or correct `url`")
}

func (e *ServerError) Error() string {
	headline := "is not reachable"
	switch e.Kind {
	case WrongServer:
		headline = "is reachable, but is not the expected server"
	case WrongProtocol:
		headline = "does not speak the protocol (" + strings.ToUpper(cmp.Or(e.target.settings.Protocol, "mcp")) + ")"
	}
	return fmt.Sprintf("%s: server %q (%s) %s: %s\nto fix it: %s",
		e.target.Position(), e.target.Name, Clip(e.target.String(), excerptLength), headline, e.Cause(), strings.TrimSpace(e.Remedy()))
}
