package interp

import (
	"iter"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// decorate applies the decorators that the project defines, as experimentalDecorators does.
func (m *Machine) decorate(class *Function, s *scope) Value {
	for member := range class.node.Field("body").Named() {
		// The grammar puts a decorator before its method, but inside its field.
		if member.Kind() == "decorator" {
			method := member
			for method.Kind() == "decorator" {
				method = method.NextNamed()
			}
			m.decorateMember(class, member, method, s)
		}
		for decorator := range decoratorsIn(member) {
			m.decorateMember(class, decorator, member, s)
		}
	}
	var result Value = class
	for _, holder := range []syntax.Node{class.node, class.node.Parent()} {
		for decorator := range decoratorsIn(holder) {
			if replacement, ok := m.applyDecorator(decorator, s, result).(*Function); ok {
				result = replacement
			}
		}
	}
	return result
}

func decoratorsIn(n syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for part := n.FirstNamed(); part.Kind() == "decorator" && yield(part); {
			part = part.NextNamed()
		}
	}
}

func (m *Machine) decorateMember(class *Function, decorator, member syntax.Node, s *scope) {
	var holder Value = class.home
	if isStatic(member) {
		holder = class
	}
	key := m.propertyKey(memberName(member), s)
	if isField(member) {
		m.applyDecorator(decorator, s, holder, key)
		return
	}
	descriptor := m.Heap.NewObject(decorator.Span())
	descriptor.Set(m.Heap, value.String{Text: "value"}, m.Index(holder, key, decorator.Span()))
	m.applyDecorator(decorator, s, holder, key, descriptor)
}

func (m *Machine) applyDecorator(decorator syntax.Node, s *scope, args ...Value) Value {
	if fn, ours := m.eval(decorator.FirstNamed(), s).(*Function); ours {
		return m.Call(decorator.Span(), fn, nil, args...)
	}
	return value.Undefined{}
}
