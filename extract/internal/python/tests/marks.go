package tests

import (
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/testcalls"
	"audit/internal/source"
)

// A mark is pytest.mark.NAME or a decorator of unittest, with its arguments. It also stands for pytest.param.
type mark struct {
	*session
	name string
	args *interp.Call
}

func (*mark) Span() source.Span { return source.Span{} }

// Attr implements interp.Getter.
func (k *mark) Attr(_ *interp.Machine, name string) value.Value {
	if name != "__call__" {
		return value.Undefined{}
	}
	return interp.Func(func(c *interp.Call) value.Value {
		k.marks[c.Arg(0)] = append(k.marks[c.Arg(0)], k)
		return c.Arg(0)
	})
}

// framework answers a call of pytest or unittest, and gives nil for one that needs no model.
func (s *session) framework(origin string, c *interp.Call) value.Value {
	library, name, _ := strings.Cut(origin, ".")
	if library != "pytest" && library != "pytest_asyncio" && library != "unittest" {
		return nil
	}
	switch name, isMark := strings.CutPrefix(name, "mark."); {
	case isMark || library == "unittest" && (strings.HasPrefix(name, "skip") || name == "expectedFailure"):
		if c.IsDecoration {
			return s.Call(&mark{s, name, &interp.Call{Machine: s.Machine}}, c.Arg(0))
		}
		return &mark{s, name, c}
	case name == "param":
		return &mark{s, name, c}
	case name == "fixture":
		return s.declareFixture(c)
	case name == "skip" || name == "xfail":
		s.isSkipping = true
		return s.Exit()
	case name == "raises":
		return swallower{}
	case name == "importorskip":
		return s.ImportOrRaise(c.Text(0))
	}
	return nil
}

// A swallower is the context manager of pytest.raises.
type swallower struct{}

func (swallower) Span() source.Span { return source.Span{} }

// Attr implements interp.Getter.
func (swallower) Attr(m *interp.Machine, name string) value.Value {
	switch name {
	case "__enter__":
		return interp.Func(func(*interp.Call) value.Value { return m.Unknownf("it is the exception that the test expects") })
	case "__exit__":
		return interp.Func(func(*interp.Call) value.Value { return m.Bool(true, nil) })
	}
	return value.Undefined{}
}

// marksOf returns the marks of a function, and of those that it wraps.
func (s *session) marksOf(fn *interp.Function) []*mark {
	if inner := fn.Wrapped(); inner != nil {
		return slices.Concat(s.marks[fn], s.marksOf(inner))
	}
	return s.marks[fn]
}

// marksIn returns the marks in a value such as that of pytestmark.
func (s *session) marksIn(v value.Value) (marks []*mark) {
	switch v := v.(type) {
	case *mark:
		return []*mark{v}
	case *value.Unknown:
		if name, isMark := strings.CutPrefix(s.Origin(v), "pytest.mark."); isMark {
			return []*mark{{s, name, &interp.Call{Machine: s.Machine}}}
		}
	case *value.Array:
		for _, item := range v.Items() {
			marks = append(marks, s.marksIn(item.Value)...)
		}
	}
	return marks
}

// isSkipped reports whether some marks certainly skip a test, and notes in it what else they say.
func (s *session) isSkipped(marks []*mark, test *testcalls.Test) bool {
	for _, k := range marks {
		switch k.name {
		case "skip":
			return true
		case "skipif", "skipIf", "skipUnless":
			condition := k.args.Named(0, "condition", s.None())
			holds, unknown := s.Truth(condition)
			// A condition in a string is evaluated by pytest.
			if _, isText := condition.(value.String); unknown != nil || isText {
				test.Conditional = true
			} else if holds != (k.name == "skipUnless") {
				return true
			}
		case "xfail", "expectedFailure":
			test.Fails = true
		}
	}
	return false
}

// A row is one set of a test's parameters.
type row struct {
	values map[string]value.Value
	marks  []*mark
}

// rowsOf returns the product of the tables among some marks.
func (s *session) rowsOf(marks []*mark) []row {
	const maxRows = 2000
	rows := []row{{values: map[string]value.Value{}}}
	for _, k := range marks {
		if k.name != "parametrize" {
			continue
		}
		names, isOne := s.namesOf(k.args.Named(0, "argnames", s.None()))
		items, rest := s.Items(k.args.Named(1, "argvalues", s.None()))
		if len(items)*len(rows) > maxRows {
			items, rest = nil, s.Unknownf("its tables have over %d rows", maxRows)
		}
		if rest != nil {
			items = append(slices.Clip(items), value.Item{Value: rest})
		}
		isIndirect, _ := s.Truth(k.args.Named(2, "indirect", s.None()))
		var product []row
		for _, r := range rows {
			for _, item := range items {
				next := row{maps.Clone(r.values), r.marks}
				cell := func(i int) value.Value { return s.GetItem(item.Value, s.Int(i)) }
				if param, ok := item.Value.(*mark); ok {
					cell, next.marks = param.args.Arg, slices.Concat(r.marks, s.marksIn(param.args.Named(len(param.args.Args), "marks", s.None())))
				} else if isOne {
					cell = func(int) value.Value { return item.Value }
				}
				for i, name := range names {
					if isIndirect {
						name = paramOf(name)
					}
					next.values[name] = cell(i)
				}
				product = append(product, next)
			}
		}
		rows = product
	}
	return rows
}

// paramOf returns the key under which a row holds the request.param of a fixture.
func paramOf(fixture string) string { return fixture + ".param" }

// namesOf reads the names of a table's columns. With one name in a string, a row is that one value.
func (s *session) namesOf(v value.Value) (names []string, isOne bool) {
	if text, ok := v.(value.String); ok {
		names = strings.Fields(strings.ReplaceAll(text.Text, ",", " "))
		return names, len(names) == 1
	}
	items, _ := s.Items(v)
	for _, item := range items {
		text, _ := item.Value.(value.String)
		names = append(names, text.Text)
	}
	return names, false
}
