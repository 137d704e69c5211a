package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/value"
)

// maxOverloads bounds how many declarations of one name are considered.
const maxOverloads = 256

// A function is one overload, with what its prototype and its definition say.
type function struct {
	member
	params   []param
	result   *ctype
	variadic bool
	// constant is set for a const method, and converts for a conversion operator.
	constant, converts bool
	static, virtual    bool
	signature          string

	// body is nil for a prototype. A definition that cannot be read has a fault instead.
	body, initializers *node
	fault              *unknown
	// rivals are further definitions with the same signature.
	rivals []*function
}

type param struct {
	name        string
	typ         *ctype
	isPack      bool
	declaration *node
	// fallback is the default argument, which is written in fallbackIn.
	fallback   *node
	fallbackIn member
}

type overloadKey struct {
	class *class
	name  string
}

// resolve returns the methods of a class that have a name.
func (e *evaluator) resolve(c *class, word string) []*function {
	key := overloadKey{c, word}
	functions, ok := e.overloads[key]
	if !ok {
		members := e.membersOf(c, word)
		if word == c.decl.Name || word == "~" {
			members = e.ownMembers(c, word)
		}
		functions = e.merge(members)
		e.overloads[key] = functions
	}
	return functions
}

// merge pairs prototypes with their definitions, and drops the methods that others override.
func (e *evaluator) merge(members []member) []*function {
	var functions []*function
	for _, m := range members[:min(len(members), maxOverloads)] {
		if m.decl.Kind != program.Function {
			continue
		}
		next := e.functionOf(m)
		i := slices.IndexFunc(functions, func(fn *function) bool { return fn.signature == next.signature })
		if i < 0 && m.decl.Defined {
			// A type may be spelled in two ways that are not seen to be one.
			i = soleUndefined(functions, next, members)
		}
		if i < 0 {
			functions = append(functions, next)
		} else {
			functions[i] = combine(functions[i], next)
		}
	}
	return functions
}

func soleUndefined(functions []*function, definition *function, members []member) int {
	fits := func(fn *function) bool {
		return !fn.decl.Defined && fn.class == definition.class && len(fn.params) == len(definition.params)
	}
	if len(members) != 2 {
		return -1
	}
	return slices.IndexFunc(functions, fits)
}

func combine(first, second *function) *function {
	merged := *first
	switch {
	case first.class != second.class:
	case first.decl.Defined && second.decl.Defined:
		merged.rivals = append(slices.Clip(first.rivals), second)
	case second.decl.Defined:
		merged = *second
	}
	merged.virtual, merged.static = first.virtual || second.virtual, first.static || second.static
	merged.params = slices.Clone(merged.params)
	for i := range merged.params {
		for _, from := range []*function{first, second} {
			if merged.params[i].fallback == nil && i < len(from.params) {
				merged.params[i].fallback, merged.params[i].fallbackIn = from.params[i].fallback, from.params[i].fallbackIn
			}
		}
	}
	return &merged
}

func (e *evaluator) functionOf(m member) *function {
	fn := e.functions[m]
	if fn == nil {
		e.heap.Budget.Work(m.decl.Size() / 8)
		fn = e.frameOf(m).readFunction(m)
		e.functions[m] = fn
	}
	return fn
}

func (f *frame) readFunction(m member) *function {
	definition := m.decl.Syntax()
	fn := &function{member: m, result: autoType, static: m.decl.Static, virtual: m.decl.Virtual}
	declarator := definition.Field("declarator")
	for declarator != nil && declarator.Field("parameters") == nil {
		if cast := declarator; cast.Is("operator_cast") {
			fn.converts, fn.result = true, f.specified(cast)
		}
		if declarator.Is("qualified_identifier") {
			declarator = declarator.Field("name")
		} else {
			declarator = innerDeclarator(declarator)
		}
	}
	if definition.Fault != nil || declarator == nil {
		fn.fault, fn.variadic, fn.signature = unsupported(definition), true, "?"
		return fn
	}
	if m.decl.Defined {
		fn.body, fn.initializers = definition.Field("body"), definition.Child("field_initializer_list")
	}
	if definition.Field("type") != nil {
		fn.result = f.resultType(definition)
	}
	f.readSignature(fn, declarator)
	return fn
}

