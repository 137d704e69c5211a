package discover

import (
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/internal/fault"
)

// A registry is the list of the tool names that are served.
type registry struct {
	names     *interp.Sequence
	foldsCase bool
	byKey     map[string]value.Item
}

// readRegistry evaluates the variable or function that the config names.
func (s *search) readRegistry() (*registry, error) {
	word := lastScope(s.request.Registry)
	s.Renew()
	list, home := s.findRegistry(word)
	s.ResumePath()
	if home == nil {
		return nil, fault.At(s.request.Place("registry"),
			"no variable or function in the surface's files is called %q; name the list of the tool names that are served, or remove `registry`", word)
	}
	f := s.FrameOf(interp.Member{Decl: home})
	if spent := s.Heap.Budget.Spent(); spent != nil {
		list = spent
	}
	names := f.ItemsIn(list, home.At)
	r := &registry{names: names, byKey: map[string]value.Item{}}
	for i, item := range names.Items {
		name := f.Load(item.Value)
		if interp.TypeOf(name).Kind == interp.KindTuple {
			name = f.Load(interp.PartsOf(name)[0])
		}
		if _, ok := interp.TextOf(name); !ok {
			names.Rest = interp.UnknownOf(name, names.At)
		}
		names.Items[i].Value = name
		r.foldsCase = r.foldsCase || interp.IsFString(name)
		if old, listed := r.byKey[r.keyOf(name)]; !listed || old.If != nil {
			r.byKey[r.keyOf(name)] = item
		}
	}
	return r, nil
}

func lastScope(qualified string) string { return qualified[strings.LastIndexByte(qualified, ':')+1:] }

func (s *search) findRegistry(word string) (list value.Value, home *decl) {
	for _, d := range s.Program.Decls() {
		if d.Name != word || !d.Defined {
			continue
		}
		m := interp.Member{Decl: d, Class: s.OwnerOf(d)}
		switch {
		case d.Kind == program.Function:
			return s.callWithUnknowns(d), d
		case d.Kind == program.Variable && m.Class == nil:
			return s.DefineGlobal(m), d
		case d.Kind == program.Variable:
			f := s.callIn(m)
			return f.Select(f.PlaceOf(f.opaqueUnlessSimple(m.Class, d)), word, interp.Member{}, d.At), d
		}
	}
	for _, d := range s.Program.Mentioning(word) {
		if d.Kind != program.Function || !declaresLocal(d, word) {
			continue
		}
		s.trackedLocal, s.trackedPlaces = word, nil
		s.callWithUnknowns(d)
		if s.trackedLocal = ""; len(s.trackedPlaces) == 0 {
			return value.Unknownf(d.At, "the declaration of %s in %s was not reached", word, d.Name), d
		}
		return s.trackedPlaces[0], d
	}
	return nil, nil
}

// opaqueUnlessSimple returns an object through which a member can be read.
func (c *call) opaqueUnlessSimple(class *interp.Class, d *decl) value.Value {
	if d.Static || d.Owner == nil {
		return c.Opaque(class.Type, value.Unknownf(d.At, "the object that holds %s is not known", d.Name))
	}
	return c.Instance(class, nil, d.At)
}

func declaresLocal(function *decl, word string) bool { return declaresIn(function.Syntax(), word) }

func declaresIn(code *node, word string) bool {
	return code.Any(func(n *node) bool { return n.Role == "declarator" && n.Kind == "identifier" && n.Text == word })
}

// serves reports whether the list has a name, or why that is not certain.
func (r *registry) serves(name value.Value) (bool, *value.Unknown) {
	if r == nil {
		return true, nil
	}
	item, listed := r.byKey[r.keyOf(name)]
	if !listed {
		return r.names.Rest != nil, r.names.Rest
	}
	return true, item.If
}

func (r *registry) keyOf(name value.Value) string {
	text, _ := interp.TextOf(name)
	if r.foldsCase {
		return strings.ToLower(text.Text)
	}
	return text.Text
}
