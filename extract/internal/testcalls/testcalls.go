// Package testcalls is what a front end is asked about a project's ordinary tests, and what it answers:
// the calls that reach a tool. It also holds the judgements that are the same in every language.
package testcalls

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
)

// CallMethod is the protocol's method for calling a tool.
const CallMethod = "tools/call"

// A Request asks for the calls in some test files.
type Request struct {
	Files *source.Set
	// Paths are the test files of one language, sorted.
	Paths []string
	// Surface is the request that listed the tools, if they are declared in the same language. Else its Files is nil.
	Surface listing.Request
	// Functions is that of the listing, or nil.
	Functions func() []listing.Function
	// Parameters holds the declared parameters of each tool.
	Parameters map[string][]string
	// Declaring lists the files in which the tools are named.
	Declaring []string
}

// IsTestCode reports whether some code belongs to the tests or their helpers, and not to the server.
func (r Request) IsTestCode(at source.Span) bool {
	if at.File == nil {
		return false
	}
	_, isListed := slices.BinarySearch(r.Paths, at.File.Path)
	return isListed || lang.IsTest(at.File.Path)
}

// A Call is one call that reaches a tool, or may.
type Call struct {
	At   source.Span
	Test *Test
	// Tool is a string or unknown. Arguments is nil if there are none.
	Tool, Arguments *jsontree.Node
	// Conditional is set for a call that may not be made.
	Conditional bool
}

// A Test is one test, or one row of a table of tests.
type Test struct {
	Title string
	// Code is its own source.
	Code source.Span
	// Fails is set when the framework is told that it fails, and Conditional when it may be skipped.
	Fails, Conditional bool

	expectsFailure *bool
}

// A Recorder collects the calls of one test file.
type Recorder struct {
	Request
	Engine *eval.Engine
	// Test is the running one. Outside any, it stands for the file.
	Test *Test

	calls      []Call
	iterations []*eval.Iteration
	seen       map[string]bool
	// enteredAt is one more than the count of forks at which the test called the server's running code, or zero.
	enteredAt int
	// costly holds the server's functions that have passed the bound, and are skipped from then on.
	costly map[source.Span]bool
	// touchedTools is set once the test's present call has run code beside the tools, so that it must not be skipped.
	touchedTools bool
}

// Record notes a call of each tool that a name may be. Arguments may be nil.
func (r *Recorder) Record(at source.Span, name value.Value, arguments *jsontree.Node) {
	if r.Engine.Ended() {
		return
	}
	// With helpers between, the call that tells this case from others is the one in the test itself.
	for frame := r.Engine.Frame(); frame != nil; frame = frame.Caller {
		if code := r.Test.Code; frame.At.File == code.File && code.Start < frame.At.Start && frame.At.End <= code.End && !code.Contains(at) {
			at = frame.At
		}
	}
	if arguments.Is(jsontree.Null) {
		arguments = nil
	}
	for _, option := range value.Options(name) {
		tool := value.Export(option)
		if !tool.Is(jsontree.String) && !tool.Is(jsontree.UnknownKind) {
			tool = jsontree.NewUnknown(at, "its name is not text")
		}
		tool.At = tool.At.Or(at)
		call := Call{at, r.Test, tool, arguments, r.Test.Conditional || r.Engine.Heap.Cause() != nil || value.UnknownOf(name) != nil}
		// Hooks and the branches of a fork make the same call again and again.
		key := at.Position().String() + tool.String() + arguments.String()
		if iteration := r.Engine.Iteration(); !r.seen[key] || iteration != nil {
			r.calls, r.iterations = append(r.calls, call), append(r.iterations, iteration)
		}
		if r.seen == nil {
			r.seen = map[string]bool{}
		}
		r.seen[key] = r.seen[key] || r.Engine.Iteration() == nil
	}
}

// How often the server's code may fork within one call from a test. Code beside the tools may register them, and gets more.
const (
	maxForks            = 64
	maxForksBesideTools = 2000
)

// Bounded runs a call of the server's code, or skips it once the test's own call has branched on much that is unknown.
// Tests need that code only to register tools and to give data, and neither branches much.
func (r *Recorder) Bounded(code source.Span, isBesideTools bool, run func() value.Value, skip func(*value.Unknown) value.Value) value.Value {
	forks := r.Engine.Counts().Forks + 1
	if r.enteredAt == 0 {
		r.enteredAt = forks
		defer func() {
			if r.enteredAt = 0; r.Engine.Counts().Forks-forks > maxForks && !r.touchedTools {
				r.costly[code] = true
			}
		}()
		if r.touchedTools = false; r.costly == nil {
			r.costly = map[source.Span]bool{}
		}
	}
	r.touchedTools = r.touchedTools || isBesideTools
	if spent := forks - r.enteredAt; spent > maxForksBesideTools || spent > maxForks && !isBesideTools || r.costly[code] {
		return skip(value.Unknownf(code, "this function of the server branches too much to be followed in a test"))
	}
	return run()
}

// Lost notes a place from which any call may have been made.
func (r *Recorder) Lost(at source.Span, unknown *value.Unknown) {
	r.Record(at, unknown, value.Export(unknown))
}

// An Unfinished test could not be followed to its end.
type Unfinished struct {
	Test  *Test
	Cause *value.Unknown
}

// Finish returns the calls of a file. If it makes any, or looks as if it did, each cause that left a test unfinished
// is among them once, as a place from which any call may have been made.
func (r *Recorder) Finish(tests []Unfinished, seemsToCall bool) []Call {
	if len(r.recorded()) == 0 && !seemsToCall {
		return nil
	}
	reported := map[source.Span]bool{}
	for _, u := range tests {
		if r.Test = u.Test; !reported[u.Cause.At] {
			reported[u.Cause.At] = true
			r.Lost(u.Test.Code, value.Unknownf(u.Cause.At.Or(u.Test.Code), "it cannot be followed to its end, since %s", u.Cause.Reason))
		}
	}
	return r.recorded()
}

func (r *Recorder) recorded() (calls []Call) {
	for i, call := range r.calls {
		if !r.iterations[i].Superseded() {
			calls = append(calls, call)
		}
	}
	return calls
}
