package cpp

import (
	"fmt"
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

func (e *evaluator) allClasses() []*class {
	if e.everyClass == nil {
		for _, d := range e.program.Decls() {
			if d.Kind == program.Class {
				e.everyClass = append(e.everyClass, e.classOf(d))
			}
		}
	}
	return e.everyClass
}

// isToolClass reports whether a class has the name method and the schema method.
func (e *evaluator) isToolClass(c *class) bool {
	return !slices.ContainsFunc([]string{e.request.SchemaMethod, e.request.NameMethod}, func(method string) bool {
		members := e.membersOf(c, method)
		return len(members) == 0 || members[0].decl.Kind != program.Function
	})
}

// toolClasses returns the tool classes of the surface's own files, without the bases that have no name of their own.
func (e *evaluator) toolClasses() []*class {
	var classes []*class
	bases := map[*decl]bool{}
	for _, c := range e.allClasses() {
		if !c.decl.Listed() || len(c.decl.TypeParams) > 0 {
			continue
		}
		e.renew()
		if e.isToolClass(c) && !e.membersOf(c, e.request.NameMethod)[0].decl.Pure && !e.membersOf(c, e.request.SchemaMethod)[0].decl.Pure {
			classes = append(classes, c)
			for _, base := range e.basesOf(c) {
				bases[base.decl] = true
			}
		}
		e.noteGap(e.Heap.Budget.Spent())
	}
	return slices.DeleteFunc(classes, func(c *class) bool {
		if !bases[c.decl] {
			return false
		}
		name, _ := textOf(e.unregistered(c).name)
		return name.Text == ""
	})
}

// askAlone calls a method of a tool as a unit of evaluation of its own.
func (e *evaluator) askAlone(object *ref, method string) value.Value {
	e.renew()
	c := typeOf(object.get()).class
	if c == nil {
		return object.get()
	}
	result := e.load(e.frameOf(member{c.decl, c}).ask(object, method))
	if e.Revive() {
		return value.Unknownf(c.decl.At, "%s never returns", method)
	}
	return result
}

// unregistered makes a tool of a class that nothing has been seen to construct.
func (e *evaluator) unregistered(c *class) *registration {
	e.renew()
	f := e.frameOf(member{c.decl, c})
	object := e.placeOf(f.instance(c, f.unknownArguments(c), c.decl.At))
	e.Revive()
	return &registration{object: object, name: e.askAlone(object, e.request.NameMethod), conditional: c.decl.Branch != nil}
}

// unknownArguments returns the fewest arguments that a class can be constructed with.
func (f *frame) unknownArguments(c *class) []value.Value {
	var fewest []value.Value
	for i, fn := range f.constructors(c) {
		var args []value.Value
		for _, p := range fn.params {
			if p.fallback == nil {
				cause := value.Unknownf(p.declaration.At, "this argument of %s is not known; name the call that the tool is passed to under `register`", c.decl.Name)
				args = append(args, f.temporary(cause, p.typ.plain()))
			}
		}
		if i == 0 || len(args) < len(fewest) {
			fewest = args
		}
	}
	return fewest
}

func (e *evaluator) describeObject(r *registration) *jsontree.Node {
	tool := &jsontree.Node{Kind: jsontree.Object}
	tool.Set("name", value.Export(r.name))
	c := typeOf(r.object.get()).class
	for _, method := range []string{"GetDescription", "getDescription", "get_description", "description", "Description"} {
		if members := e.membersOf(c, method); len(members) > 0 && members[0].decl.Kind == program.Function {
			if description := value.Export(e.askAlone(r.object, method)); description != nil {
				tool.Set("description", description)
			}
			break
		}
	}
	schema := e.askAlone(r.object, e.request.SchemaMethod)
	if _, isVoid := schema.(value.Undefined); isVoid {
		schema = value.Unknownf(c.decl.At, "%s returns nothing", e.request.SchemaMethod)
	}
	if _, isNull := schema.(value.Null); !isNull {
		tool.Set("inputSchema", value.Export(e.frameOf(member{c.decl, c}).asJSON(schema)))
	}
	return tool
}

// unserved reports the classes that are left out of the surface, and the listed names that have no class.
func (e *evaluator) unserved(classes []*class, served *registry) []rules.Finding {
	var findings []rules.Finding
	report := func(rule string, name value.Value, message string) {
		text, _ := textOf(name)
		finding := rules.New(rule, text.Text, text.At.Position(), fmt.Sprintf("tool %q %s", text.Text, message))
		finding.Tool = text.Text
		findings = append(findings, finding)
	}
	defined, complete := slices.Clone(e.registrations), e.gap == nil
	registered := map[*class]bool{}
	for _, r := range e.registrations {
		if r.object != nil {
			registered[typeOf(r.object.get()).class] = true
		}
		_, isText := textOf(r.name)
		complete = complete && isText
	}
	allRegistrationsKnown := complete
	for _, c := range classes {
		if !registered[c] {
			defined = append(defined, e.unregistered(c))
		}
	}
	var names []string
	for i, r := range defined {
		text, isText := textOf(r.name)
		complete, names = complete && isText, append(names, text.Text)
		if text.Text == "" {
			continue
		}
		if listed, _ := served.serves(r.name); i >= len(e.registrations) && allRegistrationsKnown {
			report("parity/tool-unregistered", r.name, "is not served, since its class is never passed to "+e.request.Register)
		} else if !listed {
			report("parity/tool-unregistered", r.name, "is not served, since "+e.request.Registry+" does not list it")
		}
	}
	if served == nil || !complete {
		return findings
	}
	hasClass := map[string]bool{}
	for _, r := range defined {
		hasClass[served.keyOf(r.name)] = true
	}
	for _, item := range served.names.items {
		if text, isText := textOf(item.Value); isText && !hasClass[served.keyOf(text)] {
			message := "is listed in " + e.request.Registry + ", but no class defines it" + spell.DidYouMean(text.Text, names)
			report("parity/tool-undefined", item.Value, message)
		}
	}
	return findings
}
