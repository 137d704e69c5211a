package follow

import (
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Function is one of the project's, which may send.
type Function struct {
	// Name may be empty.
	Name string
	At   source.Span
	// Run evaluates it with unknown arguments.
	Run func() *dispatch.Trace
}

// Sends finds every send in a sender's files. It runs each function that names the sender. If the
// name or the payload of a send is then unknown, the function may be a wrapper, and so those that name it run too.
//
// FunctionsIn lists the functions of a file whose text has a word, the outer ones first.
func Sends(files *source.Set, sender dispatch.Sender, calls *SendDetector, functionsIn func(path, word string) ([]Function, error)) ([]dispatch.Send, error) {
	s := &search{calls: calls, words: []string{LastName(sender.Call)}, ran: map[source.Span]bool{},
		called: map[source.Span]bool{}, finished: map[source.Span]bool{}}
	for next := 0; next < len(s.words); next++ { //nolint:intrange // wrappers add words
		for _, path := range sender.Paths {
			file, err := files.Read(path)
			if err != nil {
				return nil, err
			}
			if !strings.Contains(file.Text, s.words[next]) {
				continue
			}
			functions, err := functionsIn(path, s.words[next])
			if err != nil {
				return nil, err
			}
			s.runAll(slices.DeleteFunc(functions, func(fn Function) bool { return fn.Name == sender.Call }))
		}
	}
	var sends []dispatch.Send
	for _, found := range s.found {
		if isComplete(found.send) || !found.inWrapper || !s.called[found.in] {
			sends = append(sends, found.send)
		}
	}
	return sends, nil
}

type search struct {
	calls *SendDetector
	// words holds the names of the sender and of its wrappers.
	words []string
	// ran holds the functions that were run, and called those that another one has entered.
	ran, called map[source.Span]bool
	// finished holds those whose sends no caller adds to.
	finished map[source.Span]bool
	found    []foundSend
}

type foundSend struct {
	send      dispatch.Send
	in        source.Span
	inWrapper bool
}

func isComplete(send dispatch.Send) bool { return send.UnknownName == nil && !send.Payload.Open }

func (s *search) runAll(functions []Function) {
	var outer source.Span
	for _, fn := range functions {
		isInner := fn.At.File == outer.File && fn.At.End <= outer.End
		if !isInner {
			outer = fn.At
		}
		if s.ran[fn.At] || isInner && s.called[fn.At] {
			continue
		}
		s.ran[fn.At] = true
		s.calls.skip = func(code source.Span) bool { return s.finished[code] }
		trace := fn.Run()
		if trace.Unresolved != nil {
			unknown := &jsontree.Unknown{At: trace.Unresolved.At, Reason: "what this function sends is not known: " + trace.Unresolved.Reason}
			trace.Sends = []dispatch.Send{{At: fn.At, UnknownName: unknown}}
		}
		for _, code := range s.calls.Entered {
			s.called[code] = s.called[code] || code != fn.At
		}
		wraps := isWrapper(trace.Sends)
		s.finished[fn.At] = !wraps && len(trace.Sends) > 0
		for _, send := range trace.Sends {
			s.found = append(s.found, foundSend{send, fn.At, wraps})
		}
		if wraps && fn.Name != "" && !slices.Contains(s.words, fn.Name) {
			s.words = append(s.words, fn.Name)
		}
	}
}

// isWrapper reports whether a function with some sends leaves them to its callers. One that sends in many places is a dispatcher.
func isWrapper(sends []dispatch.Send) bool {
	const maxPlaces = 4
	places := map[source.Span]bool{}
	for _, send := range sends {
		places[send.At] = true
	}
	return len(places) <= maxPlaces && slices.ContainsFunc(sends, func(send dispatch.Send) bool { return !isComplete(send) })
}
