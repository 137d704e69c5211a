package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// The functions here take the place of the usual ones while the engine has a tracer.

func (m *Machine) tracedVariable(name syntax.Node, v Value, s *Scope) Value {
	owner := s.owner(name.Text())
	if owner == nil {
		return v
	}
	m.Tracer.Use(eval.Slot{Object: owner.Vars, Name: name.Text()}, v)
	if !s.isPlaceless && eval.IsPlaceholder(v) && m.Tracer.PredatesCall(owner.Vars) && changesIn(name.Span().File).MayHaveChanged(name.Text(), v) {
		return m.Tracer.Changed(v, name.Span())
	}
	return v
}

func (m *Machine) tracedAttribute(attrs *value.Object, class *Class, name string, v Value) Value {
	if name == "__dict__" {
		m.Tracer.UseAll(attrs)
		return v
	}
	m.Tracer.Use(eval.Slot{Object: attrs, Name: name}, v)
	// An instance that is made on first use outlives the call too.
	if IsAbsent(v) || !eval.IsPlaceholder(v) || class.IsModel {
		return v
	}
	if truth, _ := m.Truth(v); (!truth || m.Tracer.PredatesCall(attrs)) && changesIn(m.At.File).MayHaveChanged("."+name, v) {
		return m.Tracer.Changed(v, m.At)
	}
	return v
}

// lookUp reads a key from a payload's Rest. The result is, or may be, value.Undefined.
func (m *Machine) lookUp(rest *value.Unknown, key value.String) (Value, dispatch.Presence) {
	v, presence := m.Tracer.Lookup(rest, key)
	if container, ok := v.(interface{ Rest() *value.Unknown }); ok {
		v = container.Rest() // an empty one is falsy, so its kind tells nothing
	}
	switch presence {
	case dispatch.Maybe:
		return m.Heap.Either(v, value.Undefined{}, rest.Computed()), presence
	case dispatch.Absent:
		m.Tracer.StandsFor(m.At, key.Text)
	case dispatch.Present:
	}
	return v, presence
}

// tracedFind is Find for one key. It returns nil for a dict that does not hold the payload.
func (m *Machine) tracedFind(dict *value.Object, key Value) Value {
	text, known := Plain(key).(value.String)
	if !dict.HoldsPayload() {
		m.Tracer.Search(Plain(key), func() ([]value.Entry, *value.Unknown) { return dict.Entries(), dict.Rest() })
		return nil
	}
	if unknown, ok := key.(*value.Unknown); ok {
		return m.MaybeAbsent(m.Tracer.Index(unknown, m.At))
	} else if !known {
		return value.Undefined{}
	}
	entry, found := dict.Lookup(text.Text)
	if found && entry.If == nil && entry.Unless == nil {
		return entry.Value
	}
	v, presence := m.lookUp(dict.Rest(), text)
	switch {
	case entry.Unless != nil && presence == dispatch.Present:
		return v
	case found && entry.If == nil && presence == dispatch.Absent:
		return entry.Value
	case found && entry.If == nil:
		v = withoutAbsent(v)
	}
	return m.Heap.Either(entry.Value, v, dict.Rest().Computed())
}

// fromPayload gives a parameter its value from the payload, as in handler(**arguments). That is no use of the key yet.
func (m *Machine) fromPayload(f *Function, param Param, rest *value.Unknown, s *Scope) Value {
	var presence dispatch.Presence
	v := m.Tracer.Unpack(eval.Slot{Object: s.Vars, Name: param.Name.Text}, func() (v Value) {
		v, presence = m.lookUp(rest, param.Name)
		return v
	})
	switch {
	case presence == dispatch.Absent && param.Default == nil:
		m.Tracer.FailMissing(param.Name)
		return nil
	case presence == dispatch.Absent:
		if IsNone(param.Default) {
			m.Tracer.StandsFor(param.Default.Span(), param.Name.Text)
		}
		return param.Default
	}
	// The libraries turn a string into the member of an enum.
	annotations, _ := m.Read(f.Attrs, "__annotations__").(*value.Object)
	if _, isText := v.(value.String); isText && annotations != nil {
		if class, ok := m.Read(annotations, param.Name.Text).(*Class); ok && !class.IsModel {
			return m.Call(class, v)
		}
	}
	return withoutAbsent(v)
}

// passRest returns what is left of a payload for **kwargs. A function without that parameter refuses those keys.
func (m *Machine) passRest(f *Function, rest *value.Unknown) *value.Unknown {
	takesAny := false
	for _, param := range f.Params {
		if takesAny = takesAny || param.Kind == VarKeyword; param.Kind == PositionalOrKeyword || param.Kind == KeywordOnly {
			m.Tracer.Bind(param.Name.Text)
			rest = rest.Without(param.Name.Text)
		}
	}
	for _, key := range m.Tracer.Call().Payload.Keys {
		if !takesAny && m.Tracer.Presence(rest, key.Name) != dispatch.Absent {
			m.Tracer.Unbound(key.Name, f.Name.At)
		}
	}
	return rest
}

// tracedClass makes an instance. If a library's constructor fills it from the payload, as
// that of a pydantic model does, a key counts as read once its attribute is used.
func (m *Machine) tracedClass(class *Class, c *Call, construct func() Value) Value {
	_, ownInit := class.Attrs.Lookup("__init__")
	var made Value
	if c.MoreKeywords.InputKind() == value.Payload && !ownInit {
		made = m.Tracer.UnpackFields(func() (Value, *value.Object) {
			made := construct()
			if instance, ok := made.(*Instance); ok {
				return made, instance.Attrs
			}
			return made, nil
		})
	} else {
		made = construct()
	}
	if instance, ok := made.(*Instance); ok && !m.Ended() {
		m.Tracer.NoteObject(instance.Attrs)
	}
	return made
}

