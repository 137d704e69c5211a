package eval

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// outcome is what a tracer knows of how the call ends.
type outcome struct {
	// failures holds each place where one began, whether or not it was handled later.
	failures []dispatch.End
	// catching counts the running catch blocks, and inCatch holds the objects that such blocks have made.
	catching int
	inCatch  []*value.Object
	// lasting holds the containers that outlive the call, and that it has used.
	lasting []Value
}

// Fail notes that the project's code throws, or makes an answer that reports an error.
func (t *Tracer) Fail(at source.Span) {
	if t.e.ended || t.muted > 0 {
		return
	}
	if t.helpers > 0 {
		at = t.helperAt
	}
	end := dispatch.End{At: at, Fails: true}
	for _, g := range slices.Backward(t.guards) {
		for _, read := range g.missing {
			end.At, end.Missing = read.At, append(end.Missing, read.Key)
		}
		if g.forked || g.helpers == 0 || len(g.missing) > 0 {
			break
		}
	}
	end.Fallback = t.isFallback() && len(end.Missing) == 0 && t.catching == 0
	switch {
	case slices.ContainsFunc(t.failures, func(old dispatch.End) bool { return old.At == end.At }):
	case t.catching > 0: // the last failure is shown, and this one only passes another on
		t.failures = slices.Insert(t.failures, 0, end)
	default:
		t.failures = append(t.failures, end)
	}
}

// FailMissing notes that the call fails since a key is Absent, as in a library's parse.
func (t *Tracer) FailMissing(key value.String) {
	t.record(dispatch.Read{Key: key.Text, At: key.At})
	t.failures = append(t.failures, dispatch.End{At: key.At, Fails: true, Missing: []string{key.Text}})
}

// NoteObject notes an object that the project's code has written down.
func (t *Tracer) NoteObject(object *value.Object) {
	if t.catching > 0 {
		t.inCatch = append(t.inCatch, object)
	}
	if fails, _ := reportsError(object); fails {
		t.Fail(object.At)
	}
}

// catch runs a catch block. What it answers is a failure, unless it tries another command.
func (t *Tracer) catch(run func()) {
	made, sends := len(t.inCatch), len(t.trace.Sends)
	t.catching++
	t.guards = append(t.guards, guard{forked: true})
	run()
	t.guards = t.guards[:len(t.guards)-1]
	if t.catching--; len(t.trace.Sends) > sends {
		t.inCatch = t.inCatch[:made]
	}
}

// widened returns the unknown among the exceptions that a catch block may get, if there is one.
// That leads into every branch which the others would, and spares the block a path for each.
func (t *Tracer) widened(thrown Value) Value {
	for _, option := range value.Options(thrown) {
		if unknown, ok := option.(*value.Unknown); ok && !t.Holds(thrown) {
			return unknown
		}
	}
	return thrown
}

// reportsError tells whether an answer is an error, by the conventions of the protocol and of common bridges.
func reportsError(object *value.Object) (fails, isStated bool) {
	for _, entry := range object.Entries() {
		flag, isFlag := entry.Value.(value.Bool)
		text, _ := entry.Value.(value.String)
		switch key := entry.Key.Text; {
		case entry.If != nil:
		case isFlag && (key == "isError" || key == "is_error"):
			return flag.True, true
		case isFlag && (key == "success" || key == "ok"):
			return !flag.True, true
		case key == "status" && (text.Text == "error" || text.Text == "success"):
			return text.Text == "error", true
		case key == "error" && (text.Text != "" || flag.True), key == "text" && dispatch.IsErrorText(text.Text):
			fails = true
		}
	}
	return fails, false
}

// IsError reports whether a value is an answer that reports an error, on every path.
func (t *Tracer) IsError(v Value) bool {
	return !slices.ContainsFunc(value.Options(v), func(option Value) bool { return value.IsScalar(option) || !t.isFailure(option, 0) })
}

// ErrorText stands for the text of an error that is not known otherwise.
func ErrorText(at source.Span) value.String { return value.String{Text: errorText, At: at} }

