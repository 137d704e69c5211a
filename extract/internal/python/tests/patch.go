package tests

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/source"
)

// patchMark is the name of the mark that stands for the decorator @patch.
const patchMark = "patch"

// A patcher is what unittest.mock.patch returns. Only a patch of a tool's own function matters: a mocked backend changes no call.
type patcher struct {
	*session
	args *interp.Call
	undo func()
}

func (*patcher) Span() source.Span { return source.Span{} }

// Attr implements interp.Getter.
func (p *patcher) Attr(m *interp.Machine, name string) value.Value {
	switch name {
	case "__call__":
		return (&mark{p.session, patchMark, p.args}).Attr(m, name)
	case "__enter__", "start":
		return interp.Func(func(*interp.Call) value.Value {
			p.undo = p.applyPatch(p.args)
			return m.Unknownf("it is a mock")
		})
	case "__exit__", "stop":
		// Without __exit__, a with statement need not follow the exceptions of its body.
		if p.undo == nil && name == "__exit__" {
			break
		}
		return interp.Func(func(*interp.Call) value.Value {
			if p.undo != nil {
				p.undo()
			}
			return m.None()
		})
	}
	return value.Undefined{}
}

// mocking answers a call that replaces an attribute, and gives nil for any other.
func (s *session) mocking(origin, name string, c *interp.Call) value.Value {
	switch {
	case c.IsDecoration:
	case strings.Contains(origin, "mock.patch"):
		return &patcher{session: s, args: c}
	case origin == "" && (name == "setattr" || name == "patch" || name == "object") && len(c.Args) > 0: // monkeypatch or mocker
		s.applyPatch(c)
		return s.Unknownf("it is a mock")
	}
	return nil
}

// applyPatch replaces a tool with a mock until the test ends, given "module.name" or an object and a name. It gives nil if that is no tool.
func (s *session) applyPatch(c *interp.Call) (undo func()) {
	owner, name := c.Arg(0), c.Text(1)
	if i := strings.LastIndexByte(c.Text(0), '.'); i > 0 {
		owner, name = s.LoadedModule(c.Text(0)[:i]), c.Text(0)[i+1:]
	}
	if name == "" || interp.IsAbsent(owner) || value.UnknownOf(owner) != nil {
		return nil
	}
	original := s.Attr(owner, name)
	fn, isFunction := original.(*interp.Function)
	if (!isFunction || s.server.tools[fn.Unwrapped().Span()] == nil) && !strings.Contains(name, "call_tool") {
		return nil
	}
	s.SetAttr(owner, name, interp.Func(func(*interp.Call) value.Value { return s.Unknownf("it is the result of a mock") }))
	undo = func() { s.SetAttr(owner, name, original) }
	s.restores = append(s.restores, undo)
	return undo
}
