package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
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
		e.Heap.Budget.Work(m.decl.Size() / 8)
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
