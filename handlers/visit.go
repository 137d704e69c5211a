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

	// trace is of the call as it is. In wide, the missing keys may be there too.
	trace, wide *dispatch.Trace
	reads       []dispatch.Read
	// missing holds the keys that are read and cannot arrive, in the order of their reads.
	missing []string
	// probes has the made-up name first, then the made-up actions.
	probes []probe
	// refusedBy is the probe whose end an unhandled call shares.
	refusedBy *probe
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

// opening says why not all of the call's keys could be compared.
func (v *visit) opening() *jsontree.Gap {
	switch {
	case v.send != nil && v.send.UnknownName != nil:
		return v.send.UnknownName
	case !v.isJudged():
		return nil
	case v.trace.Escape == nil && v.send != nil && v.send.Payload.Open:
		return &jsontree.Gap{At: v.at, Reason: "not all the keys that are sent here are known"}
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
	var keys []string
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
		v.trace, v.wide = &dispatch.Trace{}, &dispatch.Trace{}
		return
	}
	v.trace = v.hop.follow(v.call)
	v.wide = v.trace
	if v.trace.Unresolved != nil {
		return
	}
	v.addReads(v.trace)
	v.addProbes(discriminator)
	for i, p := range v.probes {
		// A call that fails for a missing key before any dispatch also ends as a made-up one does.
		if !p.covers(v.trace) || len(p.trace.Cases) == 0 && len(v.missing) > 0 {
			continue
		}
		if _, refuses := p.refusal(); refuses {
			v.refusedBy = &v.probes[i]
			return
		}
	}
	v.widen()
	if len(v.missing) > 0 && !v.succeeds(v.trace) {
		v.required = v.blame(v.missing)
	}
}

func (v *visit) addReads(trace *dispatch.Trace) {
	v.reads = append(v.reads, trace.Reads...)
	for _, read := range trace.Reads {
		if !slices.Contains(v.missing, read.Key) && !v.arrives(read.Key) {
			v.missing = append(v.missing, read.Key)
		}
	}
}

func (v *visit) addProbes(discriminator string) {
	v.probes = []probe{v.hop.probeName(v.call)}
	for _, key := range v.call.Payload.Keys {
		if !isText(key) || slices.ContainsFunc(v.probes[1:], func(p probe) bool { return p.value == key.Value.Text }) {
			continue
		}
		if p := v.hop.probeValue(v.call, key.Value.Text); len(p.trace.Cases) > 0 || slices.Contains(p.keys, discriminator) {
			v.probes = append(v.probes, p)
		}
	}
}

// widen finds the reads that only a missing key leads to. The keys get a made-up
// value: with an unknown one, a key that selects a branch would open them all.
func (v *visit) widen() {
	const rounds = 4
	for round, tried := 0, 0; round < rounds && tried < len(v.missing); round++ {
		tried = len(v.missing)
		keys := make([]dispatch.Key, tried)
		for i, name := range v.missing {
			keys[i] = dispatch.Key{Name: name, Value: madeUpValue()}
		}
		trace := v.hop.follow(dispatch.Call{Name: v.call.Name, Payload: v.call.Payload.With(keys...)})
		if trace.Unresolved != nil {
			return
		}
		v.wide = trace
		v.addReads(trace)
	}
}

// isAhead reports whether a read lies before the dispatch that a probe meets.
func (p probe) isAhead(read dispatch.Read) bool {
	return (p.keys == nil || len(p.trace.Cases) > 0) &&
		slices.ContainsFunc(p.trace.Reads, func(other dispatch.Read) bool { return other.At == read.At })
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
	for next := 0; next < len(group); next++ {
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
