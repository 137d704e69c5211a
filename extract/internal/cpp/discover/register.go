package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/models"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// A registration is one tool that was passed to the `register` call.
type registration struct {
	name value.Value
	// A tool has an object, whose schema is only built if it is served, or else its JSON.
	object *interp.Ref
	json   *jsontree.Node

	conditional, alternative, settled bool
}

func (r *registration) Span() span { return r.name.Span() }

// key is the tool's name, or for an unknown one the place of its cause.
func (r *registration) key() string {
	if text, ok := interp.TextOf(r.name); ok {
		return "=" + text.Text
	}
	return r.Span().Position().String()
}

// settle decides whether a tool is always registered, once its entry point has run.
func (r *registration) settle(registered *value.Object, conditional bool) {
	if r.settled {
		return
	}
	if entry, ok := registered.Lookup(r.key()); ok && slices.Contains(value.Options(entry.Value), value.Value(r)) {
		r.conditional, r.alternative = entry.If != nil, entry.Value != value.Value(r)
	}
	r.conditional = r.conditional || conditional
}

// register stands in for the call that the config names. Its result is not known.
func (c *call) register(definitions []interp.Member) value.Value {
	result := value.Unknownf(c.At, "the result of %s is not known", c.Name)
	if c.current == nil {
		return result
	}
	if len(c.TypeArgs) > 0 && c.TypeArgs[0].Class != nil && c.s.isToolClass(c.TypeArgs[0].Class) {
		c.registerValue(c.Instance(c.TypeArgs[0].Class, c.Args, c.At))
		return result
	}
	for i := range c.Args {
		if own := interp.TypeOf(value.Options(c.Load(c.subject(i)))[0]).Class; own != nil && c.s.isToolClass(own) {
			c.Each(c.Load(c.subject(i)), c.registerValue)
			return result
		}
	}
	// An overload that only leads to another is followed.
	if best := c.BestOf(c.Overloads(definitions)); len(best) == 1 && c.reaching[best[0].Decl] && !c.isTool(c.Load(c.subject(0))) && (best[0].Class == nil || c.Self != nil) {
		return c.Run(best[0])
	}
	first := slices.IndexFunc(c.Args, func(arg value.Value) bool { return c.isTool(c.Load(arg)) })
	if _, byName := interp.TextOf(value.Options(c.Arg(0))[0]); byName || interp.IsUnknown(c.Arg(0)) && len(c.Args) > 2 {
		c.registerParts(c.parameterNames(definitions))
	} else {
		c.Each(c.Load(c.subject(max(first, 0))), c.registerValue)
	}
	// What was registered has been copied, and a fluent interface goes on with its object.
	if c.Self != nil {
		return c.Self
	}
	return result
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

func (c *call) isTool(v value.Value) bool {
	own := interp.TypeOf(v).Class
	return own != nil && len(c.Methods(own, "to_json")) > 0
}

func (c *call) registerValue(tool value.Value) value.Value {
	own := interp.TypeOf(tool).Class
	switch {
	case own != nil && c.s.isToolClass(own):
		object := c.PlaceOf(c.CopyOf(tool))
		c.Each(c.Load(c.Ask(object, c.Request.NameMethod)), func(name value.Value) value.Value {
			return c.record(&registration{name: name, object: object})
		})
		return interp.Void()
	case c.isTool(tool):
		tool = c.Load(c.Ask(c.PlaceOf(tool), "to_json"))
	case own != nil:
		tool = c.readFields(tool, own)
	}
	return c.Each(c.asJSON(tool), func(tool value.Value) value.Value {
		object, ok := tool.(*value.Object)
		if !ok || object.Escaped() != nil {
			return c.record(&registration{name: c.whyNoTool(tool)})
		}
		entry, ok := object.Lookup("name")
		if !ok {
			entry.Value = cmp.Or(object.Rest(), value.Unknownf(c.At, "what is registered here has no \"name\""))
		}
		return c.Each(interp.JSONContent(entry.Value), func(name value.Value) value.Value {
			json := value.Export(object)
			json.Set("name", value.Export(name))
			return c.record(&registration{name: name, json: json})
		})
	})
}

func (c *call) whyNoTool(v value.Value) *unknown {
	if object, ok := v.(*value.Object); ok {
		return object.Escaped()
	}
	if u, ok := v.(*unknown); ok {
		return u
	}
	return value.Unknownf(c.At, "what is passed to %s is neither a tool class nor a value with to_json()", c.Name)
}

// asJSON returns the JSON that a value holds, points to or spells.
func (c *call) asJSON(v value.Value) value.Value {
	return c.MapOptions(v, func(v value.Value) value.Value {
		if text, ok := interp.TextOf(v); ok {
			return models.ParseJSON(c.Call, text)
		}
		switch v := v.(type) {
		case interp.Dumped:
			return v.Value
		case interp.Braces:
			return c.FromBraces(v, interp.JSONType)
		}
		return interp.JSONContent(v)
	})
}

// readFields reads an object whose fields or getters are named as the protocol names them.
func (c *call) readFields(tool value.Value, own *interp.Class) value.Value {
	if json := c.Convert(c.PlaceOf(tool), interp.JSONType, c.At); !interp.IsUnknown(json) {
		return json
	}
	json := c.NewObject(interp.JSONType, tool.Span())
	for _, spellings := range [][]string{{"name", "Name"}, {"description", "Description"}, {"inputSchema", "input_schema", "InputSchema"}} {
		i := slices.IndexFunc(spellings, func(word string) bool { return len(c.MembersOf(own, word)) > 0 })
		if i < 0 && spellings[0] != "description" {
			return value.Unknownf(c.At, "%s has no to_json(), nor the methods %s and %s; name its methods under `tool`",
				own.Decl.Name, c.Request.NameMethod, c.Request.SchemaMethod)
		} else if i < 0 {
			continue
		}
		v := c.Load(c.Select(c.PlaceOf(tool), spellings[i], interp.Member{}, c.At))
		if interp.IsCallable(v) {
			v = c.Load(c.Ask(c.PlaceOf(tool), spellings[i]))
		}
		if spellings[0] == "inputSchema" {
			v = c.asJSON(v)
		}
		if _, isNull := v.(value.Null); !isNull {
			json.Set(c.Heap, value.String{Text: spellings[0], At: v.Span()}, v)
		}
	}
	return json
}

// registerParts reads `register(name, description, schema, ...)`, in which the description may be left out or come last.
// The names of the parameters, where they are known, tell a title from a description, and one schema from the other.
func (c *call) registerParts(parameters []string) {
	json := c.NewObject(interp.JSONType, c.At)
	set := func(key string, v value.Value) {
		if _, exists := json.Lookup(key); !exists {
			json.Set(c.Heap, value.String{Text: key, At: v.Span()}, v)
		}
	}
	set("name", c.Arg(0))
	var missing value.Value = value.Unknownf(c.At, "no argument of %s is a JSON schema", c.Name)
	for i := 1; i < len(c.Args); i++ {
		schema := c.asJSON(c.Arg(i))
		switch kind := interp.TypeOf(value.Options(schema)[0]).Kind; {
		case strings.Contains(parameters[i], "output"):
			if kind == interp.KindJSON || kind == interp.KindJSONObject || interp.IsUnknown(c.Arg(i)) {
				set("outputSchema", schema)
			}
		case slices.ContainsFunc([]string{"title", "category", "annotation"}, func(word string) bool { return strings.Contains(parameters[i], word) }):
		case kind == interp.KindJSON || kind == interp.KindJSONObject:
			set("inputSchema", schema)
		case interp.IsUnknown(c.Arg(i)):
			missing = c.Arg(i)
		case interp.IsOrdered(value.Options(c.Arg(i))[0]):
			set("description", c.Arg(i))
		}
	}
	set("inputSchema", missing)
	c.registerValue(json)
}

// parameterNames returns a name in lower case for each argument, which is empty if it is not known.
func (c *call) parameterNames(definitions []interp.Member) []string {
	names := make([]string, len(c.Args))
	if best := c.BestOf(c.Overloads(definitions)); len(best) > 0 {
		for i, p := range best[0].Params[:min(len(best[0].Params), len(names))] {
			names[i] = strings.ToLower(p.Name)
		}
	}
	return names
}

func (c *call) record(r *registration) value.Value {
	// A wrapper that nothing calls registers nothing.
	if u, ok := r.name.(*unknown); ok && slices.Contains(c.inputs, u.At) {
		return interp.Void()
	}
	r.conditional = c.Heap.Cause() != nil
	c.Heap.Budget.Allocate(1024)
	c.registrations = append(c.registrations, r)
	c.current.Set(c.Heap, value.String{Text: r.key()}, r)
	return interp.Void()
}
