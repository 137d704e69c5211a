package interp

import (
	"cmp"
	"strings"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// An Exception is one of the standard library's or nlohmann::json's.
type Exception struct {
	// Type is its name, with "json::" before those of that library.
	Type string
	What value.Value
	At   span
}

// Span implements value.Value.
func (v *Exception) Span() source.Span { return v.At }

// BaseOfException returns the base of a library's exception class, or "" for any other name.
func BaseOfException(name string) string {
	switch name {
	case "invalid_argument", "domain_error", "length_error", "out_of_range":
		return "logic_error"
	case "range_error", "overflow_error", "underflow_error", "system_error":
		return "runtime_error"
	case "logic_error", "runtime_error", "bad_optional_access", "bad_alloc", "bad_cast", "json::exception":
		return "exception"
	}
	if strings.HasPrefix(name, "json::") {
		return "json::exception"
	}
	return ""
}

func (f *Frame) execThrow(n *node) {
	thrown := f.caught
	if n.Last() != nil {
		thrown = f.pass(f.Eval(n.Last()), AutoType, n.At)
	}
	f.Throw(n.At, cmp.Or(thrown, value.Value(value.Unknownf(n.At, "what is thrown again here is not known"))))
}

func (f *Frame) execTry(n *node) {
	f.Try(func() { f.exec(n.Field("body")) }, func(thrown value.Value) {
		f.Each(thrown, func(thrown value.Value) value.Value { return f.handle(thrown, n.Kids[1:], n.At) })
	})
}

// handle runs the first of some handlers that takes an exception, or else throws it on.
func (f *Frame) handle(thrown value.Value, handlers []*node, at span) value.Value {
	if len(handlers) == 0 {
		return f.Throw(at, thrown)
	}
	t, id := AutoType, (*node)(nil)
	if parameter := handlers[0].Field("parameters").Last(); parameter != nil {
		t, id = f.declared(parameter, parameter.Field("declarator"))
	}
	return f.IfElse(f.catches(t, thrown, at), at, func() value.Value {
		outer := f.caught
		f.caught = thrown
		f.scoped(func() {
			if id != nil && t.Kind == KindForeign {
				f.bind(id.Text, thrown)
			} else if id != nil {
				f.define(t, id, f.pass(thrown, t, at))
			}
			f.exec(handlers[0].Field("body"))
		})
		f.caught = outer
		return Void()
	}, func() value.Value { return f.handle(thrown, handlers[1:], at) })
}

// catches evaluates whether the handler for a type takes an exception.
func (f *Frame) catches(t *Type, thrown value.Value, at span) value.Value {
	own, names := StaticType(thrown), []string(nil)
	if exception, ok := f.Look(thrown).(*Exception); ok {
		names = []string{exception.Type}
	} else if own.Kind <= KindForeign && t.Kind != KindAuto {
		return UnknownOf(f.Look(thrown), at)
	}
	if t.Kind != KindForeign {
		return value.Bool{True: t.Kind == KindAuto || own.Class != nil && t.Class != nil && f.Derives(own.Class, t.Class.Decl) ||
			own.Signature() == t.Plain().Signature()}
	}
	for _, name := range append(names, f.foreignAncestors(own.Class)...) {
		for ; name != exceptionName(t) && name != "exception"; name = BaseOfException(name) {
			if name == "" {
				return value.Unknownf(at, "it is not known which handler catches the exception")
			}
		}
		if name == exceptionName(t) {
			return value.Bool{True: true}
		}
	}
	return value.Bool{}
}

func (f *Frame) foreignAncestors(c *Class) (names []string) {
	if c == nil {
		return nil
	}
	for _, base := range f.BasesOf(c) {
		names = append(names, f.foreignAncestors(base)...)
	}
	for _, base := range c.ForeignBases {
		names = append(names, exceptionName(base))
	}
	return names
}

func exceptionName(t *Type) string {
	if strings.Contains(t.at.Text(), "json::") {
		return "json::" + t.Name
	}
	return t.Name
}