// RunGetters runs the properties that the project's code gives an instance, and undoes what they change.
func (m *Machine) RunGetters(owner Value) {
	instance, ok := owner.(*Instance)
	if !ok {
		return
	}
	for _, class := range instance.Class.MRO {
		for _, entry := range class.Attrs.Entries() {
			if descriptor, ok := entry.Value.(*Instance); ok && !class.IsModel && !IsAbsent(m.findInClass(descriptor.Class.MRO, "__get__")) {
				m.Peek(func() { m.Attr(instance, entry.Key.Text) })
			}
		}
	}
}

// tracedReturn notes an answer that is an error's text. Any text that a handler of exceptions builds is one.
func (m *Machine) tracedReturn(n syntax.Node, v Value) Value {
	inHandler := n.Parent().Parent().Kind() == "except_clause" && strings.HasSuffix(n.FirstNamed().Kind(), "string") && strings.Contains(n.Text(), "{")
	if inHandler && value.UnknownOf(v) != nil {
		v = eval.ErrorText(m.At)
	}
	if text, ok := v.(value.String); ok && dispatch.IsErrorText(text.Text) {
		m.Tracer.Fail(m.At)
	}
	return v
}

// tracedCount forgets how far a loop counts, since later iterations show a trace nothing new. One that counts to a length may index keys.
func tracedCount(written syntax.Node, items Value) Value {
	const maxUnrolled = 3
	text := written.Text()
	if numbers, ok := items.(*value.Array); ok && len(numbers.Items()) > maxUnrolled && strings.HasPrefix(text, "range(") && !strings.Contains(text, "len(") {
		return value.Unknownf(written.Span(), "it changes with each iteration")
	}
	return items
}

// tracedLoop returns the visitor for a for loop. It tells the tracer of one that only refuses keys or values.
func (m *Machine) tracedLoop(loop syntax.Node, s *Scope, visit func(Value)) func(Value) {
	variable, refuses, hasEffect, usesValues := loop.Field("left").Text(), false, false, loop.Field("left").Kind() != "identifier"
	var locals []string
	loop.Field("body").Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "raise_statement":
			refuses = true
			return false
		case "return_statement":
			kind := n.FirstNamed().Kind()
			refuses, hasEffect = true, hasEffect || kind != "dictionary" && !strings.HasSuffix(kind, "string") && !strings.Contains(strings.ToLower(n.Text()), "error")
			return false
		case "subscript", "call":
			usesValues = usesValues || strings.Contains(n.Text(), "["+variable+"]") || strings.Contains(n.Text(), ".get("+variable)
			hasEffect = hasEffect || n.Parent().Kind() == "expression_statement"
		case "assignment":
			locals = append(locals, n.Field("left").Text())
			hasEffect = hasEffect || n.Field("left").Kind() != "identifier"
		case "await", "yield", "break_statement", "augmented_assignment":
			hasEffect = true
		}
		return !hasEffect
	})
	if !refuses || hasEffect || slices.Contains(locals, variable) {
		return visit
	}
	validation := eval.Validation{UsesValues: usesValues, ReadsOthers: m.mayReadKeys(loop.Field("body"), s)}
	return func(item Value) { m.Tracer.Validate(item, validation, visit) }
}

// mayReadKeys reports whether some code uses a variable through which it may read a key.
func (m *Machine) mayReadKeys(code syntax.Node, s *Scope) (may bool) {
	code.Walk(func(n syntax.Node) bool {
		if name := n.Text(); n.Kind() == "identifier" && s.owner(name) != nil {
			entry, _ := s.owner(name).Vars.Lookup(name)
			may = may || m.Tracer.MayRead(eval.Slot{Object: s.owner(name).Vars, Name: name}, entry.Value)
		}
		return !may
	})
	return may
}

var changesByFile = source.Derive(func(file *source.File) (eval.Changes, error) {
	found := eval.Changes{}
	tree, err := pysource.Parse(file)
	if err != nil {
		return found, err
	}
	tree.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() != "function_definition" || n.Field("name").Text() == "__init__" {
			return true
		}
		n.Walk(func(n syntax.Node) bool { addChange(found, n); return true })
		return false
	})
	return found, nil
})

func changesIn(file *source.File) eval.Changes {
	if file == nil {
		return nil
	}
	found, _ := changesByFile.Of(file) // a file whose code runs has been parsed
	return found
}

func addChange(changes eval.Changes, n syntax.Node) {
	var target syntax.Node
	switch n.Kind() {
	case "global_statement", "nonlocal_statement":
		for name := range n.Named() {
			changes[name.Text()] |= eval.Assigned
		}
	case "call":
		if isAmong(lastName(n.First()), "append add insert extend update setdefault") {
			target = n.First().Field("object")
		}
	case "assignment", "augmented_assignment":
		if left := n.Field("left"); left.Kind() == "subscript" {
			target = left.First()
		} else if left.Kind() == "attribute" {
			changes["."+lastName(left)] |= eval.Assigned
		}
	}
	if target.Kind() == "attribute" {
		changes["."+lastName(target)] |= eval.Filled
	} else if target.Kind() == "identifier" {
		changes[target.Text()] |= eval.Filled
	}
}
