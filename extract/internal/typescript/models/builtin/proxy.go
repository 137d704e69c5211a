package builtin

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// A proxy is a Proxy with no traps but get and set, as wrappers of servers and lazy settings have.
type proxy struct {
	at      source.Span
	target  value.Value
	handler *value.Object
}

func newProxy(c *call) value.Value {
	handler, ok := c.Arg(1).(*value.Object)
	if !ok || handler.Inexact() != nil || handler.Tag != nil || interp.TypeOf(c.Arg(0)) != "object" ||
		slices.ContainsFunc(handler.Entries(), func(trap value.Entry) bool { return trap.Key.Text != "get" && trap.Key.Text != "set" }) {
		return unmodelled(c)
	}
	return &proxy{c.At, c.Arg(0), handler}
}

func (p *proxy) Span() source.Span { return p.at }

// Held implements value.Holder.
func (p *proxy) Held() []value.Value { return []value.Value{p.target} }

// Member implements interp.Getter.
func (p *proxy) Member(m *interp.Machine, key value.String) value.Value {
	if trap, ok := p.handler.Lookup("get"); ok {
		return m.Call(key.At, trap.Value, p.handler, p.target, key, p)
	}
	return m.Get(p.target, key)
}

// SetMember implements interp.Setter.
func (p *proxy) SetMember(m *interp.Machine, key value.String, v value.Value) {
	if trap, ok := p.handler.Lookup("set"); ok {
		m.Call(key.At, trap.Value, p.handler, p.target, key, v, p)
	} else {
		m.Set(p.target, key, v)
	}
}
