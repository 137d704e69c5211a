package cpp

import (
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

func (f *frame) evalName(id name) value.Value {
	if len(id.scopes) == 0 && !id.global {
		if place := f.local(id.last); place != nil {
			return place
		}
		if t := f.typeArgs[id.last]; t != nil && t.given != nil {
			return t.given
		}
	}
	found := f.followUsing(f.lookup(id))
	if len(found) == 0 {
		if v := f.libraryConstant(id); v != nil {
			return v
		}
		if t := f.findType(id); t != nil {
			return t
		}
		return value.Unknownf(id.at, "%s is not defined in the files that were read; add its file to `files`, or give a macro under `defines`", id)
	}
	switch m := found[0]; {
	case m.decl.Kind == program.Class || m.decl.Kind == program.Alias:
		if t := f.findType(id); t != nil {
			return t
		}
	case m.class != nil && f.this != nil && m.decl.Kind == program.Variable:
		return f.member(f.this, id.last, m, id.at)
	}
	return f.valueOf(found, id.at)
}

// valueOf returns the value of a name that needs no object.
func (f *frame) valueOf(found []member, at span) value.Value {
	if len(found) == 0 {
		return value.Unknownf(at, "this name has no known value")
	}
	switch m := found[0]; {
	case m.decl.Kind == program.Function:
		return &functionName{members: found, at: at}
	case m.decl.Kind == program.Enumerator:
		return f.enumerator(m, at)
	case m.decl.Kind == program.Variable && (m.class == nil || m.decl.Static):
		return f.global(found, at)
	}
	return value.Unknownf(at, "%s has no known value here", found[0].decl.Name)
}

func (f *frame) enumerator(m member, at span) value.Value {
	enum := m.decl.Syntax()
	if enum.Fault != nil {
		return unsupported(enum)
	}
	inner := f.frameOf(m)
	var next value.Value = integer{at: at}
	for _, item := range enum.Field("body").Children() {
		if branch := inner.inactive(item); branch != nil {
			next = undecided(branch.Group)
		} else if explicit := item.Field("value"); explicit != nil {
			next = inner.convert(inner.eval(explicit), integerType, at)
		}
		word := nameOf(item.Field("name")).last
		if word == m.decl.Name {
			break
		}
		inner.bind(word, next)
		next = f.binary("+", next, integer{n: 1}, at)
	}
	return f.convert(next, &ctype{kind: kindInteger, enum: m.decl.Owner}, at)
}
