package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/models"
	"audit/extract/internal/eval/value"
)

func (c *call) whyNoTool(v value.Value) *value.Unknown {
	if object, ok := v.(*value.Object); ok {
		return object.Escaped()
	}
	if unknown, ok := v.(*value.Unknown); ok {
		return unknown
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
				own.Decl.Name, c.s.request.NameMethod, c.s.request.SchemaMethod)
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

// readParts reads `register(name, description, schema, ...)`, in which the description may be left out or come last.
// The names of the parameters, where they are known, tell a title from a description, and one schema from the other.
func (c *call) readParts(parameters []string) value.Value {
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
		case interp.IsKnownScalar(value.Options(c.Arg(i))[0]):
			set("description", c.Arg(i))
		}
	}
	set("inputSchema", missing)
	return json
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

// parts is what a server has kept of a tool.
type parts struct {
	*call
	// given is the tool as it was passed, or nil.
	given value.Value
	// object is set if the tool is kept whole.
	object                         value.Value
	name, description, schema, key value.Value
	texts                          []value.Value
}

func (c *call) partsOf(given value.Value) *parts { return &parts{call: c, given: given} }

// givenPart returns a member of a tool that was given as JSON, or nil.
func (p *parts) givenPart(key string) value.Value {
	if object, ok := p.given.(*value.Object); ok {
		entry, _ := object.Lookup(key)
		return entry.Value
	}
	return nil
}

func (p *parts) gatherItem(item storeItem) {
	if p.key = cmp.Or(p.key, item.key); item.key != nil {
		p.texts = append(p.texts, item.key)
	}
	p.gather(item.Value, "", 0)
}

// gather looks for the parts in a value. It knows them by the label of their key or field, and a copy of the schema by its place.
func (p *parts) gather(v value.Value, label string, depth int) {
	const maxDepth = 3
	label = strings.ToLower(strings.ReplaceAll(label, "_", ""))
	own, givenSchema := interp.TypeOf(v).Class, p.givenPart("inputSchema")
	content := interp.JSONContent(v)
	_, isObject := content.(*value.Object)
	_, isDumped := v.(interp.Dumped)
	switch {
	case depth > maxDepth || hasUnknownRest(content) && own != nil:
	case own != nil && (own == interp.TypeOf(p.given).Class || p.isToolObject(v) || p.given == nil && p.hasToJSON(v)):
		p.object = cmp.Or(p.object, v)
	case label == "name" || label == "toolname":
		p.name = cmp.Or(p.name, content)
	case label == "description":
		p.description = cmp.Or(p.description, content)
	case own == nil && (label == "inputschema" || label == "schema" && isObject),
		(isObject || isDumped) && givenSchema != nil && content.Span() == givenSchema.Span():
		p.schema = cmp.Or(p.schema, p.asJSON(v))
	case interp.IsKnownScalar(v):
		p.texts = append(p.texts, v)
	case content != v:
		p.gather(content, label, depth)
	case own != nil:
		for _, m := range p.FieldsOf(own) {
			// A pointer to another object may lead back to the server.
			field := p.Look(p.Select(p.PlaceOf(v), "", m, p.At))
			if target := interp.JSONContent(field); target == field || interp.TypeOf(target).Class == nil || p.isToolObject(target) {
				p.gather(field, strings.TrimPrefix(m.Decl.Name, "m_"), depth+1)
			}
		}
	default:
		for _, item := range itemsFrom(v, 0) {
			key, _ := interp.TextOf(item.key)
			p.gather(item.Value, key.Text, depth+1)
		}
	}
}

func (p *parts) isTool() bool { return p.object != nil || p.schema != nil }

func (p *parts) nameText() string {
	text, _ := interp.TextOf(cmp.Or(p.name, p.key))
	return text.Text
}

// tool puts the parts together. If they are all that is kept, the name must be among them.
func (p *parts) tool(areAll bool) value.Value {
	if p.object != nil {
		return p.object
	}
	json := p.NewObject(interp.JSONType, p.schema.Span())
	if object, ok := p.given.(*value.Object); ok && interp.TypeOf(object).Class == nil {
		json = p.CopyOf(object).(*value.Object)
	}
	given, _ := interp.TextOf(interp.JSONContent(p.givenPart("name")))
	has := func(test func(text string) bool) bool {
		return slices.ContainsFunc(p.texts, func(v value.Value) bool { text, _ := interp.TextOf(v); return test(text.Text) })
	}
	switch {
	case p.name != nil:
	case given.Text == "":
		p.name = cmp.Or(p.givenPart("name"), p.key)
	case !has(func(text string) bool { return text == given.Text }) && (areAll || has(func(text string) bool { return strings.Contains(text, given.Text) })):
		p.name = value.Unknownf(given.At, "%s may serve the tool %q under another name", p.s.request.Register, given.Text)
	}
	for i, key := range []string{"name", "description", "inputSchema"} {
		part := []value.Value{p.name, p.description, p.schema}[i]
		if text, isText := interp.TextOf(part); part != nil && (!isText || text.Text != "") {
			json.Set(p.Heap, value.String{Text: key, At: part.Span()}, part)
		}
	}
	return json
}
