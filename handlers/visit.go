package handlers

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A visit is one call on one hop: a tool's action, or a command that is sent.
type visit struct {
	hop *hop
	// tool is nil for a send outside the tools, and send is nil on the first hop.
	tool   *tool
	send   *send
	action string
	// at is where the action is declared, or the command is sent.
	at source.Span
	// call holds the keys that can arrive, of which the transport has added some.
	call  dispatch.Call
	added []string

	parent   *visit
	children []*visit

	// trace is of the call as it is. In withMissingKeys, the missing keys may be there too.
	trace, withMissingKeys *dispatch.Trace
	reads                  []dispatch.Read
	// missing holds the keys that are read and cannot arrive, in the order of their reads.
	missing []string
	// probes has the made-up name first, then the made-up actions.
	probes []probe
	// refusedBy is the probe whose end an unhandled call shares.
	refusedBy *probe
	refusedAt source.Span
	// selectors are the missing keys that would choose another handler.
	selectors []string
	// required holds groups of missing keys. The call fails without one key of each.
	required [][]string
}

func (v *visit) toolName() string {
	if v.tool == nil {
		return ""
	}
	return v.tool.Name
}

func (v *visit) command() string {
	if v.send == nil {
		return ""
	}
	return v.send.Name
}

func (v *visit) withChildren() []*visit { return append([]*visit{v}, v.children...) }

// isSkipped reports whether a command never reaches the far end's entries, or cannot be named.
func (v *visit) isSkipped() bool {
	return v.send != nil && (v.send.UnknownName != nil || slices.Contains(v.hop.local, v.send.Name))
}

// isJudged reports whether the call reached a handler, so that its keys can be compared.
func (v *visit) isJudged() bool {
	return !v.isSkipped() && v.trace.Unresolved == nil && v.refusedBy == nil
}

// whyOpen says why not all of the call's keys could be compared.
func (v *visit) whyOpen() *jsontree.Unknown {
	switch {
	case v.send != nil && v.send.UnknownName != nil:
		return v.send.UnknownName
	case !v.isJudged():
		return nil
	case v.trace.Escape == nil && v.send != nil && v.send.Payload.Open:
		return &jsontree.Unknown{At: v.at, Reason: "not all the keys that are sent here are known"}
	}
	return v.trace.Escape
}

func (v *visit) handlerPlace() source.Span {
	if v.trace.Handler.File == nil && len(v.trace.Ends) > 0 {
		return v.trace.Ends[0].At
	}
	return v.trace.Handler
}

func (v *visit) arrives(key string) bool {
	if from, ok := v.hop.copies[key]; ok && v.call.Payload.Key(from).Presence != dispatch.Absent {
		return true
	}
	return v.call.Payload.Key(key).Presence != dispatch.Absent
}

