package handlers

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// canSucceed reports whether a path of a trace gets past the dispatch and does not fail.
func (v *visit) canSucceed(trace *dispatch.Trace) bool {
	return trace.Unresolved != nil || slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool {
		return !end.Fails && !slices.ContainsFunc(v.probes, func(p probe) bool {
			if !hasEnd(p.trace, end) {
				return false
			}
			_, refuses := p.refusal()
			return refuses
		})
	})
}

// missingSelector returns the key that a dispatch looks for the action in, if that is another than the one it is in.
func (v *visit) missingSelector() (string, bool) {
	selects := func(names ...string) bool {
		keys := make([]dispatch.Key, len(names))
		for i, name := range names {
			keys[i] = dispatch.Key{Name: name, Presence: dispatch.Present, Value: jsontree.NewString(v.action, source.Span{})}
		}
		trace := v.hop.follow(dispatch.Call{Name: v.call.Name, Payload: v.call.Payload.With(keys...)})
		return trace.Unresolved == nil && trace.Handler != v.trace.Handler && trace.Handler.File != nil
	}
	if v.action == "" || len(v.missing) == 0 || !selects(v.missing...) {
		return "", false
	}
	i := slices.IndexFunc(v.missing, func(key string) bool { return selects(key) })
	return v.missing[max(i, 0)], i >= 0
}

// failsWithout reports whether the call must fail when some keys are absent, and the others may be there.
func (v *visit) failsWithout(absent []string) bool { return !v.canSucceed(v.followWithout(absent)) }

// requiredGroups returns the smallest groups among some keys whose absence alone makes the call fail.
func (v *visit) requiredGroups(keys []string) (groups [][]string) {
	if !v.canSucceed(v.withMissingKeys) {
		return nil
	}
	for rest := without(keys, v.selectors...); len(rest) > 0 && v.failsWithout(rest); {
		group := slices.Clone(rest)
		for _, key := range slices.Backward(rest) {
			if fewer := without(group, key); len(fewer) > 0 && v.failsWithout(fewer) {
				group = fewer
			}
		}
		groups, rest = append(groups, group), without(rest, group...)
	}
	return groups
}

func without(keys []string, drop ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(drop, key) })
}

// requirements returns all that the handler requires, whether or not it arrives.
func (v *visit) requirements() [][]string {
	keys := slices.DeleteFunc(v.keysRead(), func(key string) bool {
		_, isCopy := v.hop.copies[key]
		return isCopy || v.call.Payload.Key(key).Value != nil
	})
	return v.requiredGroups(keys)
}

// failingBranch returns a failure that a missing key's absence leads to, on some paths.
func (v *visit) failingBranch(key string) (dispatch.End, bool) {
	i := slices.IndexFunc(v.trace.Ends, func(end dispatch.End) bool { return end.Fails && slices.Contains(end.Missing, key) })
	if i < 0 {
		return dispatch.End{}, false
	}
	return v.trace.Ends[i], true
}
