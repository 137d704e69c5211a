package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// Copy returns a deep copy of the arrays and objects in a value, with their places
// and unknowns. Functions and library values are shared.
func (m *Machine) Copy(v Value) Value { return copier{m: m, copies: map[Value]Value{}}.copy(v) }

// Plain is Copy as JSON.stringify sees a value: it calls toJSON, and functions become undefined.
func (m *Machine) Plain(v Value) Value {
	return copier{m: m, copies: map[Value]Value{}, asJSON: true}.copy(v)
}

const toJSONKey = "toJSON"

// Sent returns a value as it goes over the wire. That takes a copy only in a program that has a toJSON.
func (m *Machine) Sent(v Value) Value {
	if !m.hasToJSON {
		return v
	}
	return m.Plain(v)
}

// A Cloner is a native container that a deep copy does not share.
type Cloner interface {
	Value
	Clone(m *Machine, copyPart func(Value) Value) Value
}

type copier struct {
	m      *Machine
	copies map[Value]Value
	asJSON bool
}

func (c copier) copy(v Value) Value {
	m, copies := c.m, c.copies
	spent := m.Heap.Budget.Enter(v.Span())
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if isPrimitive(v) {
		return v
	}
	if done, ok := copies[v]; ok {
		return done
	}
	switch v := v.(type) {
	case *value.Choice:
		return m.MapOptions(v, c.copy)
	case *value.Array:
		if IsIterator(v) {
			return m.Heap.NewObject(v.At)
		}
		items, rest := m.Slots(v, v.At)
		array := m.NewList(v.At, nil, rest)
		copies[v] = array
		for _, item := range items {
			array.Append(m.Heap, value.Item{Value: c.copy(item.Value), If: item.If})
		}
		return array
	case *value.Object:
		if unknown := v.Escaped(); unknown != nil {
			return unknown
		}
		if c.asJSON {
			if toJSON, ok := m.Get(v, value.String{Text: toJSONKey, At: v.At}).(*Function); ok {
				return c.copy(m.Call(v.At, toJSON, v))
			}
		}
		object := m.Heap.NewObject(v.At)
		copies[v] = object
		entries, rest := m.Entries(v)
		m.Assign(object, nil, rest)
		for _, entry := range entries {
			entry.Value = c.copy(entry.Value)
			object.Put(m.Heap, entry)
		}
		return object
	case Cloner:
		return v.Clone(m, c.copy)
	case *Function, *nativeFunc, Symbol:
		if c.asJSON {
			return value.Undefined{At: v.Span()}
		}
	}
	return v
}

// Export is value.Export within the budget: shared values can make a small heap a huge tree.
func (m *Machine) Export(v Value) *jsontree.Node {
	if spent := m.Heap.Budget.Step(v.Span()); spent != nil {
		v = spent
	}
	node := value.Export(v)
	m.Heap.Budget.Work(countNodes(node))
	return node
}

func countNodes(node *jsontree.Node) int {
	count := 1
	for _, item := range node.Elements() {
		count += countNodes(item)
	}
	for _, member := range node.Fields() {
		count += countNodes(member.Value)
	}
	return count
}

// FromJSON returns the value of a JSON tree, with its places and unknowns.
func (m *Machine) FromJSON(node *jsontree.Node) Value {
	rest := value.Import(node.Unknown)
	switch node.Kind {
	case jsontree.Null:
		return value.Null{At: node.At}
	case jsontree.Bool:
		return value.Bool{True: node.IsTrue(), At: node.At}
	case jsontree.Number:
		return value.Number{Float: parseNumber(node.Text), At: node.At}
	case jsontree.String:
		return value.String{Text: node.Text, At: node.At}
	case jsontree.Array:
		items := make([]value.Item, len(node.Items))
		for i, item := range node.Items {
			items[i] = value.Item{Value: m.FromJSON(item), If: conditionOf(item)}
		}
		return m.NewList(node.At, items, rest)
	case jsontree.Object:
		object := m.Heap.NewObject(node.At)
		m.Assign(object, nil, rest)
		for _, member := range node.Members {
			key := value.String{Text: member.Key, At: member.At}
			object.Put(m.Heap, value.Entry{Key: key, Value: m.FromJSON(member.Value), If: conditionOf(member.Value)})
		}
		for _, replaced := range node.Replaced {
			if entry, ok := object.Lookup(replaced.Key); ok && entry.If == nil {
				entry.Replaces = append(entry.Replaces, value.String{Text: replaced.Key, At: replaced.At})
				object.Put(m.Heap, entry)
			}
		}
		return object
	}
	return rest
}

func conditionOf(node *jsontree.Node) *value.Unknown {
	if !node.Conditional {
		return nil
	}
	return value.Unknownf(node.At, "this part is there only on some paths")
}
