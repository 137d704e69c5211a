package handlers

import (
	"slices"

	"audit/extract"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/source"
)

// A tool is a declaration, and the calls that it allows.
type tool struct {
	*extract.Tool
	properties *schema.Properties
	// actions is nil for a tool that has none.
	actions *schema.Enum
	calls   []*visit
}

func (c *check) followTools() error {
	for _, declared := range c.surface.Tools {
		input := schema.Input(declared.Definition)
		t := &tool{Tool: declared, properties: input.Properties(), actions: input.Actions(c.Discriminator)}
		if !slices.Contains(c.first.local, t.Name) {
			t.calls = c.callsOf(t)
			c.tools, c.calls = append(c.tools, t), append(c.calls, t.calls...)
		}
	}
	c.explore(c.first, c.calls)
	return c.first.failure()
}

func (c *check) callsOf(t *tool) []*visit {
	payload := dispatch.Payload{Open: t.properties.Open}
	for _, property := range t.properties.List {
		key := dispatch.Key{Name: property.Name, At: property.At, Shared: t.actions != nil && len(t.actions.Members) > 1}
		if property.Requirement == schema.Required {
			key.Presence, key.Container = dispatch.Present, containerOf(property.Schema())
		}
		payload.Keys = append(payload.Keys, key)
	}
	whole := visit{hop: c.first, tool: t, at: t.Definition.Get("name").At, call: dispatch.Call{Name: t.Name, Payload: payload}}
	if t.actions == nil || len(t.actions.Members) == 0 {
		return []*visit{&whole}
	}
	var calls []*visit
	for _, member := range t.actions.Members {
		v := whole
		v.action, v.at = schema.Label(member), member.At
		key := payload.Key(c.Discriminator)
		key.Presence, key.Value = dispatch.Present, member
		v.call.Payload = payload.With(key)
		calls = append(calls, &v)
	}
	return calls
}

func containerOf(s *schema.Schema) (kind jsontree.Kind) {
	switch types, _ := s.Types(); types {
	case schema.Array:
		return jsontree.Array
	case schema.Object:
		return jsontree.Object
	default:
		return kind
	}
}

func (c *check) explore(h *hop, visits []*visit) {
	if pool, ok := h.receiver.(dispatch.Pool); ok {
		pool.Expect(len(visits))
	}
	// Neighbours share code, and would wait for each other to parse it. A hop keeps its own error.
	_, _ = parallel.Map(parallel.Runs(visits), func(run []*visit) (struct{}, error) {
		for _, v := range run {
			v.explore(c.Discriminator)
		}
		return struct{}{}, nil
	})
}

// A site is one command at one place in the sender.
type site struct {
	name string
	at   source.Span
}

func (c *check) followSends() error {
	if c.far == nil {
		return nil
	}
	inTools, used := map[site]bool{}, map[string]bool{}
	for _, call := range c.calls {
		for _, s := range slices.Concat(call.withMissingKeys.Sends, call.trace.Sends) {
			inTools[site{s.Name, s.At}], used[s.Via] = true, true
		}
		for _, s := range distinct(call.trace.Sends) {
			if call.isJudged() {
				call.children = append(call.children, c.addCommand(s, call))
			}
		}
	}
	others, err := c.allSends()
	if err != nil {
		return err
	}
	for _, s := range others {
		if used[s.Via] = true; !inTools[site{s.Name, s.At}] {
			c.addCommand(s, nil)
		}
	}
	for _, settings := range c.route.Sends {
		if !used[settings.Call] && !slices.ContainsFunc(c.calls, func(v *visit) bool { return v.trace.Unresolved != nil }) {
			return fault.At(settings.At("call"), "nothing calls %q, so no command would be checked; name the function that crosses the bridge", settings.Call)
		}
	}
	c.explore(c.far, c.commands)
	return c.far.failure()
}

// distinct drops the repeats among one call's sends. The empty payload of `params or {}` is one too,
// where all the keys of params are optional.
func distinct(sends []send) []send {
	if len(sends) < 2 {
		return sends
	}
	mayBeEmpty, seen := map[site]bool{}, map[string]bool{}
	for _, s := range sends {
		if keys := s.Payload.Keys; len(keys) > 0 && !slices.ContainsFunc(keys, func(key dispatch.Key) bool { return key.Presence == dispatch.Present }) {
			mayBeEmpty[site{s.Name, s.At}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(sends), func(s send) bool {
		id := signature(s.Call)
		if seen[id] || len(s.Payload.Keys) == 0 && !s.Payload.Open && mayBeEmpty[site{s.Name, s.At}] {
			return true
		}
		seen[id] = true
		return false
	})
}

func (c *check) addCommand(s send, parent *visit) *visit {
	v := &visit{hop: c.far, send: &s, parent: parent, at: s.At, call: s.Call}
	if parent != nil {
		v.tool, v.action = parent.tool, parent.action
	}
	if action := s.Payload.Key(c.Discriminator); v.action == "" && action.Value.Is(jsontree.String) {
		v.action = action.Value.Text
	}
	// A sent value may be empty, so the far end's fallbacks still count as reads.
	v.call.Payload = s.Payload.Map(func(key dispatch.Key) dispatch.Key {
		if key.Presence == dispatch.Present && key.Value == nil {
			key.Presence = dispatch.Maybe
		}
		return key
	})
	for _, settings := range c.route.Sends {
		if settings.Call == s.Via {
			v.added = append(v.added, settings.Adds...)
		}
	}
	for _, name := range v.added {
		v.call.Payload = v.call.Payload.With(dispatch.Key{Name: name})
	}
	c.commands = append(c.commands, v)
	return v
}

// handlerPlace returns the code that all of a tool's actions pass, or else its first handler.
func (t *tool) handlerPlace() source.Span {
	call := t.calls[slices.IndexFunc(t.calls, (*visit).isJudged)]
	return call.probes[len(call.probes)-1].trace.Handler.Or(call.handlerPlace())
}
