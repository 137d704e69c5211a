package discover

import (
	"cmp"
	"fmt"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
)

// A registrationState holds what has been registered.
type registrationState struct {
	// registrations holds those of all paths, and served says which of them the current path has.
	registrations []*registration
	served        *value.Object
	// registerRun is the running call of the registering function, or nil.
	registerRun *registerRun
	// skipNextIntercept is set when the next call of the registering function is to run unobserved.
	skipNextIntercept bool
	// emptyServers holds an object to register with for each server of which nothing is known.
	emptyServers map[*value.Object]*value.Object
	// rejected holds the tools that the registering function did not keep.
	rejected []*registration
	// hasStores is set if that function was seen to store tools.
	hasStores bool
}

// A registration is one tool that was passed to the `register` call.
type registration struct {
	name value.Value
	// A tool has its JSON, or else an object, whose schema is only built if it is served.
	object *interp.Ref
	json   *jsontree.Node
	// tool is what those were read from, and store where the server keeps it, if that is known.
	tool  value.Value
	store *store

	conditional, isAlternative, isCertain bool
	// isRepeat is set for a name that the answer to tools/list has once more.
	isRepeat bool
}

func (r *registration) Span() span { return r.name.Span() }

// nameText is empty if the name is not known.
func (r *registration) nameText() string {
	text, _ := interp.TextOf(r.name)
	return text.Text
}

// key is the tool's name, or the place of the unknown that stands for it.
func (r *registration) key() string {
	if text, ok := interp.TextOf(r.name); ok {
		return "=" + text.Text
	}
	return r.ownKey()
}

// ownKey tells apart the definitions of one name.
func (r *registration) ownKey() string {
	text, _ := interp.TextOf(r.name)
	return fmt.Sprintf("%p %d %s", r.Span().File, r.Span().Start, text.Text)
}

// register stands in for the call that the config names.
func (c *call) register(candidates []interp.Member) value.Value {
	// A fluent interface goes on with its object.
	var result value.Value = value.Unknownf(c.At, "the result of %s is not known", c.Name)
	if c.Self != nil {
		result = c.Self
	}
	if !c.s.IsStartingUp() || !c.s.running.isOwn {
		return result
	}
	if outer := c.s.registerRun; outer != nil && c.isToolObject(outer.given) {
		return c.runBody(candidates, result)
	}
	given := c.CopyOf(c.readArguments(candidates))
	first, before := len(c.s.registrations), len(c.s.registrations)+len(c.s.rejected)
	b := c.observeRun(given, func() { result = c.runBody(candidates, result) })
	if len(c.s.registrations)+len(c.s.rejected) == before && (c.isToolObject(given) || !c.forwards(candidates)) {
		b.recordTool()
	} else if object, ok := given.(*value.Object); ok && interp.TypeOf(given).Class == nil && len(c.s.registrations) > first {
		// What another overload made of the tool is not known, but its name is worth listing.
		if unknown, isLost := c.s.registrations[first].name.(*value.Unknown); isLost {
			object.Set(c.Heap, value.String{Text: "inputSchema", At: unknown.At}, unknown)
			c.read(object, func(r *registration) {
				if interp.IsKnownScalar(r.name) {
					c.s.record(r)
				}
			})
		}
	}
	return result
}

// forwards reports whether the call is to an overload that leads to another, which has then been followed.
func (c *call) forwards(candidates []interp.Member) bool {
	best := c.BestOf(c.Overloads(candidates))
	return len(best) == 1 && best[0].Body != nil && !c.hasToJSON(c.Load(c.subject(0))) && c.s.wordsIn(best[0].Decl, best[0].Body)[c.Name] &&
		c.s.Ran[best[0].Decl] && len(c.Overloads(candidates)) > 1
}

// readArguments returns the tool that the call is given: an object, JSON, or why it is not known.
func (c *call) readArguments(candidates []interp.Member) value.Value {
	if len(c.TypeArgs) > 0 && c.TypeArgs[0].Class != nil && c.s.isToolClass(c.TypeArgs[0].Class) {
		args := make([]value.Value, len(c.Args))
		for i, arg := range c.Args {
			args[i] = interp.ReadOnly(arg) // the body has yet to move from it
		}
		return c.Instance(c.TypeArgs[0].Class, args, c.At)
	}
	isByName := slices.ContainsFunc(value.Options(c.Arg(0)), interp.IsKnownScalar) || interp.IsUnknown(c.Arg(0)) && len(c.Args) > 2
	for _, test := range []func(value.Value) bool{c.isToolObject, func(v value.Value) bool { return !isByName && c.hasToJSON(v) }} {
		for i := range c.Args {
			if tool := c.Load(c.subject(i)); test(value.Options(tool)[0]) {
				return tool
			}
		}
	}
	if isByName {
		return c.readParts(c.parameterNames(candidates))
	}
	return c.MapOptions(c.Load(c.subject(0)), func(v value.Value) value.Value {
		if interp.TypeOf(v).Class != nil {
			return v
		}
		return c.asJSON(v)
	})
}

