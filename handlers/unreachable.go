package handlers

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/rules"
)

// A selection is a name, or an action under a name.
type selection struct{ name, action string }

// A candidate is something that a dispatch tests for, and that no call asks for.
type candidate struct {
	selection
	at    source.Span
	probe probe
	via   *visit
}

// unreachable returns the candidates that have a handler of their own.
func (c *check) unreachable(h *hop, visits []*visit) (found []candidate) {
	reached := map[source.Span]bool{}
	for _, v := range visits {
		reached[v.trace.Handler] = true
		for _, p := range v.probes {
			reached[p.trace.Handler] = true
		}
	}
	delete(reached, source.Span{})
	candidates := c.candidates(h, visits)
	traces, _ := parallel.Map(candidates, func(k candidate) (*dispatch.Trace, error) {
		if k.action != "" {
			return k.probe.try(k.action), nil
		}
		return k.probe.try(k.name), nil
	})
	for i, k := range candidates {
		if trace := traces[i]; trace.Unresolved == nil && !k.probe.covers(trace) && !reached[trace.Handler] && !k.probe.onlyRefuses(trace) {
			found = append(found, k)
		}
	}
	return found
}

func (c *check) candidates(h *hop, visits []*visit) []candidate {
	if h == nil {
		return nil
	}
	known := c.selections(h, visits)
	var candidates []candidate
	probed := map[*dispatch.Trace]bool{}
	for _, v := range visits {
		for _, p := range v.probes {
			if probed[p.trace] || !c.listsAll(v, p, known) {
				continue
			}
			probed[p.trace] = true
			for _, other := range p.trace.Cases {
				s := selection{name: other.Name}
				if p.keys != nil {
					s = selection{v.call.Name, other.Name}
				}
				if folded := s.folded(); !known[folded] && !c.mayBeSent(h, other.Name) {
					known[folded] = true
					candidates = append(candidates, candidate{s, other.At, p, v})
				}
			}
		}
	}
	return candidates
}

// folded ignores case, since many dispatchers compare in lower case.
func (s selection) folded() selection {
	return selection{strings.ToLower(s.name), strings.ToLower(s.action)}
}

// anyAction stands for an action that is not known.
const anyAction = "\x00"

// selections returns all that is listed or sent on a hop.
func (c *check) selections(h *hop, visits []*visit) map[selection]bool {
	known := map[selection]bool{}
	add := func(call dispatch.Call) {
		known[selection{name: call.Name}.folded()] = true
		for _, key := range call.Payload.Keys {
			if isText(key) {
				known[selection{call.Name, key.Value.Text}.folded()] = true
			} else if key.Name == c.Discriminator && key.Presence != dispatch.Absent {
				known[selection{call.Name, anyAction}.folded()] = true
			}
		}
	}
	for _, v := range visits {
		add(v.call)
	}
	for _, call := range c.calls {
		for _, s := range call.withMissingKeys.Sends {
			if h == c.far && len(call.children) > 0 {
				add(s.Call)
			}
		}
	}
	for _, name := range h.local {
		add(dispatch.Call{Name: name})
	}
	return known
}

// listsAll reports whether a probe's cases are names or actions, of which all the real ones are known.
func (c *check) listsAll(v *visit, p probe, known map[selection]bool) bool {
	switch {
	case v.send == nil && p.keys == nil:
		return !c.surface.Partial
	case p.keys == nil:
		return true
	case v.tool != nil && v.tool.actions != nil && v.tool.actions.Open:
		return false
	}
	return p.value == v.action && !known[selection{v.call.Name, anyAction}.folded()]
}

// mayBeSent reports whether a tool that could not be followed has a name in its file.
func (c *check) mayBeSent(h *hop, name string) bool {
	return h == c.far && slices.ContainsFunc(c.calls, func(v *visit) bool {
		unknown := v.trace.Unresolved
		return unknown != nil && slices.ContainsFunc([]*source.File{v.at.File, unknown.At.File}, func(file *source.File) bool {
			return file != nil && strings.Contains(file.Text, name)
		})
	})
}

func (c *check) reportUnreachable(k candidate) {
	v := &visit{action: k.action}
	r := report{rule: "handlers/unreachable", at: k.at, subject: c.actionSubject(k.name, k.action)}
	var text string
	switch {
	case k.probe.hop == c.far:
		v.send = &send{Call: dispatch.Call{Name: k.name}}
		text = describeOwner("", k.name, oneOrNone(k.action)) + " is handled, and nothing sends it"
		r.related = related(k.via.at, "other commands are sent here")
	case k.action != "":
		v.tool = k.via.tool
		text = fmt.Sprintf("action %q of tool %q is handled, and not listed, so no client knows of it", k.action, k.name)
		r.related = related(v.tool.actions.At, "the actions are listed here")
	default:
		r.tool = k.name
		text = fmt.Sprintf("tool %q is handled, and not listed, so no client knows of it", k.name)
		// A far end serves other clients too, so its names need not be tools.
		if len(c.route.Files) == 0 || c.far != nil {
			r.severity = rules.Warning
		}
		if c.surface.At.File != "" {
			r.related = []rules.Related{{Position: c.surface.At, Message: "the tools are listed here"}}
		}
	}
	r.message = func(string) string { return text }
	c.findings.add(v, r)
}
