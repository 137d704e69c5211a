package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Call holds the arguments of a call.
type Call struct {
	*Machine
	// Args are the arguments whose positions are known. Tail holds later ones, and Rest says why there may be more.
	Args []Value
	Tail []value.Item
	Rest *value.Unknown
	// Keywords may be conditional, and MoreKeywords says why there may be others.
	Keywords     []value.Entry
	MoreKeywords *value.Unknown
	// Name is the last name in the callee's expression, if there is one.
	Name         string
	IsDecoration bool
	// Written is the callee's expression, for a call in the project's code.
	Written syntax.Node
}

// Unplaced says why the number of positional arguments is not known, or is nil.
func (c *Call) Unplaced() *value.Unknown {
	if len(c.Tail) > 0 {
		return cmp.Or(c.Tail[0].If, c.Rest)
	}
	return c.Rest
}

// Arg returns the argument at a position, or value.Undefined.
func (c *Call) Arg(i int) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return cmp.Or[Value](unknownOrNil(c.Unplaced()), value.Undefined{})
}

// Named returns the argument with a position or a keyword, or else a fallback.
func (c *Call) Named(i int, keyword string, fallback Value) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	v, _ := c.bindByName(Param{Name: c.Str(keyword), Kind: PositionalOrKeyword, Default: fallback}, c, slices.Clone(c.Keywords))
	return v
}

// Text returns the argument at a position if it is a string, and "" otherwise.
func (c *Call) Text(i int) string {
	text, _ := Plain(c.Arg(i)).(value.String)
	return text.Text
}

// WithArgs returns the call with other arguments in the known positions.
func (c *Call) WithArgs(args ...Value) *Call {
	other := *c
	other.Args = args
	return &other
}

func (c *Call) after(self Value) *Call { return c.WithArgs(slices.Concat([]Value{self}, c.Args)...) }

// All returns every argument that is known.
func (c *Call) All() []Value {
	all := slices.Clone(c.Args)
	for _, item := range c.Tail {
		all = append(all, item.Value)
	}
	for _, keyword := range c.Keywords {
		all = append(all, keyword.Value)
	}
	return all
}

// A Native is a function that is written in Go.
type Native struct {
	Run func(*Call) Value
	// Binds makes it a method when it is an attribute of a class.
	Binds bool
}

// Span implements value.Value.
func (*Native) Span() source.Span { return source.Span{} }

// Func makes a function that sees its arguments as they are.
func Func(run func(*Call) Value) *Native { return &Native{Run: run} }

// Pure makes a function that sees only known arguments. It runs for each option of a choice, and an unknown is its own result.
func Pure(run func(*Call) Value) *Native {
	var each func(c *Call) Value
	each = func(c *Call) Value {
		for i, arg := range c.Args {
			switch arg := arg.(type) {
			case *value.Unknown:
				return arg
			case *value.Choice:
				return c.Each(arg, func(option Value) Value {
					return each(c.WithArgs(slices.Concat(c.Args[:i], []Value{option}, c.Args[i+1:])...))
				})
			}
		}
		unknown := cmp.Or(c.Unplaced(), c.MoreKeywords)
		for _, keyword := range c.Keywords {
			unknown = cmp.Or(unknown, keyword.If, value.UnknownOf(keyword.Value))
		}
		if unknown != nil {
			return unknown
		}
		return run(c)
	}
	return &Native{Run: each}
}

// Call calls any value with positional arguments.
func (m *Machine) Call(callee Value, args ...Value) Value {
	return m.Apply(callee, &Call{Machine: m, Args: args})
}

// CallMethod calls an attribute of a value.
func (m *Machine) CallMethod(receiver Value, name string, args ...Value) Value {
	return m.Apply(m.GetAttr(receiver, name), &Call{Machine: m, Args: args, Name: name})
}

