// Package discover finds the tools of a C++ server by running the code that registers and describes them.
package discover

import (
	"cmp"
	"maps"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
)

// maxPasses bounds how often evaluation starts again with more files, or with fewer statics trusted.
const maxPasses = 24

// Tools returns the tools of a C++ surface.
func Tools(request listing.Request) (listing.Result, error) {
	request.Register = lastScope(request.Register)
	// A folder's README may well hold a sample tool.
	paths := slices.DeleteFunc(slices.Clone(request.Paths), func(name string) bool { return lang.Of(name) != lang.CPP })
	if len(paths) == 0 {
		return listing.Result{}, fault.At(request.Place("files"), "none of these files is C++; name the .cpp and .h files that declare the tools")
	}
	p, err := program.Load(request.Files, paths, program.Options{Defines: request.Defines, Keep: request.Register})
	if err != nil {
		return listing.Result{}, err
	}
	s, err := runPasses(p, request, request.Register)
	if err == nil && !s.hasStores && request.Register != "" && (request.Registry == "" || s.listingGoesBeyondRegistry()) &&
		len(s.functionsCalled(request.Register)) == 0 {
		s = cmp.Or(throughMacro(s, paths), s)
	}
	return s.result, err
}

// runPasses returns the last pass.
//
// A pass trusts mutable statics and uses the files at hand. If it turns out to
// have needed another file, or to have read a static that code which it did not
// run can write, it is done again. Nothing is parsed twice.
func runPasses(p *program.Program, request listing.Request, registerName string) (*search, error) {
	prior := &priorPasses{changeable: map[span]*value.Unknown{}, writes: map[*node]bool{}, searchedNames: map[string]bool{}}
	budget := value.Budget{Done: request.Files.Done} // all passes share its total
	for pass := 1; ; pass++ {
		s := newSearch(p, request, prior)
		s.Heap.Budget, s.registerName = budget, registerName
		result, again, err := s.run(pass == maxPasses)
		s.Renew()
		if s.result, budget = result, s.Heap.Budget; err != nil || !again {
			return s, err
		}
		if pass == maxPasses {
			result.Tools.Unknown = &jsontree.Unknown{At: result.Tools.At, Reason: "too many other files are needed; add them to `files`"}
			return s, nil
		}
	}
}

// run is one pass. It reports whether it has learned something that calls for another.
func (s *search) run(isLast bool) (result listing.Result, again bool, err error) {
	if again, err = s.planStartUp(); err != nil || again && !isLast {
		return result, again, err
	}
	whileParsing(s.aroundWriters(), func() {
		classes := s.toolClasses()
		s.runStartUp()
		s.settle()
		s.ranEarly, s.undefinedEarly = maps.Clone(s.Ran), len(s.Undefined)
		result, err = s.list(classes)
	})
	if err != nil {
		return result, false, err
	}
	if again, err = s.loadDefinitions(); err == nil && !again {
		again, err = s.findWriters()
		again = s.runStartUpTo(s.lateWrites) || again
	}
	if err == nil && !again {
		again, err = s.loadListers()
	}
	if err == nil && !again {
		result.Findings = append(result.Findings, s.forgotten(result.Tools)...)
	}
	return result, again, err
}

// loadListers loads the files that may answer tools/list for this server, if none in view does. It reports whether there were any.
func (s *search) loadListers() (bool, error) {
	word := s.request.Register
	for _, r := range s.registrations {
		if r.store != nil && r.store.field.Class != nil {
			word = r.store.field.Class.Decl.Name
		}
	}
	if word == "" || s.request.Registry != "" || len(s.Program.Mentioning(listMethod)) > 0 {
		return false, nil
	}
	err := s.Program.LoadUsers(listMethod, word)
	return len(s.Program.Mentioning(listMethod)) > 0, err
}

// loadDefinitions tries the files that are named like a header, and only then searches the others.
func (s *search) loadDefinitions() (bool, error) {
	if loaded, err := loadEach(s.Undefined, s.Program.LoadDefinitions); loaded || err != nil {
		return loaded, err
	}
	return loadEach(s.Undefined[s.undefinedEarly:], s.Program.SearchDefinitions)
}

