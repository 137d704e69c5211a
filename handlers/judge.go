package handlers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

func (c *check) judge(v *visit, supply supply) {
	switch gap := v.trace.Unresolved; {
	case gap != nil:
		c.findings.add(v, report{
			rule: "extract/unresolved", at: gap.At.Or(v.at), byPlace: true,
			message: func(who string) string { return fmt.Sprintf("cannot tell what handles %s: %s", who, gap.Reason) },
			related: v.origin(),
		})
	case v.refusedBy != nil:
		c.reportUnhandled(v)
	case v.isJudged():
		for _, rejection := range v.trace.Rejected {
			c.reportRejected(v, rejection)
		}
		for _, key := range v.missing {
			c.reportMissing(v, key, supply)
		}
	}
	if gap := v.opening(); gap != nil {
		c.findings.add(v, report{
			rule: "handlers/open", at: gap.At.Or(v.at), byPlace: true,
			message: func(who string) string {
				return fmt.Sprintf("the keys of %s are not all compared: %s", who, gap.Reason)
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
	r.message = func(string) string { return what + ", and nothing handles it, so the call fails; add a handler, or correct the name" }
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
func (v *visit) belongsToOtherAction(key dispatch.Key) bool {
	return v.tool != nil && len(v.tool.calls) > 1 && (v.send == nil || key.Forwarded) && key.Value == nil &&
		!slices.Contains(v.keysRead(), key.Name)
}

// A supply holds the reads that some call can satisfy.
type supply map[supplied]bool

type supplied struct {
	at  source.Span
	key string
	// tool and name narrow the calls, unless they are empty.
	tool, name string
}

func supplyOf(visits []*visit) supply {
	s := supply{}
	for _, v := range visits {
		for _, read := range v.reads {
			if !slices.Contains(v.missing, read.Key) {
				s[supplied{read.At, read.Key, "", ""}] = true
				s[supplied{read.At, read.Key, "", v.call.Name}] = true
				s[supplied{read.At, read.Key, v.toolName(), v.call.Name}] = true
			}
		}
	}
	return s
}

// unsupplied returns a read of a missing key that no other call is there for, and whether all tools share it.
func (v *visit) unsupplied(key string, s supply) (read dispatch.Read, shared, found bool) {
	for _, candidate := range v.reads {
		if candidate.Key != key {
			continue
		}
		others := supplied{candidate.At, key, v.toolName(), v.call.Name}
		isShared := candidate.Shared || v.probes[0].isAhead(candidate)
		switch {
		case isShared:
			others.tool, others.name = "", ""
		case v.send != nil && !v.send.Forwards, slices.ContainsFunc(v.probes, func(p probe) bool { return p.isAhead(candidate) }):
			// An option needs only one sender. Where arguments are forwarded, each tool must declare it.
			others.tool = ""
		}
		if !s[others] && (!found || shared && !isShared) {
			read, shared, found = candidate, isShared, true
		}
	}
	return read, shared, found
}

// couldBeSent reports whether the sender passes a key on if a caller gives what the tool does not declare.
func (v *visit) couldBeSent(key string) bool {
	return v.parent != nil && slices.ContainsFunc(v.parent.wide.Sends, func(s send) bool {
		sent := s.Payload.Key(key)
		return s.Name == v.send.Name && sent.Presence != dispatch.Absent && !sent.Forwarded
	})
}

func (c *check) reportMissing(v *visit, key string, s supply) {
	byName := v.send != nil && !v.send.Forwards && !v.couldBeSent(key)
	first := v
	if v.parent != nil {
		first = v.parent
	}
	r := report{parameter: key, related: v.origin()}
	cause, effect, remedy := "it is never sent", "the handler always goes without it", "send it"
	if !byName && v.tool != nil {
		cause, effect, remedy = "the tool does not declare it", "no caller knows of it", "declare it"
		if first.trace.Strips {
			effect = "it is dropped before the handler, which acts as if it had not been given"
		}
		r.related = related(v.tool.properties.At.Or(first.at), "the tool's parameters are declared here")
	}
	aliases := v.aliases(key)
	arriving := slices.IndexFunc(aliases, v.arrives)
	group := slices.IndexFunc(v.required, func(group []string) bool { return group[0] == key })
	branch, failsOnBranch := v.failingBranch(key)
	read, shared, isUnsupplied := v.unsupplied(key, s)
	earlier := slices.IndexFunc(v.missing, func(other string) bool { return slices.Contains(aliases, other) })
	switch {
	case group >= 0:
		r.rule, r.at = "handlers/required-unsent", v.firstRead(key)
		if !byName && v.tool != nil && !first.trace.Strips {
			r.severity = rules.Warning
		}
		r.message = func(who string) string {
			return fmt.Sprintf("%s fails without %s, and %s; %s", who, alternatives(v.required[group]), cause, remedy)
		}
		r.related = append(r.related, related(branch.At, "the call fails here")...)
	case failsOnBranch && arriving < 0 && v.missing[earlier] == key && isUnsupplied && len(v.required) == 0:
		r.rule, r.at, r.severity = "handlers/required-unsent", read.At, rules.Warning
		r.message = func(who string) string {
			return fmt.Sprintf("a branch of %s fails without %q, and %s; %s", who, key, cause, remedy)
		}
		r.related = append(r.related, related(branch.At, "that branch fails here")...)
	case !isUnsupplied || v.couldBeSent(key):
		// In the second case the first hop has the finding.
		return
	case arriving >= 0:
		r.rule, r.at = "handlers/alias-undeclared", read.At
		r.message = func(who string) string {
			return fmt.Sprintf("%s also reads %q for %q, and %s", who, key, aliases[arriving], cause)
		}
	case spelling(v.missing[earlier]) == spelling(key) && v.missing[earlier] != key:
		r.rule, r.at = "handlers/alias-undeclared", read.At
		r.message = func(who string) string {
			return fmt.Sprintf("%s also reads %q for %q, and neither arrives", who, key, v.missing[earlier])
		}
	default:
		r.rule, r.at = "handlers/parameter-undeclared", read.At
		r.message = func(who string) string {
			return fmt.Sprintf("%s reads %q, but %s, so %s; %s, or drop the read", who, key, cause, effect, remedy)
		}
	}
	if r.rule != "handlers/required-unsent" {
		r.byPlace, r.byCommand = shared, byName
	}
	c.findings.add(v, r)
}

// spelling makes a key's snake_case and camelCase alike.
func spelling(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

func (v *visit) firstRead(key string) source.Span {
	return v.reads[slices.IndexFunc(v.reads, func(read dispatch.Read) bool { return read.Key == key })].At
}

func alternatives(keys []string) string {
	quoted := make([]string, len(keys))
	for i, key := range keys {
		quoted[i] = strconv.Quote(key)
	}
	return strings.Join(quoted, " or ")
}