// Apply calls any value as a call describes.
func (m *Machine) Apply(callee Value, c *Call) Value {
	if m.Ended() {
		return m.Nothing()
	}
	spent := m.Heap.Budget.Enter(m.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if m.OnApply != nil {
		return m.OnApply(callee, c, func() Value { return m.applyKind(callee, c) })
	}
	return m.applyKind(callee, c)
}

func (m *Machine) applyKind(callee Value, c *Call) Value {
	switch callee := callee.(type) {
	case *Function:
		return m.invoke(callee, c)
	case *Native:
		return callee.Run(c)
	case *Method:
		return m.Apply(callee.Func, c.after(callee.Self))
	case *Alias:
		return m.Apply(callee.Origin, c)
	case *value.Choice:
		at := m.At
		return m.Each(present(callee), func(option Value) Value { m.At = at; return m.Apply(option, c) })
	case *value.Unknown:
		return m.CallUnknown(callee, c)
	}
	if method := m.Special(callee, "__call__"); method != nil {
		if class, ok := callee.(*Class); ok && m.Tracer != nil {
			return m.tracedClass(class, c, func() Value { return m.Apply(method, c) })
		}
		return m.Apply(method, c)
	}
	return m.Raise("TypeError", "a %s is not callable", m.TypeOf(callee).Name.Text)
}

// present drops None from a choice that is about to be used: the condition that guards the use is not known to go with it.
func present(v Value) Value {
	if _, ok := v.(*value.Choice); ok {
		return value.Keep(v, func(option Value) bool { return !IsNone(option) })
	}
	return v
}

// lastName returns the last name in an expression, such as "append".
func lastName(n syntax.Node) string {
	switch n.Kind() {
	case "attribute":
		return n.Field("attribute").Text()
	case "identifier":
		return n.Text()
	}
	return ""
}

func (m *Machine) evalCall(n syntax.Node, s *Scope) Value {
	callee := n.First()
	name, isMethod := lastName(callee), callee.Kind() == "attribute"
	if isMethod {
		callee = callee.First()
	} else if result := m.evalScopedCall(name, n, s); result != nil {
		return result
	}
	subject := m.eval(callee, s)
	c := m.arguments(n.Field("arguments"), s)
	at := m.span(n, s)
	if !s.isPlaceless {
		c.Written = n.First()
	}
	if c.Name, m.At = name, at; !isMethod {
		return m.Apply(subject, c)
	}
	return m.Each(present(subject), func(receiver Value) Value {
		m.At = at
		return m.Apply(m.GetAttr(receiver, name), c)
	})
}

// evalScopedCall evaluates a call of a built-in that sees its caller's scope, and gives nil for any other.
func (m *Machine) evalScopedCall(name string, n syntax.Node, s *Scope) Value {
	if !slices.Contains([]string{"super", "globals", "locals", "vars", "eval", "exec"}, name) || s.owner(name) != nil {
		return nil
	}
	list := n.Field("arguments")
	switch name {
	case "super":
		m.At = m.span(n, s)
		return m.evalSuper(m.arguments(list, s), s)
	case "globals":
		return s.Module.Scope.Vars
	case "locals", "vars":
		if !list.FirstNamed().Exists() {
			if m.Tracer != nil {
				m.Tracer.UseAll(s.Vars)
			}
			dict := m.Dict()
			m.Update(dict, s.Vars)
			return dict
		}
	case "eval", "exec":
		c := m.arguments(list, s)
		m.At = m.span(n, s)
		return m.skipText(name, c, s)
	}
	return nil
}

func (m *Machine) arguments(list syntax.Node, s *Scope) *Call {
	c := &Call{Machine: m}
	if list.Kind() == "generator_expression" {
		c.Args = []Value{m.eval(list, s)}
		return c
	}
	add := func(item value.Item) {
		if item.If == nil && c.Unplaced() == nil {
			if c.Args == nil {
				c.Args = make([]Value, 0, list.NamedCount())
			}
			c.Args = append(c.Args, item.Value)
		} else {
			c.Tail = append(c.Tail, item)
		}
	}
	for argument := range list.Named() {
		switch {
		case argument.Kind() == "keyword_argument":
			name := argument.First()
			c.Keywords = append(c.Keywords, value.Entry{Key: value.String{Text: name.Text(), At: m.span(name, s)}, Value: m.eval(name.NextNamed(), s)})
		case argument.Kind() == "dictionary_splat":
			entries, rest := m.Entries(m.eval(argument.FirstNamed(), s))
			c.Keywords, c.MoreKeywords = append(c.Keywords, entries...), cmp.Or(c.MoreKeywords, rest)
		case isSplat(argument):
			items, rest := m.Items(m.eval(argument, s))
			if m.Heap.Budget.Work(len(items)); rest != nil {
				c.Rest = rest
			}
			for _, item := range items {
				add(item)
			}
		default:
			add(value.Item{Value: m.eval(argument, s)})
		}
	}
	return c
}