// subject returns what an argument names or points to.
func (c *call) subject(i int) value.Value {
	switch v := value.Options(c.Arg(i))[0].(type) {
	case *interp.Type:
		if v.Class == nil {
			return value.Unknownf(c.At, "the class that is registered here is not defined in the files that were read")
		}
		c.Args[i] = c.Instance(v.Class, nil, c.At)
	case interp.Pointer:
		return c.Dereference(c.Args[i], c.At)
	case value.Undefined:
		return value.Unknownf(c.At, "no tool is passed to %s here", c.Name)
	}
	return c.Args[i]
}

func (c *call) isToolObject(v value.Value) bool {
	own := interp.TypeOf(v).Class
	return own != nil && c.s.isToolClass(own)
}

func (c *call) hasToJSON(v value.Value) bool {
	own := interp.TypeOf(v).Class
	return own != nil && len(c.Methods(own, "to_json")) > 0
}

// read calls found with each registration that a tool may be, on a path of its own.
func (c *call) read(tool value.Value, found func(*registration)) {
	each := func(v value.Value, run func(value.Value)) {
		c.Each(v, func(v value.Value) value.Value { run(v); return interp.Void() })
	}
	eachName := func(names value.Value, run func(value.Value)) {
		each(names, func(name value.Value) {
			if !listing.IsOverride(name, names) {
				run(name)
			}
		})
	}
	each(tool, func(tool value.Value) {
		json := tool
		switch own := interp.TypeOf(tool).Class; {
		case c.isToolObject(tool):
			object := c.PlaceOf(c.CopyOf(tool))
			eachName(c.Load(c.Ask(object, c.s.request.NameMethod)), func(name value.Value) { found(&registration{name: name, object: object, tool: tool}) })
			return
		case c.hasToJSON(tool):
			json = c.Load(c.Ask(c.PlaceOf(tool), "to_json"))
		case own != nil:
			json = c.readFields(tool, own)
		}
		each(c.asJSON(json), func(json value.Value) {
			object, ok := json.(*value.Object)
			if !ok || object.Escaped() != nil {
				found(&registration{name: c.whyNoTool(json)})
				return
			}
			entry, ok := object.Lookup("name")
			if !ok {
				entry.Value = cmp.Or(object.Rest(), value.Unknownf(c.At, "what is registered here has no \"name\""))
			}
			eachName(interp.JSONContent(entry.Value), func(name value.Value) {
				exported := value.Export(object)
				exported.Set("name", value.Export(name))
				found(&registration{name: name, json: exported, tool: tool})
			})
		})
	})
}

func (s *search) record(r *registration) {
	// A wrapper that nothing calls registers nothing.
	if unknown, ok := r.name.(*value.Unknown); ok && slices.Contains(s.entry.inputs, unknown.At) {
		return
	}
	s.Heap.Budget.Allocate(1024)
	s.registrations = append(s.registrations, r)
	s.served.Set(s.Heap, value.String{Text: r.ownKey()}, value.Bool{})
	s.served.Set(s.Heap, value.String{Text: r.key()}, r)
	s.entry.hasSideEffect.Set(s.Heap, value.Bool{True: true})
}

// settle keeps the registrations of the paths that serve, and says which are not on all of them.
func (s *search) settle() {
	s.registrations = slices.DeleteFunc(s.registrations, func(r *registration) bool {
		own, isServed := s.served.Lookup(r.ownKey())
		named, _ := s.served.Lookup(r.key())
		options := value.Options(named.Value)
		r.isAlternative = len(options) > 1 && slices.Contains(options, value.Value(r))
		r.conditional = !r.isCertain && own.If != nil && (named.If != nil || !r.isAlternative)
		return !isServed && !r.isCertain
	})
	s.rereadStores()
}
