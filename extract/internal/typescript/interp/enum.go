package interp

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// merged returns the value that a declaration adds to, since enums and namespaces may be declared in parts.
func (m *Machine) merged(name syntax.Node, s *scope) Value {
	first, _, _ := strings.Cut(name.Text(), ".")
	cell := s.lookup(first)
	if cell == nil {
		cell = m.declare(s, first, nil)
	}
	if cell.Get() == nil {
		cell.Set(m.Heap, m.Heap.NewObject(name.Span()))
	}
	return cell.Get()
}

func (m *Machine) execEnum(n syntax.Node, s *scope) {
	enum, inner := m.merged(n.Field("name"), s), s.child()
	var next Value = value.Number{}
	for member := range n.Field("body").Named() {
		name, v := member, next
		if member.Kind() == "enum_assignment" {
			name, v = member.Field("name"), m.eval(member.Field("value"), inner)
		} else if number, ok := v.(value.Number); ok {
			v = value.Number{Float: number.Float, At: member.Span()}
		}
		key := m.propertyKey(name, s)
		m.Set(enum, key, v)
		if _, numeric := v.(value.Number); numeric {
			m.Set(enum, v, key)
		}
		m.declare(inner, name.Text(), v)
		next = m.Binary("+", v, value.Number{Float: 1}, member.Span())
	}
}

func (m *Machine) execNamespace(n syntax.Node, s *scope) {
	name, body := n.Field("name"), n.Field("body")
	namespace := m.merged(name, s)
	for _, part := range strings.Split(name.Text(), ".")[1:] {
		key := value.String{Text: part, At: name.Span()}
		if IsNullish(m.Get(namespace, key)) {
			m.Set(namespace, key, m.Heap.NewObject(key.At))
		}
		namespace = m.Get(namespace, key)
	}
	s = s.child()
	m.hoist(m.declarations.of(body, true), s)
	for statement := range body.Named() {
		m.exec(statement, s)
		for _, exported := range declaredNames(statement.Field("declaration")) {
			if cell := s.own(exported); cell != nil && cell.Get() != nil {
				m.Set(namespace, value.String{Text: exported, At: statement.Span()}, cell.Get())
			}
		}
	}
}