const errorText = "Error: …"

func isErrorText(v Value) bool { return value.Same(v, value.String{Text: errorText}) }

func (t *Tracer) isFailure(answer Value, depth int) bool {
	const maxDepth = 4
	all := func(v Value) bool {
		return depth < maxDepth && !slices.ContainsFunc(value.Options(v), func(option Value) bool { return !t.isFailure(option, depth+1) })
	}
	switch answer := answer.(type) {
	case value.String:
		return dispatch.IsErrorText(answer.Text)
	case value.Holder:
		held := answer.Held()
		return len(held) > 0 && held[0] != nil && all(held[0])
	case *value.Array:
		return len(answer.Items()) > 0 && answer.Items()[0].If == nil && all(answer.Items()[0].Value)
	case *value.Object:
		if fails, isStated := reportsError(answer); fails || isStated {
			return fails
		}
		content, ok := answer.Lookup("content")
		return slices.Contains(t.inCatch, answer) || ok && all(content.Value)
	}
	return false
}

// finish completes the trace. The answer is nil if no path gave one.
func (t *Tracer) finish(answer Value, thrown *Exception, at source.Span) {
	trace, fails := &t.trace, thrown != nil || answer == nil
	var successes []source.Span
	if thrown != nil {
		at = thrown.At
	}
	for _, option := range value.Options(answer) {
		switch {
		case option == nil:
		case t.isFailure(option, 0):
			fails, at = true, option.Span().Or(at)
			if _, isText := option.(value.String); isText && !slices.ContainsFunc(t.failures, func(end dispatch.End) bool { return len(end.Missing) > 0 }) {
				t.failures = slices.Insert(t.failures, 0, dispatch.End{At: at, Fails: true})
			}
		default:
			if successes = append(successes, option.Span()); t.Holds(option) {
				t.Escape(option.Span(), "the arguments are part of the answer")
			}
		}
	}
	for _, rejection := range t.unbound {
		if !slices.Contains(t.bound, rejection.Key) {
			t.Reject(rejection.Key, rejection.At)
		}
	}
	for _, container := range t.lasting {
		if t.Holds(container) {
			t.Escape(container.Span(), "the arguments are kept here for later")
		}
	}
	succeeds := len(successes) > 0
	if succeeds {
		// Answers are often made by a helper that all handlers share, so the handler tells them apart too.
		successes = append(successes, trace.Handler.Or(t.whole.At))
		for _, send := range trace.Sends {
			successes = append(successes, send.At)
		}
	}
	for _, at := range slices.Compact(successes) {
		trace.Ends = append(trace.Ends, dispatch.End{At: at})
	}
	if fails {
		if trace.Ends = append(trace.Ends, t.failures...); len(t.failures) == 0 {
			trace.Ends = append(trace.Ends, dispatch.End{At: at, Fails: true})
		}
	}
	if trace.Escape != nil && t.nameEscaped && !t.nameTested && trace.Handler.File == nil {
		trace.Unresolved = trace.Escape
	}
	if !succeeds {
		t.explainFailure()
	}
	for i := range trace.Reads {
		trace.Reads[i].Shared = trace.Reads[i].Shared && t.leftWrapper || i < t.readsAhead
	}
	t.addListedReads()
	t.addAliases()
}

// explainFailure accounts for a call that never succeeds. Unless it lacks a key, it
// may wait for a state that was not evaluated, so nothing can be called unread.
func (t *Tracer) explainFailure() {
	lacksKey := false
	for _, end := range t.trace.Ends {
		lacksKey = lacksKey || len(end.Missing) > 0
		for _, read := range t.validations {
			if slices.Contains(end.Missing, read.Key) {
				t.record(read)
			}
		}
	}
	if last := t.trace.Ends[len(t.trace.Ends)-1]; !lacksKey {
		t.trace.Escape = cmp.Or(t.trace.Escape, &jsontree.Unknown{At: last.At, Reason: "every path that could be evaluated fails here"})
	}
}
