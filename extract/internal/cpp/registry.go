package cpp

import (
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/internal/fault"
)

// A registry is the list of the tool names that are served.
type registry struct {
	names     *sequence
	foldsCase bool
	byKey     map[string]value.Item
}

// readRegistry evaluates the variable or function that the config names.
func (e *evaluator) readRegistry() (*registry, error) {
	word := lastScope(e.request.Registry)
	e.renew()
	list, home := e.findRegistry(word)
	e.Revive()
	if home == nil {
		return nil, fault.At(e.request.Place("registry"),
			"no variable or function in the surface's files is called %q; name the list of the tool names that are served, or remove `registry`", word)
	}
	f := e.frameOf(member{decl: home})
	if spent := e.Heap.Budget.Spent(); spent != nil {
		list = spent
	}
	names := f.itemsIn(list, home.At)
	r := &registry{names: names, byKey: map[string]value.Item{}}
	for i, item := range names.items {
		name := f.load(item.Value)
		if typeOf(name).kind == kindTuple {
			name = f.load(partsOf(name)[0])
		}
		if _, ok := textOf(name); !ok {
			names.rest = unknownOf(name, names.at)
		}
		names.items[i].Value = name
		r.foldsCase = r.foldsCase || isFString(name)
		if old, listed := r.byKey[r.keyOf(name)]; !listed || old.If != nil {
			r.byKey[r.keyOf(name)] = item
		}
	}
	return r, nil
}

func lastScope(qualified string) string { return qualified[strings.LastIndexByte(qualified, ':')+1:] }

func (e *evaluator) findRegistry(word string) (list value.Value, home *decl) {
	for _, d := range e.program.Decls() {
		if d.Name != word || !d.Defined {
			continue
		}
		m := member{d, e.ownerOf(d)}
		switch {
		case d.Kind == program.Function:
			return e.enterAnywhere(d), d
		case d.Kind == program.Variable && m.class == nil:
			return e.defineGlobal(m), d
		case d.Kind == program.Variable:
			f := e.frameOf(m)
			return f.member(f.placeOf(f.opaqueUnlessSimple(m.class, d)), word, member{}, d.At), d
		}
	}
	for _, d := range e.program.Mentioning(word) {
		if d.Kind != program.Function || !declaresLocal(d, word) {
			continue
		}
		e.watched, e.sighted = word, nil
		e.enterAnywhere(d)
		if e.watched = ""; len(e.sighted) == 0 {
			return value.Unknownf(d.At, "the declaration of %s in %s was not reached", word, d.Name), d
		}
		return e.sighted[0], d
	}
	return nil, nil
}

// opaqueUnlessSimple returns an object through which a member can be read.
func (f *frame) opaqueUnlessSimple(c *class, d *decl) value.Value {
	if d.Static || d.Owner == nil {
		return f.opaque(c.typ, value.Unknownf(d.At, "the object that holds %s is not known", d.Name))
	}
	return f.instance(c, nil, d.At)
}

func declaresLocal(function *decl, word string) bool {
	return function.Syntax().Any(func(n *node) bool { return n.Role == "declarator" && n.Kind == "identifier" && n.Text == word })
}

// serves reports whether the list has a name, or why that is not certain.
func (r *registry) serves(name value.Value) (bool, *unknown) {
	if r == nil {
		return true, nil
	}
	item, listed := r.byKey[r.keyOf(name)]
	if !listed {
		return r.names.rest != nil, r.names.rest
	}
	return true, item.If
}

func (r *registry) keyOf(name value.Value) string {
	text, _ := textOf(name)
	if r.foldsCase {
		return strings.ToLower(text.Text)
	}
	return text.Text
}
