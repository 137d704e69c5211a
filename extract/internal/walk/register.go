package walk

import (
	"path"
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A handler is a name, and code that is registered under it.
type handler struct {
	name     string
	at       source.Span
	function value
}

// A registry collects the calls that register handlers.
type registry struct {
	entry    dispatch.Entry
	handlers []handler
	// unknown is the first call, in the function being walked, whose name or handler is not known.
	unknown *jsontree.Unknown
	// understood holds the calls that have registered something on some walk.
	understood []source.Span
}

// notice records a call if it registers a handler.
func (f *registry) notice(w *walker, c *site) bool {
	if len(c.args) == 0 || !slices.Contains(f.entry.Registers, c.name.text) {
		return false
	}
	var label value
	var functions []value
	for _, arg := range c.args {
		switch o := arg.object(); {
		case arg.kind == kindText && label.kind != kindText:
			label = arg
		case arg.kind == kindFunction:
			functions = []value{arg}
		case o != nil && o.class != nil && functions == nil:
			if functions = w.methodsOf(arg, f.entry.Methods); label.kind != kindText {
				label = w.nameOf(arg, f.entry.NameMember)
			}
		}
	}
	if label.kind != kindText || len(functions) == 0 {
		if f.unknown == nil {
			f.unknown = &jsontree.Unknown{At: c.at, Reason: "the name or the handler that is registered here is not known"}
		}
		return true
	}
	f.understood = append(f.understood, c.at)
	for _, function := range functions {
		f.add(handler{label.text, label.written().Or(c.at), detached(function)})
	}
	return true
}

func (f *registry) add(h handler) {
	if !slices.ContainsFunc(f.handlers, func(known handler) bool {
		return known.name == h.name && known.at == h.at && placeOf(known.function) == placeOf(h.function)
	}) {
		f.handlers = append(f.handlers, h)
	}
}

func placeOf(function value) source.Span {
	target, _ := function.ref.(*closure)
	if target.fn != nil {
		return target.fn.at
	}
	return target.decls[0].At
}

// methodsOf returns those of some methods that an object's class defines furthest from its bases.
func (w *walker) methodsOf(self value, names []string) []value {
	var functions []value
	class, nearest := self.object().class.text, -1
	for _, text := range names {
		decls := w.members(w.name(text), class)
		if len(decls) == 0 {
			continue
		}
		steps := w.inheritance(class, decls[0].Scope)
		if nearest < 0 || steps < nearest {
			functions, nearest = nil, steps
		}
		if steps == nearest {
			functions = append(functions, value{kind: kindFunction, ref: &closure{decls: decls, self: self}})
		}
	}
	return functions
}

// nameOf returns the value of a field, a property or a getter.
func (w *walker) nameOf(self value, member string) value {
	n := &node{name: w.name(member)}
	v := w.objectMember(self, n)
	if v.kind == kindFunction {
		return w.apply(&site{call: syntheticCall}, v)
	}
	return v
}

// registered walks the functions that make an entry's registering calls, and those that call their wrappers.
func (p *program) registered(entry dispatch.Entry) (*registry, error) {
	f := &registry{entry: entry}
	var open *jsontree.Unknown
	var pending []*Decl
	var leftToCallers []*jsontree.Unknown
	for _, word := range entry.Registers {
		pending = append(pending, p.mentioning(word)...)
	}
	for seen := (map[*Decl]bool{}); len(pending) > 0; pending = pending[1:] {
		d := pending[0]
		if seen[d] {
			continue
		}
		seen[d] = true
		code, err := p.code(d)
		if err != nil {
			return nil, err
		}
		if len(code.params) > 0 && slices.Contains(entry.Registers, d.Name) {
			// One registering function may be written with another.
			continue
		}
		w := newWalker(p)
		w.registry, f.unknown = f, nil
		w.invoke(&site{call: syntheticCall, at: d.At}, code, nil, value{})
		if w.trace.Unresolved != nil {
			open = w.trace.Unresolved
		}
		if f.unknown == nil {
			continue
		}
		callers := slices.DeleteFunc(p.mentioning(d.Name), func(caller *Decl) bool { return caller == d })
		if pending = append(pending, callers...); len(callers) == 0 || len(code.params) == 0 {
			open = f.unknown
		}
		leftToCallers = append(leftToCallers, f.unknown)
	}
	for _, unknown := range leftToCallers {
		if open == nil && !slices.Contains(f.understood, unknown.At) {
			open = unknown
		}
	}
	if f.unknown = open; len(f.handlers) == 0 && open == nil {
		return nil, fault.At(entry.At, "nothing in these files calls %s with a name and a handler; correct the name, or widen `files`", entry.Registers[0])
	}
	return f, nil
}

// declaredHandlers finds the classes and methods that an attribute or a base class marks.
func (p *program) declaredHandlers(entry dispatch.Entry) (*registry, error) {
	f := &registry{entry: entry}
	for _, d := range p.Decls {
		label, isMarked := p.labelOf(d, entry.Attributes)
		isSubclass := func(base string) bool { return p.inheritance(d.Name, base) > 0 }
		switch {
		case isMarked && label.kind != kindText:
			f.unknown = &jsontree.Unknown{At: d.At, Reason: "the name of this handler is not known"}
		case isMarked && d.Kind == Function:
			f.add(handler{label.text, label.written().Or(d.At), value{kind: kindFunction, ref: &closure{decls: []*Decl{d}}}})
		case d.Kind == Class && (isMarked || slices.ContainsFunc(entry.Classes, isSubclass)):
			p.addClass(f, d, label)
		}
	}
	if len(f.handlers) == 0 && f.unknown == nil {
		return nil, fault.At(entry.At, "no handler in these files is marked by %s; correct it and `method`, or widen `files`",
			slices.Concat(entry.Attributes, entry.Classes)[0])
	}
	return f, nil
}

// labelOf returns the name that one of some attributes gives a declaration. The default is its own, in snake case.
func (p *program) labelOf(d *Decl, attributes []string) (label value, isMarked bool) {
	for _, attribute := range attributes {
		given, ok := d.Attributes[strings.TrimSuffix(attribute, "Attribute")]
		if given != nil {
			if d.Kind == Class {
				given.Scope = d.Name
			}
			return newWalker(p).constant(given), true
		}
		if ok {
			return textValue(snakeCase(d.Name)), true
		}
	}
	return value{}, false
}

func (p *program) addClass(f *registry, d *Decl, label value) {
	w := newWalker(p)
	w.registry, w.frame = f, &frame{fn: &function{decl: d}}
	if label.text == "" {
		self := w.instance(&site{call: syntheticCall, at: d.At}, p.name(d.Name))
		label = w.nameOf(self, f.entry.NameMember)
	}
	// What the constructor left in the other fields may have changed since.
	functions := w.methodsOf(w.newObject(p.name(d.Name)), f.entry.Methods)
	isBase := slices.ContainsFunc(p.Decls, func(other *Decl) bool { return slices.Contains(other.Bases, d.Name) })
	if label.kind != kindText && !isBase && f.unknown == nil {
		f.unknown = &jsontree.Unknown{At: d.At, Reason: "the name of this handler is not known"}
	}
	for _, function := range functions {
		if label.kind == kindText {
			f.add(handler{label.text, label.written().Or(d.At), function})
		}
	}
}

// checkCopies refuses two files of one name that define the same thing.
func checkCopies(what string, places []source.Span) error {
	for i, at := range places {
		for _, earlier := range places[:i] {
			if at.File != earlier.File && path.Base(at.File.Path) == path.Base(earlier.File.Path) {
				return fault.At(at.Position(), "%s is also in %s, so these files hold two copies of the far end; leave one out with `exclude`", what, earlier.File.Path)
			}
		}
	}
	return nil
}
