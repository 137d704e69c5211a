package config

import (
	"slices"
	"time"

	"audit/internal/fault"
	"audit/internal/jsontree"
)

// Run holds the settings of `audit run`.
type Run struct {
	Origin

	Against     string           `key:"against" doc:"The running server that suites are run against."`
	Timeout     time.Duration    `key:"timeout" doc:"How long a case without timeoutMs may take. The default is the server's timeout."`
	Setup       []*jsontree.Node `key:"setup" doc:"Cases that run before the suites, which can use what these capture."`
	Teardown    []*jsontree.Node `key:"teardown" doc:"Cases that run last, also after a failure or an interrupt."`
	Outages     []string         `key:"outages" doc:"Phrases by which a failed response says that the server has lost its own backend. No expectation passes them."`
	FakeSuccess []string         `key:"fake-success" doc:"Phrases by which a successful response says that nothing was done. They replace the default list. The default is params.fake-success, if that is set."`
}

func (c *Config) validateRun() error {
	for _, node := range slices.Concat(c.Run.Setup, c.Run.Teardown) {
		if node.Get("toolName").Str() == "" {
			return fault.At(node.At.Position(), "a setup or teardown case needs `toolName`, as in {toolName: mixer, arguments: {action: reset}}")
		}
	}
	if c.Run.Against == "" {
		return nil
	}
	surface, err := c.FindSurface(c.Run.Against, c.Run.At("against"))
	if err == nil && !surface.IsLive() {
		return fault.At(c.Run.At("against"), "%q is not a running server; name a surface with `command` or `url`", c.Run.Against)
	}
	return err
}
