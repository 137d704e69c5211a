package interp

import (
	"audit/extract/internal/eval/value"
)

func (f *Frame) declare(n *node) {
	for _, declarator := range n.Kids {
		if declarator.Role != "declarator" || f.Ended() {
			continue
		}
		t, id := f.declared(n, declarator)
		switch {
		case id == nil:
		case hasSpecifier(n, "static"):
			f.bind(id.Text, f.staticPlace(id, t, func() value.Value { return f.initialObject(t, declarator.Field("value"), id.At) }))
		case t.Kind == KindFunction && !t.Reference && declarator.Field("value").Is("lambda_expression"):
			// The lambda may call itself through the variable.
			place := f.Temporary(value.Null{}, t)
			f.bind(id.Text, place)
			f.Store(place, f.Eval(declarator.Field("value")))
		case t.operand != nil && !t.Reference && f.bindsReference(t, declarator.Field("value")):
			f.bind(id.Text, f.Eval(declarator.Field("value")))
		case !t.Reference && (t.Kind == KindAuto || t.Kind == KindClass):
			f.defineObject(t, id, declarator.Field("value"))
		default:
			f.define(t, id, f.Initial(t, declarator.Field("value"), id.At))
		}
	}
}

// bindsReference reports whether a variable whose type is a decltype is a reference.
func (f *Frame) bindsReference(t *Type, initializer *node) (is bool) {
	f.Peek(func() { is = f.withDecltype(t, initializer, f.Eval(initializer)).Reference })
	return is
}

// Initial evaluates an initializer: an expression, a braced list, arguments in parentheses, or none.
func (f *Frame) Initial(t *Type, initializer *node, at span) value.Value {
	switch {
	case initializer == nil:
		return f.Zero(t, at)
	case initializer.Fault != nil || initializer.Kind == "declaration":
		return f.skip(initializer, unsupported(initializer))
	case initializer.Kind == "argument_list":
		args := f.arguments(initializer)
		if t.Reference && len(args) == 1 {
			return f.pass(args[0], t, at)
		}
		return f.Construct(t, args, at)
	}
	v := f.Eval(initializer)
	if list, ok := v.(Braces); ok && (t.Reference && !t.Constant || t.Kind == KindAuto) && len(list.Items.Items()) == 1 {
		v = list.Items.Items()[0].Value
	}
	if f.Ended() {
		return v
	}
	if t.Kind == KindAuto && t.Name != "" && StaticType(v).isNumber() {
		return f.Construct(t, []value.Value{v}, at)
	}
	return f.pass(v, t, initializer.At)
}

// define brings a variable, or the names of a structured binding, into scope.
func (f *Frame) define(t *Type, id *node, v value.Value) {
	if !id.Is("structured_binding_declarator") {
		f.defineOne(NameOf(id).Last, f.variable(v, t))
		return
	}
	whole := f.variable(v, t)
	for i, part := range id.Kids {
		f.bind(part.Text, f.MapOptions(whole, func(whole value.Value) value.Value { return f.Component(f.PlaceOf(whole), i, part.At) }))
	}
}

func (f *Frame) defineOne(word string, place value.Value) {
	// Each branch of an undecided #if may declare the name, which is then one variable.
	for v := f.variables; v != f.outside && v != nil && f.branch != f.Decl.Branch; v = v.next {
		if earlier, ok := v.place.(*Ref); ok && v.name == word {
			if earlier.cell != nil && !earlier.Type.Reference {
				f.Store(earlier, f.Load(place))
				return
			}
			place = f.Heap.Either(earlier, place, f.Heap.Cause())
			break
		}
	}
	f.bind(word, place)
}

// Component returns a part of a tuple, or a field by its position.
func (f *Frame) Component(whole *Ref, index int, at span) value.Value {
	return f.MapOptions(f.Load(whole), func(v value.Value) value.Value {
		own := TypeOf(v).Class
		if own == nil {
			return f.TupleItem(whole, v, index, at)
		}
		if fields := f.FieldsOf(own); index >= 0 && index < len(fields) {
			return f.Select(whole, "", fields[index], at)
		}
		return UnknownOf(v, at)
	})
}

type variable struct {
	name  string
	place value.Value
	next  *variable
}

func (f *Frame) bind(name string, place value.Value) {
	f.variables = &variable{name: name, place: place, next: f.variables}
}

// Local returns the place of a local variable, or nil.
func (f *Frame) Local(name string) value.Value {
	steps := 0
	for v := f.variables; v != nil; v = v.next {
		if steps++; v.name == name {
			f.Heap.Budget.Work(steps / 32)
			return v.place
		}
	}
	f.Heap.Budget.Work(steps / 32)
	return nil
}

// scoped runs code whose variables end with it.
func (f *Frame) scoped(run func()) {
	variables, outside, branch := f.variables, f.outside, f.scopeBranch
	f.outside, f.scopeBranch = variables, f.branch
	f.Scope(run)
	f.variables, f.outside, f.scopeBranch = variables, outside, branch
}

// atScopeEnd puts off some work on a value until the running block is left.
func (f *Frame) atScopeEnd(n *node, subject value.Value, cleanup func()) {
	if f.branch != f.scopeBranch {
		f.Escape(value.Unknownf(n.At, "what this does at the end of its block depends on an #if; give its macros under `defines`"), subject)
		return
	}
	f.Defer(cleanup)
}