func (f *frame) resultType(definition *node) *ctype {
	t := f.specified(definition)
	for d := definition.Field("declarator"); d != nil && d.Kind != "function_declarator"; d = innerDeclarator(d) {
		if d.Kind == "pointer_declarator" {
			t = pointerTo(t, false)
		} else {
			referring := *t
			referring.reference = true
			t = &referring
		}
	}
	return t
}

func (f *frame) readSignature(fn *function, declarator *node) {
	if trailing := declarator.Child("trailing_return_type"); trailing != nil {
		fn.result = f.described(trailing.Last())
	}
	var signature strings.Builder
	for _, declaration := range declarator.Field("parameters").Children() {
		t, id := f.declared(declaration, declaration.Field("declarator"))
		if t.kind == kindVoid {
			continue
		}
		p := param{name: nameOf(id).last, typ: t, declaration: declaration, fallback: declaration.Field("default_value"), fallbackIn: fn.member}
		p.isPack = declaration.Kind == "variadic_parameter_declaration"
		fn.params, fn.variadic = append(fn.params, p), fn.variadic || p.isPack
		signature.WriteString(t.signature() + ",")
	}
	if fn.constant = isConstant(declarator); fn.constant {
		signature.WriteString("const")
	}
	if qualifier := declarator.Child("ref_qualifier"); qualifier != nil {
		signature.WriteString(qualifier.Text)
	}
	fn.signature = signature.String()
}

// run calls a function that has been chosen.
func (c *call) run(fn *function) value.Value {
	switch {
	case fn.fault != nil:
		c.ran[fn.decl] = true
		if c.reaching[fn.decl] {
			c.noteGap(fn.fault)
		}
		return c.giveUp(fn.fault)
	case fn.body == nil:
		return c.withoutBody(fn)
	}
	c.ran[fn.decl] = true
	inner := c.frameOf(fn.member)
	if len(c.typeArgs) > 0 {
		inner.bindTypes(c.typeArgs)
		fn = combine(inner.readFunction(fn.member), fn)
	}
	if fn.class != nil && !fn.static {
		inner.this = c.self
	}
	if c.reaching[fn.decl] {
		inner.ending = c.endingOf(fn)
	}
	return inner.enter(fn, c)
}

// enter binds the parameters, and runs the body in this frame.
func (f *frame) enter(fn *function, c *call) value.Value {
	defer f.heap.Budget.Leave()
	if spent := f.heap.Budget.Enter(c.at); spent != nil {
		return spent
	}
	for i, p := range fn.params {
		var arg value.Value
		switch {
		case p.isPack:
			f.bind(p.name, &pack{values: c.args[min(i, len(c.args)):], at: c.at})
			continue
		case i < len(c.args):
			arg = c.args[i]
		case p.fallback != nil:
			arg = f.frameOf(p.fallbackIn).eval(p.fallback)
		default:
			arg = value.Unknownf(c.at, "the argument %s is not known here", p.name)
		}
		f.bind(p.name, f.variable(f.pass(arg, p.typ, c.at), p.typ))
	}
	f.result, f.returns = fn.result, f.newExit()
	if f.this != nil && fn.class != nil && fn.decl.Name == fn.class.decl.Name {
		f.runInitializers(fn.initializers, c.at)
	}
	f.exec(fn.body)
	result := f.arrive(f.returns, void())
	if spent := f.heap.Budget.Spent(); spent != nil {
		return spent
	}
	return result
}

// variable returns the place of a variable, given what pass returned for it.
func (f *frame) variable(v value.Value, t *ctype) value.Value {
	if t.reference {
		return v
	}
	place := f.temporary(v, t)
	place.readOnly = t.constant
	return place
}

// withoutBody stands for a function of which only the prototype is known.
func (c *call) withoutBody(fn *function) value.Value {
	c.undefined = append(c.undefined, fn.decl)
	cause := value.Unknownf(c.at, "the definition of %s is not in the files that were read; add its file to `files`", c.name)
	args := slices.Clone(c.args)
	for i, p := range fn.params[:min(len(fn.params), len(args))] {
		if !p.typ.reference || p.typ.constant {
			args[i] = readOnly(args[i])
		}
	}
	if c.self != nil && !fn.static {
		args = append(args, c.self.constant(fn.constant))
	}
	c.handOver(cause, args)
	if fn.result.kind == kindBool || fn.result.kind == kindVoid {
		return cause
	}
	return c.opaque(fn.result, cause)
}
