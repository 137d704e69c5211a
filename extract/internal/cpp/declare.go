package cpp

import (
	"audit/extract/internal/eval/value"
)

func (f *frame) declare(n *node) {
	for _, declarator := range n.Kids {
		if declarator.Role != "declarator" || f.Ended() {
			continue
		}
		t, id := f.declared(n, declarator)
		switch {
		case id == nil:
		case isStatic(n):
			f.bind(id.Text, f.staticPlace(id, t, func() value.Value { return f.initial(t, declarator.Field("value"), id.At) }))
		case t.kind == kindFunction && !t.reference && declarator.Field("value").Is("lambda_expression"):
			// The lambda may call itself through the variable.
			place := f.temporary(value.Null{}, t)
			f.bind(id.Text, place)
			f.store(place, f.eval(declarator.Field("value")))
		case !t.reference && f.ending == nil && f.hasDestructor(t.class) && !f.isReturned(id):
			f.defineDestroyed(t, id, declarator.Field("value"))
		default:
			f.define(t, id, f.initial(t, declarator.Field("value"), id.At))
		}
		if id != nil && id.Text != "" && id.Text == f.watched {
			f.sighted = append(f.sighted, f.local(id.Text))
		}
	}
}

// initial evaluates an initializer: an expression, a braced list, arguments in parentheses, or none.
func (f *frame) initial(t *ctype, initializer *node, at span) value.Value {
	switch {
	case initializer == nil:
		return f.zero(t, at)
	case initializer.Fault != nil || initializer.Kind == "declaration":
		return f.skip(initializer, unsupported(initializer))
	case initializer.Kind == "argument_list":
		args := f.arguments(initializer)
		if t.reference && len(args) == 1 {
			return f.pass(args[0], t, at)
		}
		return f.construct(t, args, at)
	}
	v := f.eval(initializer)
	if list, ok := v.(braces); ok && (t.reference && !t.constant || t.kind == kindAuto) && len(list.items.Items()) == 1 {
		v = list.items.Items()[0].Value
	}
	if f.Ended() {
		return v
	}
	return f.pass(v, t, initializer.At)
}

// define brings a variable, or the names of a structured binding, into scope.
func (f *frame) define(t *ctype, id *node, v value.Value) {
	if !id.Is("structured_binding_declarator") {
		f.defineOne(nameOf(id).last, f.variable(v, t))
		return
	}
	whole := f.variable(v, t)
	for i, part := range id.Kids {
		f.bind(part.Text, f.MapOptions(whole, func(whole value.Value) value.Value { return f.component(f.placeOf(whole), i, part.At) }))
	}
}

func (f *frame) defineOne(word string, place value.Value) {
	// Each branch of an undecided #if may declare the name, which is then one variable.
	for v := f.variables; v != f.outside && v != nil && f.branch != f.decl.Branch; v = v.next {
		if earlier, ok := v.place.(*ref); ok && v.name == word {
			if earlier.cell != nil && !earlier.typ.reference {
				f.store(earlier, f.load(place))
				return
			}
			place = f.Heap.Either(earlier, place, f.Heap.Cause())
			break
		}
	}
	f.bind(word, place)
}

// component returns a part of a tuple, or a field by its position.
func (f *frame) component(whole *ref, index int, at span) value.Value {
	return f.MapOptions(f.load(whole), func(v value.Value) value.Value {
		own := typeOf(v).class
		if own == nil {
			return f.tupleItem(whole, v, index, at)
		}
		if entries := v.(*value.Object).Entries(); index >= 0 && index < len(entries) {
			return f.member(whole, entries[index].Key.Text, member{}, at)
		}
		return unknownOf(v, at)
	})
}
