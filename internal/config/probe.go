package config

import (
	"io/fs"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Call is a tool with its arguments.
type Call struct {
	Tool      string         `key:"tool,required" doc:"The tool to call. For ACP this is the method: a bare name, or server/tool."`
	Arguments *jsontree.Node `key:"arguments" doc:"The arguments to send."`
}

func (c *Call) checkArguments() error {
	if c.Arguments != nil && !c.Arguments.Is(jsontree.Object) {
		return wrongType(c.Arguments, "`arguments`", "a mapping of names to values")
	}
	return nil
}

// A Probe is a read-only call whose answer must keep its shape.
type Probe struct {
	Origin
	Call

	Shape     *jsontree.Node `key:"shape" doc:"The keys and types of the answer, such as {name: string, tracks: [{gain: number}]}."`
	ShapeFile string         `key:"shape-file" doc:"A JSON file that holds the shape. audit drift --pin writes it."`
	Fails     string         `key:"fails" doc:"The call must fail, with this text in its message."`
}

func (*Probe) shortKey() string { return "tool" }

func (p *Probe) validate() error {
	switch {
	case p.Has("shape") && p.Has("shape-file"):
		return fault.At(p.At("shape-file"), "a probe has `shape` or `shape-file`, not both; remove one")
	case p.Has("fails") && (p.Fails == "" || p.node.Get("fails").Is(jsontree.Bool)):
		return fault.At(p.At("fails"), "`fails` states how the call must fail; give a part of its message, such as \"not found\"")
	case p.Has("shape-file") && !fs.ValidPath(source.Clean(p.ShapeFile)):
		return fault.At(p.At("shape-file"), "`shape-file` must be a path within the root, such as shapes/status.json")
	}
	return p.checkArguments()
}
