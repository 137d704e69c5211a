package interp

import (
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/syntax"
)

// The functions here take the place of the usual ones while the engine has a tracer.

func (m *Machine) tracedVariable(cell *value.Cell, name syntax.Node, v Value) Value {
	m.Tracer.Use(eval.Slot{Cell: cell}, v)
	if m.Tracer.VariablePredatesCall(cell) && eval.IsPlaceholder(v) && changesIn(name.Span().File).MayHaveChanged(name.Text(), v) {
		return m.Tracer.Changed(v, name.Span())
	}
	return v
}

func (m *Machine) tracedMember(object *value.Object, key value.String) Value {
	if object.HoldsPayload() && !IsSymbolic(key) {
		return m.payloadMember(object, key)
	}
	v := m.getFrom(object, key, object)
	// An instance that is made on first use outlives the call too.
	isOld := m.Tracer.PredatesCall(object)
	if !isOld && (object.Tag == nil || isPrimitive(v) && IsTruthy(v)) || !eval.IsPlaceholder(v) {
		return v
	}
	_, isNull := v.(value.Null)
	_, isOwn := object.Lookup(key.Text)
	if name := "." + key.Text; isNull && isOld ||
		(isOwn || object.Tag != nil) && (changesIn(key.At.File).MayHaveChanged(name, v) || changesIn(object.At.File).MayHaveChanged(name, v)) {
		return m.Tracer.Changed(v, key.At)
	}
	return v
}

func (m *Machine) payloadMember(object *value.Object, key value.String) Value {
	entry, found := object.Lookup(key.Text)
	if !found {
		if inherited := m.inherited(object, key, object); isCode(inherited) {
			return inherited
		}
	} else if entry.Value = m.fetch(entry.Value, object); entry.If == nil && entry.Unless == nil {
		return entry.Value
	}
	v, presence := m.Tracer.Lookup(object.Rest(), key)
	if entry.Unless.InputKind() == value.Payload && presence == dispatch.Present {
		return v
	}
	if entry.If == nil && found && presence == dispatch.Absent {
		return entry.Value
	}
	return m.Heap.Either(entry.Value, v, object.Rest().Computed())
}

// tracedHas answers "in" for the payload, and returns nil for other objects.
func (m *Machine) tracedHas(object *value.Object, key value.String) Value {
	if !object.HoldsPayload() {
		m.search(object, key)
		return nil
	}
	entry, found := object.Lookup(key.Text)
	if found && entry.If == nil {
		return nil
	}
	_, presence := m.Tracer.Lookup(object.Rest(), key)
	if presence == dispatch.Maybe || found && presence == dispatch.Absent {
		return object.Rest().Computed()
	}
	return value.Bool{True: presence == dispatch.Present, At: key.At}
}

func (m *Machine) tracedIndex(v, key Value, at source.Span) Value {
	if text, ok := key.(value.String); ok && text.At.Start >= at.Start && text.At.End <= at.End && text.At.File == at.File {
		return m.index(v, key, at) // the key is written here
	}
	return m.Each(v, func(v Value) Value {
		return m.Each(key, func(key Value) Value {
			unknown, isUnknown := key.(*value.Unknown)
			object, isObject := v.(*value.Object)
			if isObject && isUnknown && object.HoldsPayload() {
				return m.Tracer.Index(unknown, at)
			}
			if m.search(v, key); isUnknown {
				key = unknown.Computed()
				if whole, ok := v.(*value.Unknown); ok && whole.Input != nil {
					return whole.Part()
				}
			}
			return m.index(v, key, at)
		})
	})
}

func (m *Machine) search(table, key Value) {
	m.Tracer.Search(key, func() ([]value.Entry, *value.Unknown) {
		if object, ok := table.(*value.Object); ok && object.Tag != nil {
			return m.methodsOf(object), object.Rest()
		} else if ok {
			return object.Entries(), object.Rest()
		}
		return m.Entries(table)
	})
}

// methodsOf lists the members of an instance that a name can select.
func (m *Machine) methodsOf(object *value.Object) (methods []value.Entry) {
	for holder := object; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		for _, entry := range holder.Entries() {
			if isCode(entry.Value) && entry.Key.Text != "constructor" {
				methods = append(methods, entry)
			}
		}
	}
	return methods
}

// RunGetters runs those of an object, and of the prototypes that the traced call has made, and undoes what they change.
func (m *Machine) RunGetters(owner Value) {
	for holder, _ := owner.(*value.Object); holder != nil && !m.Tracer.PredatesCall(holder); holder, _ = holder.Tag.(*value.Object) {
		for _, entry := range holder.Entries() {
			if _, computed := entry.Value.(*accessor); computed {
				m.Peek(func() { m.fetch(entry.Value, owner) })
			}
		}
	}
}

// tracedBinary returns the result of an operator where an input changes it, and else nil. No operand is a choice.
func (m *Machine) tracedBinary(operator string, left, right Value) Value {
	if isEquality(operator) && !m.Tracer.Compare(left, right) {
		return value.Bool{True: operator[0] == '!'}
	}
	return m.Tracer.Operate(operator == "+", left, right)
}

// unpack reads a member for a part of a pattern. Under a tracer that is no use of it yet, if it goes to a variable.
func (m *Machine) unpack(from, key Value, part, target syntax.Node, s *scope) Value {
	read := func() Value { return m.Index(from, key, part.Span()) }
	if m.Tracer == nil {
		return read()
	}
	if left := target.Field("left"); left.Exists() {
		target = left
	}
	if cell := s.lookup(target.Text()); cell != nil && !m.Tracer.VariablePredatesCall(cell) {
		return m.Tracer.Unpack(eval.Slot{Cell: cell}, read)
	}
	return read()
}

// isPlainComparison reports whether an expression is a strict comparison that calls and assigns nothing.
func isPlainComparison(n syntax.Node) bool {
	operator := n.Field("operator").Kind()
	return (operator == "===" || operator == "!==") && !strings.ContainsAny(n.Text(), "(+-`")
}

// caseBody returns the clause that holds the code for a case, which several labels may share.
func caseBody(clause syntax.Node) syntax.Node {
	for !clause.Field("body").Exists() && clause.NextNamed().Exists() {
		clause = clause.NextNamed()
	}
	return clause
}
