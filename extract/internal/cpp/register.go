package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// A registration is one tool that was passed to the `register` call.
type registration struct {
	name value.Value
	// A tool has an object, whose schema is only built if it is served, or else its JSON.
	object *ref
	json   *jsontree.Node

	conditional, alternative, settled bool
}

func (r *registration) Span() span { return r.name.Span() }

// key is the tool's name, or for an unknown one the place of its cause.
func (r *registration) key() string {
	if text, ok := textOf(r.name); ok {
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
func (c *call) register(definitions []member) value.Value {
	result := value.Unknownf(c.at, "the result of %s is not known", c.name)
	if c.current == nil {
		return result
	}
	if len(c.typeArgs) > 0 && c.typeArgs[0].class != nil && c.isToolClass(c.typeArgs[0].class) {
		c.registerValue(c.instance(c.typeArgs[0].class, c.args, c.at))
		return result
	}
	for i := range c.args {
		if own := typeOf(value.Options(c.load(c.subject(i)))[0]).class; own != nil && c.isToolClass(own) {
			c.Each(c.load(c.subject(i)), c.registerValue)
			return result
		}
	}
	// An overload that only leads to another is followed.
	if best := c.bestOf(c.merge(definitions)); len(best) == 1 && c.reaching[best[0].decl] && !c.isTool(c.load(c.subject(0))) && (best[0].class == nil || c.self != nil) {
		return c.run(best[0])
	}
	first := slices.IndexFunc(c.args, func(arg value.Value) bool { return c.isTool(c.load(arg)) })
	if _, byName := textOf(value.Options(c.arg(0))[0]); byName || isUnknown(c.arg(0)) && len(c.args) > 2 {
		c.registerParts(c.parameterNames(definitions))
	} else {
		c.Each(c.load(c.subject(max(first, 0))), c.registerValue)
	}
	// What was registered has been copied, and a fluent interface goes on with its object.
	if c.self != nil {
		return c.self
	}
	return result
}

// subject returns what an argument names or points to.
func (c *call) subject(i int) value.Value {
	switch v := value.Options(c.arg(i))[0].(type) {
	case *ctype:
		if v.class == nil {
			return value.Unknownf(c.at, "the class that is registered here is not defined in the files that were read")
		}
		c.args[i] = c.instance(v.class, nil, c.at)
	case pointer:
		return c.dereference(c.args[i], c.at)
	case value.Undefined:
		return value.Unknownf(c.at, "no tool is passed to %s here", c.name)
	}
	return c.args[i]
}

func (c *call) isTool(v value.Value) bool {
	own := typeOf(v).class
	return own != nil && len(c.resolve(own, "to_json")) > 0
}

func (c *call) registerValue(tool value.Value) value.Value {
	own := typeOf(tool).class
	switch {
	case own != nil && c.isToolClass(own):
		object := c.placeOf(c.copyOf(tool))
		c.Each(c.load(c.ask(object, c.request.NameMethod)), func(name value.Value) value.Value {
			return c.record(&registration{name: name, object: object})
		})
		return void()
	case c.isTool(tool):
		tool = c.load(c.ask(c.placeOf(tool), "to_json"))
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
			entry.Value = cmp.Or(object.Rest(), value.Unknownf(c.at, "what is registered here has no \"name\""))
		}
		return c.Each(jsonContent(entry.Value), func(name value.Value) value.Value {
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
	return value.Unknownf(c.at, "what is passed to %s is neither a tool class nor a value with to_json()", c.name)
}

// asJSON returns the JSON that a value holds, points to or spells.
func (f *frame) asJSON(v value.Value) value.Value {
	return f.MapOptions(v, func(v value.Value) value.Value {
		if text, ok := textOf(v); ok {
			return f.parseJSON(text, jsonType)
		}
		switch v := v.(type) {
		case dumped:
			return v.json
		case braces:
			return f.fromBraces(v, jsonType)
		}
		return jsonContent(v)
	})
}

// ask calls a method that takes no arguments.
func (f *frame) ask(object *ref, method string) value.Value {
	return (&call{frame: f, name: method, self: object, at: typeOf(object.get()).at}).method()
}

// readFields reads an object whose fields or getters are named as the protocol names them.
func (c *call) readFields(tool value.Value, own *class) value.Value {
	if json := c.serialize(c.placeOf(tool), jsonType, c.at); !isUnknown(json) {
		return json
	}
	json := c.newObject(jsonType, tool.Span())
	for _, spellings := range [][]string{{"name", "Name"}, {"description", "Description"}, {"inputSchema", "input_schema", "InputSchema"}} {
		i := slices.IndexFunc(spellings, func(word string) bool { return len(c.membersOf(own, word)) > 0 })
		if i < 0 && spellings[0] != "description" {
			return value.Unknownf(c.at, "%s has no to_json(), nor the methods %s and %s; name its methods under `tool`",
				own.decl.Name, c.request.NameMethod, c.request.SchemaMethod)
		} else if i < 0 {
			continue
		}
		v := c.load(c.member(c.placeOf(tool), spellings[i], member{}, c.at))
		if isCallable(v) {
			v = c.load(c.ask(c.placeOf(tool), spellings[i]))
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
	json := c.newObject(jsonType, c.at)
	set := func(key string, v value.Value) {
		if _, exists := json.Lookup(key); !exists {
			json.Set(c.Heap, value.String{Text: key, At: v.Span()}, v)
		}
	}
	set("name", c.arg(0))
	var missing value.Value = value.Unknownf(c.at, "no argument of %s is a JSON schema", c.name)
	for i := 1; i < len(c.args); i++ {
		schema := c.asJSON(c.arg(i))
		switch kind := typeOf(value.Options(schema)[0]).kind; {
		case strings.Contains(parameters[i], "output"):
			if kind == kindJSON || kind == kindJSONObject || isUnknown(c.arg(i)) {
				set("outputSchema", schema)
			}
		case slices.ContainsFunc([]string{"title", "category", "annotation"}, func(word string) bool { return strings.Contains(parameters[i], word) }):
		case kind == kindJSON || kind == kindJSONObject:
			set("inputSchema", schema)
		case isUnknown(c.arg(i)):
			missing = c.arg(i)
		case c.fit(c.args[i], stringType) != fitsNot || isFString(c.arg(i)):
			set("description", c.arg(i))
		}
	}
	set("inputSchema", missing)
	c.registerValue(json)
}

// parameterNames returns a name in lower case for each argument, which is empty if it is not known.
func (c *call) parameterNames(definitions []member) []string {
	names := make([]string, len(c.args))
	if best := c.bestOf(c.merge(definitions)); len(best) > 0 {
		for i, p := range best[0].params[:min(len(best[0].params), len(names))] {
			names[i] = strings.ToLower(p.name)
		}
	}
	return names
}

func (c *call) record(r *registration) value.Value {
	// A wrapper that nothing calls registers nothing.
	if u, ok := r.name.(*unknown); ok && slices.Contains(c.inputs, u.At) {
		return void()
	}
	r.conditional = c.Heap.Cause() != nil
	c.Heap.Budget.Allocate(1024)
	c.registrations = append(c.registrations, r)
	c.current.Set(c.Heap, value.String{Text: r.key()}, r)
	return void()
}