func loadEach(decls []*decl, load func(*decl) (bool, error)) (loaded bool, err error) {
	for _, d := range decls {
		more, err := load(d)
		if err != nil {
			return false, err
		}
		loaded = loaded || more
	}
	return loaded, nil
}

func (s *search) list(classes []*interp.Class) (result listing.Result, err error) {
	switch {
	case s.request.Register == "":
		if len(classes) == 0 && s.unknownRest == nil {
			return result, fault.At(s.request.Place("files"),
				"no class in these files has the methods %s and %s; name other methods under `tool`, or the call that tools are passed to under `register`",
				s.request.NameMethod, s.request.SchemaMethod)
		}
		for _, c := range classes {
			r := s.unregistered(c)
			if name, isText := interp.TextOf(r.name); isText && name.Text == "" {
				r.name = value.Unknownf(c.Decl.At, "%s has no name of its own; name the call that tools are passed to under `register`", c.Decl.Name)
			}
			s.registrations = append(s.registrations, r)
		}
	case len(s.registrations) == 0 && len(s.uncalled) > 0:
		s.noteUnknownRest(value.Unknownf(s.uncalled[0].At, "no tool is registered, since nothing calls %s; call it, or leave `main` out of `files`",
			s.uncalled[0].Name))
	case len(s.calls.order) == 0 || len(s.registrations) == 0 && s.unknownRest == nil && len(s.Undefined) == 0:
		return result, fault.At(s.request.Place("register"),
			"the surface's files pass no tool to %q; name the macro or function that registers a tool, or add the files that use it to `files`",
			s.request.Register)
	}
	var served *registry
	if s.request.Registry != "" {
		if served, err = s.readRegistry(); err != nil {
			return result, err
		}
	}
	kept := slices.DeleteFunc(slices.Clone(s.registrations), func(r *registration) bool {
		if _, isText := interp.TextOf(r.name); !isText {
			return s.unknownRest != nil && s.unknownRest.At == r.Span()
		}
		listed, unknown := served.serves(r.name)
		r.conditional = r.conditional || unknown != nil
		return !listed
	})
	whileParsing(s.schemaMethods(kept), func() { result.Tools = s.assemble(kept) })
	if served != nil {
		result.Tools.At = served.names.At
		s.noteUnknownRest(served.names.Rest)
	}
	result.Tools.Unknown, result.SharesCauses = s.unknownRest.Export(), true
	result.Findings = s.unserved(classes, served)
	return result, nil
}

// assemble builds the list of tools. One definition that is reached in several ways is one tool.
func (s *search) assemble(registrations []*registration) *jsontree.Node {
	tools := &jsontree.Node{Kind: jsontree.Array}
	var sources []*registration
	byKey := map[string]int{}
	for _, r := range registrations {
		tool := s.describe(r)
		tool.Conditional = r.conditional
		i, seen := byKey[r.key()]
		if seen && !r.isRepeat && (r.isAlternative || r.Span() == sources[i].Span()) {
			conditional := r.conditional && tools.Items[i].Conditional
			tools.Items[i] = listing.Either(tools.Items[i], tool, r.Span())
			tools.Items[i].Conditional = conditional
			continue
		}
		byKey[r.key()] = len(sources)
		tools.At, tools.Items, sources = tools.At.Or(tool.At), append(tools.Items, tool), append(sources, r)
	}
	return tools
}

func (s *search) describe(r *registration) *jsontree.Node {
	if _, isText := interp.TextOf(r.name); !isText {
		unknown := interp.UnknownOf(r.name, r.Span())
		return jsontree.NewUnknown(unknown.At, unknown.Reason)
	}
	tool := r.json
	if tool == nil {
		tool = s.describeObject(r)
	}
	tool.At = r.Span()
	s.placeSchemas(tool)
	return tool
}
