package handlers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/rules"
)

// satisfiedReads holds the reads that some call can satisfy.
type satisfiedReads map[readKey]bool

type readKey struct {
	at  source.Span
	key string
	// tool and name narrow the calls, unless they are empty.
	tool, name string
}

func satisfiedReadsOf(visits []*visit) satisfiedReads {
	// Only keys that some call misses are asked about.
	s, isMissed := satisfiedReads{}, map[string]bool{}
	for _, v := range visits {
		for _, key := range v.missing {
			isMissed[key] = true
		}
	}
	for _, v := range visits {
		for _, read := range v.reads {
			if own := (readKey{read.At, read.Key, v.toolName(), v.call.Name}); isMissed[read.Key] && !slices.Contains(v.missing, read.Key) && !s[own] {
				s[readKey{read.At, read.Key, "", ""}] = true
				s[readKey{read.At, read.Key, "", v.call.Name}] = true
				s[own] = true
			}
		}
	}
	return s
}

// unsatisfiedRead returns a read of a missing key that no other call is there for, and whether all tools share it.
func (v *visit) unsatisfiedRead(key string, s satisfiedReads) (read dispatch.Read, shared, found bool) {
	for _, candidate := range v.reads {
		if candidate.Key != key {
			continue
		}
		others := readKey{candidate.At, key, v.toolName(), v.call.Name}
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
	return v.parent != nil && slices.ContainsFunc(v.parent.withMissingKeys.Sends, func(s send) bool {
		sent := s.Payload.Key(key)
		return s.Name == v.send.Name && sent.Presence != dispatch.Absent && !sent.Forwarded
	})
}

func (c *check) reportMissing(v *visit, key string, s satisfiedReads) {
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
	read, shared, isUnsatisfied := v.unsatisfiedRead(key, s)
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
	case failsOnBranch && arriving < 0 && v.missing[earlier] == key && isUnsatisfied && len(v.required) == 0:
		r.rule, r.at, r.severity = "handlers/required-unsent", read.At, rules.Warning
		r.message = func(who string) string {
			return fmt.Sprintf("a branch of %s fails without %q, and %s; %s", who, key, cause, remedy)
		}
		r.related = append(r.related, related(branch.At, "that branch fails here")...)
	case !isUnsatisfied || v.couldBeSent(key):
		// In the second case the first hop has the finding.
		return
	case arriving >= 0:
		r.rule, r.at = "handlers/alias-undeclared", read.At
		r.message = func(who string) string {
			return fmt.Sprintf("%s also reads %q for %q, and %s", who, key, aliases[arriving], cause)
		}
	case foldKey(v.missing[earlier]) == foldKey(key) && v.missing[earlier] != key:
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

// foldKey makes a key's snake_case and camelCase alike.
func foldKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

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
