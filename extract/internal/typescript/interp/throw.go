package interp

import (
	"cmp"
	"fmt"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// maxGuesses bounds the places in one try block from which unknown code is taken to throw.
const maxGuesses = 8

// A catcher receives what is thrown.
type catcher struct {
	target
	// resumes is set for a catch block, which goes on from the state of the
	// paths that threw. Others only note the exception, and those paths are dropped.
	resumes bool
	thrown  *exception
	guesses int
}

type exception struct {
	value Value
	at    source.Span
	// isSure is set when every path threw.
	isSure bool
}

// Throw ends the current path with an exception.
func (m *Machine) Throw(at source.Span, thrown Value) Value {
	to := m.catcher
	if m.ended || to == nil {
		return m.proceed(nil)
	}
	if m.finalize(to.finalizers); m.ended {
		return m.nothing
	}
	switch {
	case to.resumes:
		m.wait(&to.target, thrown)
	case to.thrown == nil:
		to.thrown = &exception{value: thrown, at: at}
	default:
		to.thrown.value = m.Heap.Either(to.thrown.value, thrown, cmp.Or(m.Heap.Cause(), m.nothing))
		to.thrown.at = at
	}
	return m.proceed(nil)
}

// MayThrow records that unknown code may throw here.
func (m *Machine) MayThrow(cause *value.Unknown) {
	m.unknownCalls++
	if to := m.catcher; to != nil && to.guesses < maxGuesses && (to.resumes || to.thrown == nil) {
		to.guesses++
		m.When(cause, func() { m.Throw(cause.At, cause) })
	}
}

// errorTag marks the objects that are errors.
type errorTag string

func (errorTag) Span() source.Span { return source.Span{} }

// NewError returns an error object.
func (m *Machine) NewError(at source.Span, name string, message Value) *value.Object {
	object := m.Heap.NewObject(at)
	object.Tag = errorTag(name)
	object.Put(m.Heap, value.Entry{Key: value.String{Text: "name"}, Value: value.String{Text: name, At: at}, Hidden: true})
	object.Put(m.Heap, value.Entry{Key: value.String{Text: "message"}, Value: message, Hidden: true})
	return object
}

// ErrorKind returns the class of an error object, such as "TypeError".
func ErrorKind(v Value) (string, bool) {
	object, ok := v.(*value.Object)
	if !ok {
		return "", false
	}
	tag, ok := object.Tag.(errorTag)
	return string(tag), ok
}

// TypeError is what JavaScript does with a value of the wrong kind: see Options.Strict.
func (m *Machine) TypeError(at source.Span, format string, args ...any) Value {
	message := fmt.Sprintf(format, args...)
	if m.Strict && m.forkDepth == 0 {
		return m.Throw(at, m.NewError(at, "TypeError", value.String{Text: message, At: at}))
	}
	unknown := &value.Unknown{At: at, Reason: message}
	m.MayThrow(unknown)
	return unknown
}

// attempt runs code and returns what it throws on any path, or nil.
func (m *Machine) attempt(run func()) *exception {
	outer := m.catcher
	inner := &catcher{target: target{finalizers: len(m.finalizers)}}
	m.catcher = inner
	exited := m.exited
	run()
	m.catcher = outer
	if inner.thrown != nil {
		inner.thrown.isSure = m.ended && m.exited == exited
	}
	return inner.thrown
}

// failure words an exception that nothing catches.
func (m *Machine) failure(thrown *exception) *value.Unknown {
	options := value.Options(thrown.value)
	message := options[len(options)-1]
	if object, ok := m.Base(message).(*value.Object); ok {
		entry, _ := object.Lookup("message")
		message = entry.Value
	}
	if text, ok := message.(value.String); ok {
		return value.Unknownf(thrown.at, "the code throws here: %.200q", text.Text)
	}
	return value.Unknownf(thrown.at, "the code throws here")
}

func (m *Machine) execTry(n syntax.Node, s *scope) {
	finalizer := n.Field("finalizer").Field("body")
	if !finalizer.Exists() {
		m.tryAndCatch(n, s)
		return
	}
	returnTo, loops, catcher := m.returnTo, m.loops, m.catcher
	m.finalizers = append(m.finalizers, func() {
		inner := m.flow
		m.returnTo, m.loops, m.catcher = returnTo, loops, catcher
		m.exec(finalizer, s)
		m.returnTo, m.loops, m.catcher = inner.returnTo, inner.loops, inner.catcher
	})
	m.tryAndCatch(n, s)
	m.finalizers = m.finalizers[:len(m.finalizers)-1]
	m.exec(finalizer, s)
}

func (m *Machine) tryAndCatch(n syntax.Node, s *scope) {
	handler := n.Field("handler")
	if !handler.Exists() {
		m.exec(n.Field("body"), s)
		return
	}
	end, outer := m.newTarget(), m.catcher
	inner := &catcher{target: m.newTarget(), resumes: true}
	m.catcher = inner
	m.exec(n.Field("body"), s)
	m.catcher = outer
	if !inner.waited {
		return
	}
	if !m.ended {
		m.wait(&end, value.Undefined{})
		m.ended = true
	}
	thrown := m.resume(&inner.target, nil)
	s = s.child()
	if parameter := handler.Field("parameter"); parameter.Exists() {
		m.declarePattern(parameter, s)
		m.bind(parameter, thrown, s)
	}
	m.exec(handler.Field("body"), s)
	m.resume(&end, value.Undefined{})
}
