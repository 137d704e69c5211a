package handlers

import (
	"fmt"
	"slices"

	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

func (c *check) judgeAll() {
	for _, visits := range [][]*visit{c.calls, c.commands} {
		satisfied := satisfiedReadsOf(visits)
		for _, v := range visits {
			c.judge(v, satisfied)
		}
	}
	c.reportUnreadKeys()
	for _, t := range c.tools {
		c.reportUnreadParameters(t)
	}
}

func (c *check) judge(v *visit, satisfied satisfiedReads) {
	switch unknown := v.trace.Unresolved; {
	case unknown != nil:
		c.findings.add(v, report{
			rule: "extract/unresolved", at: unknown.At.Or(v.at), byPlace: true,
			message: func(who string) string { return fmt.Sprintf("cannot tell what handles %s: %s", who, unknown.Reason) },
			related: v.origin(),
		})
	case v.refusedBy != nil:
		c.reportUnhandled(v)
	case v.isJudged():
		for _, rejection := range v.trace.Rejected {
			c.reportRejected(v, rejection)
		}
		for _, key := range v.missing {
			c.reportMissing(v, key, satisfied)
		}
	}
	if unknown := v.whyOpen(); unknown != nil {
		c.findings.add(v, report{
			rule: "handlers/open", at: unknown.At.Or(v.at), byPlace: true,
			message: func(who string) string {
				return fmt.Sprintf("the keys of %s are not all compared: %s", who, unknown.Reason)
			},
			related: v.origin(),
		})
	}
}

// origin is the end of a finding at which the call starts.
func (v *visit) origin() []rules.Related {
	if v.send != nil {
		return related(v.at, "it is sent here")
	}
	return related(v.at, "it is declared here")
}

func related(at source.Span, message string) []rules.Related {
	if at.File == nil {
		return nil
	}
	return []rules.Related{{Position: at.Position(), Message: message}}
}

func (c *check) reportUnhandled(v *visit) {
	p := v.refusedBy
	name, r := p.value, report{rule: "handlers/unhandled", at: v.at}
	var what string
	switch {
	case v.send == nil && p.keys == nil:
		name, r.at = v.call.Name, v.tool.Definition.Get("name").At
		what = fmt.Sprintf("tool %q is listed", name)
	case v.send == nil:
		what, r.subject = fmt.Sprintf("action %q of tool %q is listed", name, v.call.Name), c.actionSubject(v.call.Name, v.action)
	default:
		if what = fmt.Sprintf("command %q is sent", v.call.Name); p.keys == nil {
			name = v.call.Name
		} else {
			what += fmt.Sprintf(" with %s %q", p.keys[0], name)
		}
		if v.tool != nil {
			what += " by " + describeOwner(v.toolName(), "", oneOrNone(v.action))
		}
		r.subject, r.key = c.actionSubject(v.owner(), v.action), v.call.Name
	}
	r.message = func(string) string {
		return what + ", and nothing handles it, so the call fails; add a handler, or correct the name"
	}
	r.related = related(v.refusedAt, "the call ends here")
	var known []string
	for _, other := range p.trace.Cases {
		known = append(known, other.Name)
	}
	if near, ok := spell.Nearest(name, without(known, name)); ok {
		r.related = append(r.related, related(p.trace.Cases[slices.Index(known, near)].At, fmt.Sprintf("%q is handled here", near))...)
	}
	c.findings.add(v, r)
}

func (c *check) actionSubject(owner, action string) string {
	if action == "" {
		return owner
	}
	return owner + "." + c.Discriminator + "=" + action
}

func (c *check) reportRejected(v *visit, rejection dispatch.Rejection) {
	key := v.call.Payload.Key(rejection.Key)
	if key.Presence == dispatch.Absent || v.belongsToOtherAction(key) {
		return
	}
	c.findings.add(v, report{
		rule: "handlers/parameter-rejected", parameter: key.Name, at: key.At.Or(v.at),
		message: func(who string) string {
			return fmt.Sprintf("the handler of %s does not accept %q, so a call that has it fails; accept it there, or remove it", who, key.Name)
		},
		related: related(rejection.At, "it is refused here"),
	})
}

// belongsToOtherAction reports whether an optional parameter is one that callers have no reason to give with this action.
// The action then does not read it, or only in code that it shares with one that accepts it.
func (v *visit) belongsToOtherAction(key dispatch.Key) bool {
	return key.Shared && key.Value == nil && !slices.ContainsFunc(v.reads, func(read dispatch.Read) bool {
		return (read.Key == key.Name || v.hop.copies[read.Key] == key.Name) && !v.tool.acceptsAfter(read, key.Name)
	})
}

// acceptsAfter reports whether some action of the tool makes a read, and does not reject a key.
func (t *tool) acceptsAfter(read dispatch.Read, key string) bool {
	return slices.ContainsFunc(t.calls, func(call *visit) bool {
		return slices.ContainsFunc(call.withChildren(), func(v *visit) bool {
			return !v.rejects(key) && slices.ContainsFunc(v.reads, func(other dispatch.Read) bool { return other.At == read.At && other.Key == read.Key })
		})
	})
}
