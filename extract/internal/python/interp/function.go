package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A ParamKind is numbered as in Python's inspect module.
type ParamKind int

// The kinds of parameter.
const (
	PositionalOnly ParamKind = iota
	PositionalOrKeyword
	VarPositional
	KeywordOnly
	VarKeyword
)

// A Param is a parameter of a function.
type Param struct {
	Name value.String
	Kind ParamKind
	// Default is nil if there is none.
	Default Value
}

// A Function is a closure of a def or a lambda.
type Function struct {
	Name   value.String
	Params []Param
	// Attrs holds __annotations__, and what has been assigned to attributes.
	Attrs *value.Object
	// Scope is where the function was written.
	Scope *Scope
	// Unknown is set when this stands for whatever an unknown decorator made of the function.
	Unknown *value.Unknown
	*code
}

// code is what all closures of one definition share.
type code struct {
	Node                 syntax.Node
	IsAsync, IsGenerator bool
	// variables is how many the last call had, so that the next makes room for them at once.
	variables int
}

// Span implements value.Value.
func (c *code) Span() source.Span { return c.Node.Span() }

// Span implements value.Value.
func (f *Function) Span() source.Span { return f.Name.At }

func (m *Machine) codeOf(n syntax.Node) *code {
	if known := m.codes[n]; known != nil {
		return known
	}
	c := &code{Node: n, IsAsync: n.First().Kind() == "async"}
	if strings.Contains(n.Text(), "yield") {
		n.Field("body").Walk(func(n syntax.Node) bool {
			c.IsGenerator = c.IsGenerator || n.Kind() == "yield"
			return n.Kind() != "function_definition" && n.Kind() != "lambda"
		})
	}
	m.codes[n] = c
	return c
}

func (m *Machine) define(n syntax.Node, s *Scope) Value {
	s = m.withTypeParameters(n, s)
	name := n.Field("name")
	f := &Function{Name: value.String{Text: cmp.Or(name.Text(), "<lambda>"), At: m.span(cmp.Or(name, n), s)}, Attrs: m.Dict(), Scope: s, code: m.codeOf(n)}
	annotations, kind := m.Dict(), PositionalOrKeyword
	for node := range n.Field("parameters").Named() {
		param, name := Param{Kind: kind}, node
		for name.FirstNamed().Exists() {
			name = name.FirstNamed()
		}
		switch text := node.Text(); {
		case text == "/":
			for i := range f.Params {
				f.Params[i].Kind = PositionalOnly
			}
			continue
		case text == "*":
			kind = KeywordOnly
			continue
		case strings.HasPrefix(text, "**"):
			param.Kind = VarKeyword
		case isSplat(node):
			param.Kind, kind = VarPositional, KeywordOnly
		}
		param.Name = value.String{Text: name.Text(), At: m.span(name, s)}
		if fallback := node.Field("value"); fallback.Exists() {
			param.Default = m.eval(fallback, s)
		}
		if annotation := node.Field("type"); annotation.Exists() {
			annotations.Set(m.Heap, param.Name, m.annotation(annotation, s))
		}
		f.Params = append(f.Params, param)
	}
	if annotation := n.Field("return_type"); annotation.Exists() {
		m.Put(annotations, "return", m.annotation(annotation, s))
	}
	m.Put(f.Attrs, "__annotations__", annotations)
	return f
}

// docstring returns the string that a block begins with, or None.
func (m *Machine) docstring(body syntax.Node, s *Scope) Value {
	first := body.FirstNamed()
	if text := first.FirstNamed(); first.Kind() == "expression_statement" && strings.HasSuffix(text.Kind(), "string") && !text.Child("interpolation").Exists() {
		return m.eval(text, s)
	}
	return m.None()
}

func (m *Machine) invoke(f *Function, c *Call) Value {
	if f.Unknown != nil && m.Tracer == nil { // the wrapper most likely calls the function, with arguments of its own
		c = &Call{Machine: m, Rest: f.Unknown, MoreKeywords: f.Unknown}
	}
	s := m.newScope(functionScope, f.Scope)
	if !m.bind(f, c, s) {
		return m.Nothing()
	}
	run := func() Value { return m.runBody(f, c, s) }
	switch {
	case f.IsGenerator:
		return m.NewGenerator(func(yield func(Value)) { s.yield = yield; run() })
	case f.IsAsync:
		return &Coroutine{Function: f, run: run, result: m.Heap.NewCell(value.Undefined{})}
	}
	return run()
}

