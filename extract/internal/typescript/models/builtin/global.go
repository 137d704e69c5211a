package builtin

import (
	"fmt"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// A globalObject is globalThis.
type globalObject struct{ library *Library }

func (*globalObject) Span() source.Span { return source.Span{} }

func (g *globalObject) Member(_ *interp.Machine, key value.String) value.Value {
	if v := g.library.Global(key.Text); v != nil {
		return v
	}
	return value.Unknownf(key.At, "the global %s is not known", key.Text)
}

func (g *globalObject) SetMember(m *interp.Machine, key value.String, v value.Value) {
	if key.Text == "console" { // whatever stands in for it is trusted as a logger
		return
	}
	assigned := g.library.assigned
	if assigned[key.Text] == nil {
		m.Heap.BeforeSplits(func() { assigned[key.Text] = m.Heap.NewCell(g.Member(m, key)) })
	}
	assigned[key.Text].Set(m.Heap, v)
}

func (l *Library) symbolClass() value.Value {
	return &interp.Namespace{
		Name: "Symbol",
		Call: interp.Func(func(c *call) value.Value {
			l.symbols++
			return interp.Symbol{At: c.At, ID: fmt.Sprint(l.symbols)}
		}),
		Members: members{"for": interp.Pure(func(c *call) value.Value { return interp.Symbol{At: c.At, ID: "for " + c.Text(0)} })},
		Other:   func(key value.String) value.Value { return interp.Symbol{At: key.At, ID: key.Text} },
	}
}

func errorClass(name string) value.Value {
	create := interp.Func(func(c *call) value.Value {
		if !c.Has(0) {
			return c.M.NewError(c.At, name, c.String(""))
		}
		return c.M.NewError(c.At, name, c.M.ToString(c.Arg(0), c.At))
	})
	return &interp.Namespace{
		Name: name, Call: create, New: create,
		Members: members{"captureStackTrace": Nothing()},
		HasInstance: func(v value.Value) bool {
			kind, ok := interp.ErrorKind(v)
			return ok && (name == "Error" || name == kind)
		},
	}
}

func reflectNamespace() value.Value {
	return interp.NewNamespace("Reflect", members{
		"get":     interp.Func(func(c *call) value.Value { return c.M.Index(c.Arg(0), c.Arg(1), c.At) }),
		"has":     interp.Func(func(c *call) value.Value { return c.M.Binary("in", c.Arg(1), c.Arg(0), c.At) }),
		"ownKeys": objectClass().Members["getOwnPropertyNames"],
		"apply":   interp.Func(func(c *call) value.Value { return c.M.Apply(functionMethod("apply"), shifted(c)) }),
		"deleteProperty": interp.Func(func(c *call) value.Value {
			c.M.Delete(c.Arg(0), c.Arg(1), c.At)
			return c.Bool(true)
		}),
		"set": interp.Func(func(c *call) value.Value {
			c.M.Set(c.Arg(0), c.Arg(1), c.Arg(2))
			return c.Bool(true)
		}),
	})
}

func functionMethod(name string) value.Value {
	switch name {
	case "call":
		return interp.Func(func(c *call) value.Value { return c.M.Apply(c.This, shifted(c)) })
	case "apply":
		return interp.Func(func(c *call) value.Value {
			if !c.Has(1) {
				return c.M.Call(c.At, c.This, c.Arg(0))
			}
			items, rest := c.M.Items(c.Arg(1), c.At)
			return c.M.Apply(c.This, c.With(c.Arg(0), items, rest))
		})
	case "bind":
		return interp.Func(func(c *call) value.Value {
			if fn, ours := c.This.(*interp.Function); ours {
				return fn.Bind(shifted(c))
			}
			return interp.Func(func(inner *call) value.Value { return c.M.Apply(c.This, inner.After(shifted(c))) })
		})
	}
	return nil
}

// shifted returns the call whose receiver is the first argument of c.
func shifted(c *call) *call {
	items, rest := c.All(1)
	return c.With(c.Arg(0), items, rest)
}
