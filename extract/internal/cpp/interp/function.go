package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// maxOverloads bounds how many declarations of one name are considered.
const maxOverloads = 256

// A Function is one overload, with what its prototype and its definition say.
type Function struct {
	Member
	Params             []Param
	Result             *Type
	variadic, IsLambda bool
	// Constant is set for a const method, and converts for a conversion operator.
	Constant, converts bool
	Static, virtual    bool
	explicit           bool
	// qualifier is & or && for a method that takes only such an object.
	qualifier, signature string

	// Body is nil for a prototype. A definition that cannot be read has a fault instead.
	Body, initializers *node
	fault              *value.Unknown
	// rivals are further definitions with the same signature.
	rivals []*Function
}

// A Param is a parameter of a function.
type Param struct {
	Name        string
	Type        *Type
	isPack      bool
	Declaration *node
	// Fallback is the default argument, which is written in fallbackIn.
	Fallback   *node
	fallbackIn Member
}

type overloadKey struct {
	class *Class
	name  string
}

// Methods returns the methods of a class that have a name.
func (m *Machine) Methods(c *Class, word string) []*Function {
	key := overloadKey{c, word}
	functions, ok := m.overloads[key]
	if !ok {
		members := m.MembersOf(c, word)
		if word == c.Decl.Name || word == "~" {
			members = m.ownMembers(c, word)
		}
		functions = m.Overloads(members)
		m.overloads[key] = functions
	}
	return functions
}

// Overloads pairs prototypes with their definitions, and drops the methods that others override.
func (m *Machine) Overloads(members []Member) []*Function {
	var functions []*Function
	for _, member := range members[:min(len(members), maxOverloads)] {
		if member.Decl.Kind != program.Function {
			continue
		}
		next := m.FunctionOf(member)
		i := slices.IndexFunc(functions, func(fn *Function) bool { return fn.signature == next.signature })
		if i < 0 && member.Decl.Defined {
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

func soleUndefined(functions []*Function, definition *Function, members []Member) int {
	fits := func(fn *Function) bool {
		return !fn.Decl.Defined && fn.Class == definition.Class && len(fn.Params) == len(definition.Params)
	}
	if len(members) != 2 {
		return -1
	}
	return slices.IndexFunc(functions, fits)
}

func combine(first, second *Function) *Function {
	merged := *first
	switch {
	case first.Class != second.Class:
	case first.Decl.Defined && second.Decl.Defined:
		merged.rivals = append(slices.Clip(first.rivals), second)
	case second.Decl.Defined:
		merged = *second
	}
	merged.virtual, merged.Static = first.virtual || second.virtual, first.Static || second.Static
	merged.explicit = first.explicit || second.explicit
	merged.Params = slices.Clone(merged.Params)
	for i := range merged.Params {
		for _, from := range []*Function{first, second} {
			if merged.Params[i].Fallback == nil && i < len(from.Params) {
				merged.Params[i].Fallback, merged.Params[i].fallbackIn = from.Params[i].Fallback, from.Params[i].fallbackIn
			}
		}
	}
	return &merged
}

// FunctionOf reads one declaration of a function.
func (m *Machine) FunctionOf(member Member) *Function {
	fn := m.functions[member]
	if fn == nil {
		m.Heap.Budget.Work(member.Decl.Size() / 8)
		fn = m.FrameOf(member).readFunction(member)
		m.functions[member] = fn
	}
	return fn
}

func (f *Frame) readFunction(m Member) *Function {
	definition := m.Decl.Syntax()
	fn := &Function{Member: m, Result: AutoType, Static: m.Decl.Static, virtual: m.Decl.Virtual}
	fn.explicit = definition.Child("explicit_function_specifier") != nil
	declarator := definition.Field("declarator")
	for declarator != nil && declarator.Field("parameters") == nil {
		if cast := declarator; cast.Is("operator_cast") {
			fn.converts, fn.Result = true, f.specified(cast)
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
	if m.Decl.Defined {
		fn.Body, fn.initializers = definition.Field("body"), definition.Child("field_initializer_list")
	}
	if definition.Field("type") != nil {
		fn.Result = f.resultType(definition)
	}
	f.readSignature(fn, declarator)
	return fn
}

func (f *Frame) resultType(definition *node) *Type {
	t := f.specified(definition)
	for d := definition.Field("declarator"); d != nil && d.Kind != "function_declarator"; d = innerDeclarator(d) {
		if d.Kind == "pointer_declarator" {
			t = pointerTo(t, false)
		} else {
			t = referenceTo(t, d)
		}
	}
	return t
}

func (f *Frame) readSignature(fn *Function, declarator *node) {
	if trailing := declarator.Child("trailing_return_type"); trailing != nil {
		fn.Result = f.Described(trailing.Last())
	}
	var signature strings.Builder
	for _, declaration := range declarator.Field("parameters").Children() {
		t, id := f.declared(declaration, declaration.Field("declarator"))
		if t.Kind == KindVoid {
			continue
		}
		p := Param{Name: NameOf(id).Last, Type: t, Declaration: declaration, Fallback: declaration.Field("default_value"), fallbackIn: fn.Member}
		p.isPack = declaration.Kind == "variadic_parameter_declaration"
		fn.Params, fn.variadic = append(fn.Params, p), fn.variadic || p.isPack
		signature.WriteString(t.Signature() + ",")
	}
	if fn.Constant = IsConstant(declarator); fn.Constant {
		signature.WriteString("const")
	}
	if qualifier := declarator.Child("ref_qualifier"); qualifier != nil {
		fn.qualifier = qualifier.At.Text()
		signature.WriteString(fn.qualifier)
	}
	fn.signature = signature.String()
}
