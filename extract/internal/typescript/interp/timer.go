package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A timer is one that may fire whenever start-up waits. To run it at each wait would
// cost too much, so the state allows for the changes that its code spells out.
type timer struct {
	callback *Function
	unknown  *value.Unknown
	// changes is made at the first wait.
	changes []change
	isRead  bool
}

// A change is an assignment to a mention, or a use through which the container that it names may change.
type change struct {
	site
	use mention
}

// allowForTimers makes the state cover the timers, but for those that are about to run.
func (m *Machine) allowForTimers(due []listener) {
	for _, t := range m.timers {
		if m.running == nil || m.isRunning(t.callback) || slices.ContainsFunc(due, func(l listener) bool { return l.callback == t.callback }) {
			continue
		}
		if !t.isRead {
			t.changes, t.isRead = m.changesBehind(t.callback), true
		}
		for _, c := range t.changes {
			m.allowFor(c, t.unknown)
		}
	}
}

// changesBehind lists the changes in a function, and in those that it names.
func (m *Machine) changesBehind(f *Function) (changes []change) {
	for _, s := range m.newReach(true).add(f.site(nil)).sites {
		for _, use := range m.mentionsOf(s.code).outer {
			isNew := use.root.Kind() == "this" && (isConstructor(s.code) || !isFunction(s.code.Kind())) // a class stands for its new instances
			if !isNew && (use.isAssigned() || use.changesContainer() || !use.isOnlyLookedAt()) {
				changes = append(changes, change{s, use})
			}
		}
	}
	return changes
}

// changesContainer reports whether the code calls a method such as push on a mention, sets a computed key of it, or deletes from it.
func (use mention) changesContainer() bool {
	target := use.node
	if parent := target.Parent(); parent.Kind() == "subscript_expression" && parent.First() == target {
		target = parent
	}
	return assigned(target.Parent()) == target || target.Parent().First().Kind() == "delete" ||
		use.isCalled() && len(use.keys) > 0 && changesReceiver(use.keys[len(use.keys)-1])
}

// isOnlyLookedAt reports whether the code tests a mention, prints it or gives it to a logger, and so makes no alias of it.
func (use mention) isOnlyLookedAt() bool {
	n := use.node.Parent()
	for slices.Contains([]string{"parenthesized_expression", "pair", "object", "array", "spread_element"}, n.Kind()) {
		n = n.Parent()
	}
	switch n.Kind() {
	case "arguments":
		return trustIn(n.Parent().First()) == logs
	case "binary_expression":
		return !slices.Contains([]string{"&&", "||", "??"}, n.Field("operator").Text())
	}
	return slices.Contains([]string{"if_statement", "unary_expression", "template_substitution"}, n.Kind())
}

func (m *Machine) allowFor(c change, unknown *value.Unknown) {
	if c.use.isAssigned() || c.use.node.Parent().First().Kind() == "delete" {
		m.mayAssign(c.site, c.use, unknown, unknown)
		return
	}
	m.resolveMention(c.site, c.use, func(_, v Value, rest []string) {
		container, ok := v.(Opener)
		list, isList := v.(*value.Array)
		_, isObject := v.(*value.Object)
		switch {
		case !ok:
		case isList && len(rest) == 1 && addsToReceiver(rest[0]):
			container.Open(m.Heap, unknown)
		case len(rest) == 0 || len(rest) == 1 && c.use.changesContainer():
			m.Escape(v, unknown)
		case isObject || onlyInspects(rest[0]):
		case isList: // a method such as forEach gives out the items
			for _, item := range list.Items() {
				m.Escape(item.Value, unknown)
			}
		default:
			m.Escape(v, unknown)
		}
	})
}