func (m *Machine) runBody(f *Function, c *Call, s *Scope) Value {
	at, body := m.At, f.Node.Field("body")
	run := func() Value {
		if f.Node.HasError() && f.Node.Child("ERROR").Exists() {
			return m.skip(f.Node, s, syntaxErrorAt(f.Node.Child("ERROR")))
		}
		if f.Node.Kind() == "lambda" {
			return m.eval(body, s)
		}
		return m.Body(m.None(), func() { m.execBlock(body, s) })
	}
	var result Value
	if s.Module.IsModel {
		result = run()
	} else {
		args := slices.Clip(c.Args)
		for _, keyword := range c.Keywords {
			args = append(args, keyword.Value)
		}
		frame := &eval.Frame{Code: f.code, Callee: f, At: at, Args: args}
		if plain := run; m.Tracer != nil {
			for _, keyword := range c.Keywords {
				frame.Args = append(frame.Args, m.Int(slices.IndexFunc(f.Params, func(param Param) bool { return param.Name.Text == keyword.Key.Text })))
			}
			if c.MoreKeywords != nil {
				frame.Args = append(frame.Args, c.MoreKeywords)
			}
			run = func() Value { return m.OnEnter(f, c, frame, plain) }
		}
		result = m.Enter(frame, run, func(unknown *value.Unknown) Value { return m.skip(body, s, unknown) })
	}
	m.At, f.variables = at, len(s.Vars.Entries())
	if unknown := cmp.Or(m.Heap.Budget.Spent(), f.Unknown); unknown != nil {
		return unknown
	}
	return result
}

// bind gives the parameters their values, or throws.
func (m *Machine) bind(f *Function, c *Call, s *Scope) bool {
	args, keywords := c.Args, slices.Clone(c.Keywords)
	more, unpacks := c.MoreKeywords, m.Tracer != nil && c.MoreKeywords.InputKind() == value.Payload
	if unpacks {
		more = m.passRest(f, more)
	}
	s.Vars.Reserve(max(len(f.Params), f.variables))
	for _, param := range f.Params {
		var v Value
		switch {
		case param.Kind == VarPositional:
			v, args = m.Sequence(m.Types.Tuple, append(itemsOf(args), c.Tail...), c.Rest), nil
		case param.Kind == VarKeyword:
			dict := m.Dict()
			m.Merge(dict, keywords, more)
			v, keywords = dict, nil
		case param.Kind != KeywordOnly && len(args) > 0:
			v, args = args[0], args[1:]
		case unpacks && !slices.ContainsFunc(keywords, func(keyword value.Entry) bool { return keyword.Key.Text == param.Name.Text }):
			v = m.fromPayload(f, param, c.MoreKeywords, s)
		default:
			v, keywords = m.bindByName(param, c, keywords)
		}
		if v == nil {
			m.Raise("TypeError", "%s() lacks the argument %q", f.Name.Text, param.Name.Text)
			return false
		}
		s.Vars.Set(m.Heap, param.Name, v)
		s.self = cmp.Or(s.self, v)
	}
	if i := slices.IndexFunc(keywords, func(keyword value.Entry) bool { return keyword.If == nil }); i >= 0 {
		m.Raise("TypeError", "%s() does not take the argument %q", f.Name.Text, keywords[i].Key.Text)
	} else if len(args) > 0 {
		m.Raise("TypeError", "%s() is given too many arguments", f.Name.Text)
	}
	return !m.Ended()
}

// bindByName returns the value of a parameter that no known position gives, or nil, and the keywords that are left.
func (m *Machine) bindByName(param Param, c *Call, keywords []value.Entry) (Value, []value.Entry) {
	v := param.Default
	if param.Kind != PositionalOnly {
		if i := slices.IndexFunc(keywords, func(keyword value.Entry) bool { return keyword.Key.Text == param.Name.Text }); i >= 0 {
			given := keywords[i]
			if given.If == nil {
				v = nil
			}
			return m.Heap.Either(given.Value, v, given.If), slices.Delete(keywords, i, i+1)
		}
		v = m.Heap.Either(v, unknownOrNil(c.MoreKeywords), c.MoreKeywords)
	}
	if unknown := c.Unplaced(); unknown != nil && param.Kind != KeywordOnly {
		v = m.Heap.Either(v, m.PartOf(m.Sequence(m.Types.Tuple, c.Tail, nil), unknown), unknown)
	}
	return v, keywords
}

func itemsOf(values []Value) []value.Item {
	items := make([]value.Item, len(values))
	for i, v := range values {
		items[i].Value = v
	}
	return items
}

// A Coroutine is a call of an async function. It runs when it is awaited.
type Coroutine struct {
	Function *Function
	run      func() Value
	result   *value.Cell
}

// Span implements value.Value.
func (c *Coroutine) Span() source.Span { return c.Function.Span() }

// Await runs a coroutine, unless it has run, and returns its result. Any other value is its own result.
func (m *Machine) Await(v Value) Value {
	switch v := v.(type) {
	case *value.Choice:
		return m.Each(v, m.Await)
	case *Coroutine:
		if result := withoutAbsent(v.result.Get()); !IsAbsent(result) {
			return result
		}
		result := v.run()
		if !m.Ended() {
			v.result.Set(m.Heap, result)
		}
		return result
	}
	if method := m.Special(v, "__await__"); method != nil {
		result := m.Call(method)
		if generator, ok := result.(*Generator); ok {
			return m.skip(syntax.Node{}, nil, value.Unknownf(generator.At, "an __await__ that yields is not evaluated"))
		}
		return result
	}
	return v
}
