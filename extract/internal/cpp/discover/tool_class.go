package discover

import (
	"fmt"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// isToolClass reports whether a class has the name method and the schema method.
func (s *search) isToolClass(c *interp.Class) bool {
	return !slices.ContainsFunc([]string{s.request.SchemaMethod, s.request.NameMethod}, func(method string) bool {
		members := s.MembersOf(c, method)
		return len(members) == 0 || members[0].Decl.Kind != program.Function
	})
}

// toolClasses returns the tool classes of the surface's own files, without the bases that have no name of their own.
func (s *search) toolClasses() []*interp.Class {
	var classes []*interp.Class
	bases := map[*decl]bool{}
	for _, c := range s.AllClasses() {
		if !c.Decl.Listed() || len(c.Decl.TypeParams) > 0 {
			continue
		}
		s.Renew()
		if s.isToolClass(c) && !s.MembersOf(c, s.request.NameMethod)[0].Decl.Pure && !s.MembersOf(c, s.request.SchemaMethod)[0].Decl.Pure {
			classes = append(classes, c)
			for _, base := range s.BasesOf(c) {
				bases[base.Decl] = true
			}
		}
		s.noteUnknownRest(s.Heap.Budget.Spent())
	}
	return slices.DeleteFunc(classes, func(c *interp.Class) bool {
		if !bases[c.Decl] {
			return false
		}
		name, _ := interp.TextOf(s.unregistered(c).name)
		return name.Text == ""
	})
}

// askAlone calls a method of a tool as a unit of evaluation of its own.
func (s *search) askAlone(object *interp.Ref, method string) value.Value {
	s.Renew()
	c := interp.TypeOf(object.Get()).Class
	if c == nil {
		return object.Get()
	}
	result := s.Load(s.callIn(interp.Member{Decl: c.Decl, Class: c}).Ask(object, method))
	if s.ResumePath() {
		return value.Unknownf(c.Decl.At, "%s never returns", method)
	}
	return result
}

// unregistered makes a tool of a class that nothing has been seen to construct.
func (s *search) unregistered(c *interp.Class) *registration {
	s.Renew()
	f := s.callIn(interp.Member{Decl: c.Decl, Class: c})
	object := s.PlaceOf(f.Instance(c, f.unknownArguments(c), c.Decl.At))
	s.ResumePath()
	return &registration{object: object, name: s.askAlone(object, s.request.NameMethod), conditional: c.Decl.Branch != nil}
}

// unknownArguments returns the fewest arguments that a class can be constructed with.
func (c *call) unknownArguments(class *interp.Class) []value.Value {
	var fewest []value.Value
	for i, fn := range c.Constructors(class) {
		var args []value.Value
		for _, p := range fn.Params {
			if p.Fallback == nil {
				unknown := value.Unknownf(p.Declaration.At, "this argument of %s is not known; name the call that the tool is passed to under `register`",
					class.Decl.Name)
				args = append(args, c.Temporary(unknown, p.Type.Plain()))
			}
		}
		if i == 0 || len(args) < len(fewest) {
			fewest = args
		}
	}
	return fewest
}

func (s *search) describeObject(r *registration) *jsontree.Node {
	tool := &jsontree.Node{Kind: jsontree.Object}
	tool.Set("name", value.Export(r.name))
	c := interp.TypeOf(r.object.Get()).Class
	for _, method := range []string{"GetDescription", "getDescription", "get_description", "description", "Description"} {
		if members := s.MembersOf(c, method); len(members) > 0 && members[0].Decl.Kind == program.Function {
			if description := value.Export(s.askAlone(r.object, method)); description != nil {
				tool.Set("description", description)
			}
			break
		}
	}
	schema := s.askAlone(r.object, s.request.SchemaMethod)
	if _, isVoid := schema.(value.Undefined); isVoid {
		schema = value.Unknownf(c.Decl.At, "%s returns nothing", s.request.SchemaMethod)
	}
	if _, isNull := schema.(value.Null); !isNull {
		tool.Set("inputSchema", value.Export(s.callIn(interp.Member{Decl: c.Decl, Class: c}).asJSON(schema)))
	}
	return tool
}

// unserved reports the classes that are left out of the surface, and the listed names that have no class.
func (s *search) unserved(classes []*interp.Class, served *registry) []rules.Finding {
	var findings []rules.Finding
	report := func(rule string, name value.Value, message string) {
		findings = append(findings, aboutTool(rule, name, message))
	}
	defined, complete := slices.Clone(s.registrations), s.unknownRest == nil
	registered := map[*interp.Class]bool{}
	for _, r := range slices.Concat(s.registrations, s.rejected, s.unlisted) {
		if r.object != nil {
			registered[interp.TypeOf(r.object.Get()).Class] = true
		}
		_, isText := interp.TextOf(r.name)
		complete = complete && isText
	}
	allRegistrationsKnown := complete
	for _, c := range classes {
		if !registered[c] {
			defined = append(defined, s.unregistered(c))
		}
	}
	var names []string
	for i, r := range defined {
		text, isText := interp.TextOf(r.name)
		complete, names = complete && isText, append(names, text.Text)
		if text.Text == "" {
			continue
		}
		if listed, _ := served.serves(r.name); i >= len(s.registrations) && allRegistrationsKnown {
			report("parity/tool-unregistered", r.name, "is not served, since its class is never passed to "+s.registerName)
		} else if !listed {
			report("parity/tool-unregistered", r.name, "is not served, since "+s.request.Registry+" does not list it")
		}
	}
	if served == nil || !complete {
		return findings
	}
	hasClass := map[string]bool{}
	for _, r := range slices.Concat(defined, s.rejected, s.unlisted) {
		hasClass[served.keyOf(r.name)] = true
	}
	for _, item := range served.names.Items {
		if text, isText := interp.TextOf(item.Value); isText && !hasClass[served.keyOf(text)] {
			message := "is listed in " + s.request.Registry + ", but no class defines it" + spell.DidYouMean(text.Text, names)
			report("parity/tool-undefined", item.Value, message)
		}
	}
	return findings
}

func aboutTool(rule string, name value.Value, message string) rules.Finding {
	text, _ := interp.TextOf(name)
	finding := rules.New(rule, text.Text, text.At.Position(), fmt.Sprintf("tool %q %s", text.Text, message))
	finding.Tool = text.Text
	return finding
}

// forgotten reports the tools that the registering function declines, and those of functions that nothing calls.
func (s *search) forgotten(served *jsontree.Node) (findings []rules.Finding) {
	known := map[string]bool{}
	for _, tool := range served.Items {
		known["="+tool.Get("name").Str()] = true
	}
	report := func(registrations []*registration, reason string) {
		for _, r := range registrations {
			if interp.IsKnownScalar(r.name) && !known[r.key()] {
				known[r.key()], findings = true, append(findings, aboutTool("parity/tool-unregistered", r.name, "is not served, since "+reason))
			}
		}
	}
	report(s.rejected, s.registerName+" does not keep it")
	report(s.unlisted, "the answer to tools/list leaves it out")
	for _, d := range s.uncalled {
		before := len(s.registrations)
		s.runEntry(d, nil)
		// A class has its own note.
		report(slices.DeleteFunc(slices.Clone(s.registrations[before:]), func(r *registration) bool { return r.object != nil }), "nothing calls "+d.Name)
	}
	return findings
}