func (v *visit) keysRead() []string {
	keys := make([]string, 0, len(v.reads))
	for _, read := range v.reads {
		keys = append(keys, read.Key)
		if from, ok := v.hop.copies[read.Key]; ok {
			keys = append(keys, from)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// explore makes all the runs that judging the visit takes.
func (v *visit) explore(discriminator string) {
	if v.isSkipped() {
		v.trace, v.withMissingKeys = &dispatch.Trace{}, &dispatch.Trace{}
		return
	}
	v.trace = v.hop.follow(v.call)
	v.withMissingKeys = v.trace
	if v.trace.Unresolved != nil {
		return
	}
	v.addReads(v.trace)
	v.addProbes(discriminator)
	for _, p := range v.probes {
		if p.trace.Unresolved != nil && (p.keys == nil || p.value == v.action) {
			// What a made-up name does is not known, so neither is whether the real one is handled.
			v.trace = p.trace
			return
		}
	}
	if v.canSucceed(v.trace) {
		v.findHiddenReads()
		return
	}
	if key, ok := v.missingSelector(); ok {
		v.required = [][]string{{key}}
		return
	}
	v.findHiddenReads()
	if v.required = v.requiredGroups(v.missing); len(v.required) == 0 {
		v.findRefusal()
	}
}

// findRefusal tells a call that always fails because nothing handles it from one whose handler fails.
func (v *visit) findRefusal() {
	for i, p := range v.probes {
		// If other actions work under this name, the name is not at fault.
		if end, refuses := p.refusal(); refuses && p.covers(v.trace) && (v.refusedBy == nil || len(p.handledCases()) > 0) {
			v.refusedBy, v.refusedAt = &v.probes[i], end.At
		}
	}
	if i := slices.IndexFunc(v.trace.Ends, func(end dispatch.End) bool { return end.Fallback }); i >= 0 && v.refusedBy == nil {
		probe := max(slices.IndexFunc(v.probes, func(p probe) bool { return p.keys != nil && p.value == v.action }), 0)
		v.refusedBy, v.refusedAt = &v.probes[probe], v.trace.Ends[i].At
	}
}

func (v *visit) addReads(trace *dispatch.Trace) {
	if v.reads == nil {
		v.reads = slices.Clip(trace.Reads)
	} else {
		v.reads = append(v.reads, trace.Reads...)
	}
	for _, read := range trace.Reads {
		if !slices.Contains(v.missing, read.Key) && !v.arrives(read.Key) {
			v.missing = append(v.missing, read.Key)
		}
	}
}

func (v *visit) addProbes(discriminator string) {
	v.probes = []probe{v.probeName()}
	for _, key := range v.call.Payload.Keys {
		if !isText(key) || slices.ContainsFunc(v.probes[1:], func(p probe) bool { return p.value == key.Value.Text }) {
			continue
		}
		if p := v.hop.probeValue(v.call, key.Value.Text); len(p.trace.Cases) > 0 || slices.Contains(p.keys, discriminator) || p.value == v.action {
			v.probes = append(v.probes, p)
		}
	}
}

// probeName leaves out the keys of a send where the dispatch does without them, so that most sends share one run.
func (v *visit) probeName() probe {
	if v.send != nil {
		var literals []dispatch.Key
		for _, key := range v.call.Payload.Keys {
			if isText(key) {
				literals = append(literals, key)
			}
		}
		if p := v.hop.probeName(dispatch.Call{Payload: dispatch.Payload{Keys: literals}}); len(p.trace.Cases) > 0 {
			return p
		}
	}
	return v.hop.probeName(v.call)
}

// findHiddenReads finds the reads that only a missing key leads to.
func (v *visit) findHiddenReads() {
	const rounds = 4
	for round, tried := 0, 0; round < rounds && tried < len(v.missing); round++ {
		fresh := v.missing[tried:]
		tried = len(v.missing)
		for _, key := range fresh {
			if slices.ContainsFunc(v.aliases(key), func(alias string) bool { return isText(v.call.Payload.Key(alias)) }) {
				v.selectors = append(v.selectors, key)
			}
		}
		if len(v.selectors) == tried {
			return
		}
		trace := v.followWithout(nil)
		if !v.keepsHandler(trace) {
			for _, key := range fresh {
				if !v.keepsHandler(v.followWithout(without(v.missing, key))) {
					v.selectors = addOnce(v.selectors, key)
				}
			}
			trace = v.followWithout(nil)
		}
		if trace.Unresolved != nil {
			return
		}
		v.withMissingKeys = trace
		v.addReads(trace)
	}
}

// keepsHandler reports whether a run with more keys stays in the call's handler. An
// unknown value for a key that selects would open the branches of all other calls.
func (v *visit) keepsHandler(trace *dispatch.Trace) bool {
	return trace.Handler == v.trace.Handler || !v.canSucceed(v.trace) && trace.Handler.File != nil && !slices.ContainsFunc(v.probes, func(p probe) bool {
		return p.trace.Handler == trace.Handler
	})
}

// followWithout follows the call as if the missing keys could arrive, but for some.
func (v *visit) followWithout(absent []string) *dispatch.Trace {
	var keys []dispatch.Key
	for _, name := range without(v.missing, v.selectors...) {
		if !slices.Contains(absent, name) {
			keys = append(keys, dispatch.Key{Name: name})
		}
	}
	for _, name := range absent {
		keys = append(keys, dispatch.Key{Name: name, Presence: dispatch.Absent})
	}
	return v.hop.follow(dispatch.Call{Name: v.call.Name, Payload: v.call.Payload.With(keys...)})
}

// aliases returns the keys that stand for the same thing as one, itself first.
func (v *visit) aliases(key string) []string {
	group := []string{key}
	add := func(names ...string) {
		for _, name := range names {
			if !slices.Contains(group, name) {
				group = append(group, name)
			}
		}
	}
	for next := 0; next != len(group); next++ {
		for _, read := range v.reads {
			if read.Key == group[next] {
				add(read.Aliases...)
			} else if slices.Contains(read.Aliases, group[next]) {
				add(read.Key)
			}
		}
	}
	return group
}
