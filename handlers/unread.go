package handlers

import (
	"fmt"
	"slices"

	"audit/internal/dispatch"
	"audit/internal/source"
)

// A sentKey is a key of a command, at the place that names it.
type sentKey struct {
	command, name string
	at            source.Span
}

func (v *visit) sentKey(key dispatch.Key) sentKey {
	if v.send.IsOneOfSeveral {
		return sentKey{name: key.Name, at: key.At}
	}
	return sentKey{v.send.Name, key.Name, key.At}
}

// reportUnreadKeys reports what a sender names and its command never reads.
// One payload is often built for many actions, and then one that reads a key is enough.
func (c *check) reportUnreadKeys() {
	used := map[sentKey]bool{}
	for _, v := range c.commands {
		read, mayReadAnyKey := v.keysRead(), v.trace.Escape != nil || v.trace.Unresolved != nil || v.send.UnknownName != nil
		for _, key := range v.send.Payload.Keys {
			if !key.Forwarded && key.At.File != nil && (mayReadAnyKey || slices.Contains(read, key.Name)) {
				used[v.sentKey(key)] = true
			}
		}
	}
	for _, v := range c.commands {
		if v.isJudged() && v.trace.Escape == nil {
			c.reportUnreadOf(v, used)
		}
	}
}

func (c *check) reportUnreadOf(v *visit, used map[sentKey]bool) {
	read := v.keysRead()
	for _, key := range v.send.Payload.Keys {
		if key.Forwarded || key.Presence == dispatch.Absent || slices.Contains(read, key.Name) || used[v.sentKey(key)] ||
			slices.Contains(v.added, key.Name) || v.rejects(key.Name) || v.repeatsSelector(key, read) {
			continue
		}
		c.findings.add(v, report{
			rule: "handlers/parameter-unread", parameter: key.Name, at: key.At.Or(v.at), key: v.send.Name,
			message: func(who string) string {
				return fmt.Sprintf("%s is sent %q and never reads it, so the value has no effect; read it, or stop sending it", who, key.Name)
			},
			related: related(v.handlerPlace(), "the handler is here"),
		})
	}
}

func (v *visit) rejects(key string) bool {
	return slices.ContainsFunc(v.trace.Rejected, func(rejection dispatch.Rejection) bool { return rejection.Key == key })
}

// repeatsSelector reports whether a key only says again which call this is.
func (v *visit) repeatsSelector(key dispatch.Key, read []string) bool {
	return isText(key) && (key.Value.Text == v.send.Name || key.Value.Text == v.action ||
		slices.ContainsFunc(v.send.Payload.Keys, func(other dispatch.Key) bool {
			return isText(other) && other.Value.Text == key.Value.Text && slices.Contains(read, other.Name)
		}))
}

// reportUnreadParameters reports what a tool declares and none of its actions reads, on either end.
func (c *check) reportUnreadParameters(t *tool) {
	if t.actions != nil && t.actions.Open || !slices.ContainsFunc(t.calls, (*visit).isJudged) {
		return
	}
	used := map[string]bool{}
	for _, call := range t.calls {
		if call.trace.Unresolved != nil || call.trace.Escape != nil && call.isJudged() {
			return
		}
		for _, v := range call.withChildren() {
			v.markUsed(used)
		}
	}
	whole := &visit{tool: t}
	for _, property := range t.properties.List {
		if used[property.Name] || property.Name == c.Discriminator && len(t.calls) == 1 && t.calls[0].action != "" {
			continue
		}
		where := "its handler never reads it"
		if len(t.calls) > 1 {
			where = "none of its actions reads it"
		}
		c.findings.add(whole, report{
			rule: "handlers/parameter-unread", parameter: property.Name, at: property.At,
			message: func(who string) string {
				return fmt.Sprintf("%s declares %q, and %s, so a caller's value is ignored; read it, or remove it", who, property.Name, where)
			},
			related: related(t.handlerPlace(), "the handler is here"),
		})
	}
}

// markUsed notes the tool's parameters that a visit reads, or may read.
func (v *visit) markUsed(used map[string]bool) {
	read := v.keysRead()
	if v.send == nil {
		for _, key := range read {
			used[key] = true
		}
		for _, rejection := range v.trace.Rejected {
			used[rejection.Key] = used[rejection.Key] || len(v.tool.calls) == 1
		}
		return
	}
	mayReadAnyKey := v.isSkipped() || v.trace.Unresolved != nil || v.trace.Escape != nil
	for _, key := range v.send.Payload.Keys {
		if key.Forwarded && (mayReadAnyKey || slices.Contains(read, key.Name) || v.rejects(key.Name) && len(v.tool.calls) == 1) {
			used[key.Name] = true
		}
	}
}
