package interp

import (
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// evalQualified keeps the value of a constant, such as an enumerator. A variable gives a place, which is not kept.
func (f *Frame) evalQualified(n *node) value.Value {
	v := f.constants[n]
	if v == nil {
		if v = f.evalName(NameOf(n)); f.typeArgs == nil && JSONKind(v) != "" && value.IsScalar(v) {
			f.constants[n] = v
		}
	}
	return v
}

func (f *Frame) evalName(id Name) value.Value {
	if len(id.Scopes) == 0 && !id.global {
		if place := f.Local(id.Last); place != nil {
			return place
		}
		if t := f.typeArgs[id.Last]; t != nil && t.Given != nil {
			return t.Given
		}
	}
	found := f.followUsing(f.lookup(id))
	if len(found) == 0 {
		if v := f.library.Constant(&Call{Frame: f, At: id.At}, id); v != nil {
			return v
		}
		if t := f.FindType(id); t != nil {
			return t
		}
		return value.Unknownf(id.At, "%s is not defined in the files that were read; add its file to `files`, or give a macro under `defines`", id)
	}
	switch m := found[0]; {
	case m.Decl.Kind == program.Class || m.Decl.Kind == program.Alias:
		if t := f.FindType(id); t != nil {
			return t
		}
	case m.Class != nil && f.this != nil && m.Decl.Kind == program.Variable:
		return f.Select(f.this, id.Last, m, id.At)
	}
	return f.valueOf(found, id.At)
}

// valueOf returns the value of a name that needs no object.
func (f *Frame) valueOf(found []Member, at span) value.Value {
	if len(found) == 0 {
		return value.Unknownf(at, "this name has no known value")
	}
	switch m := found[0]; {
	case m.Decl.Kind == program.Function:
		name := &FunctionName{Members: found, at: at}
		f.observer.Made(name)
		return name
	case m.Decl.Kind == program.Enumerator:
		return f.enumerator(m, at)
	case m.Decl.Kind == program.Variable && (m.Class == nil || m.Decl.Static):
		return f.global(found, at)
	}
	return value.Unknownf(at, "%s has no known value here", found[0].Decl.Name)
}

func (f *Frame) enumerator(m Member, at span) value.Value {
	enum := m.Decl.Syntax()
	if enum.Fault != nil {
		return unsupported(enum)
	}
	inner := f.FrameOf(m)
	var next value.Value = value.Integer{At: at}
	for _, item := range enum.Field("body").Children() {
		if branch := inner.inactive(item); branch != nil {
			next = Undecided(branch.Group)
		} else if explicit := item.Field("value"); explicit != nil {
			next = inner.Convert(inner.Eval(explicit), integerType(64, false), at)
		}
		word := NameOf(item.Field("name")).Last
		if word == m.Decl.Name {
			break
		}
		inner.bind(word, next)
		next = f.Binary("+", next, value.Integer{Int: 1}, at)
	}
	return f.Convert(next, f.typeDeclared(Member{Decl: m.Decl.Owner}, Name{}), at)
}
