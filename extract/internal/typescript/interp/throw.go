package interp

import (
	"fmt"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// errorTag marks the objects that are errors.
type errorTag string

func (errorTag) Span() source.Span { return source.Span{} }

// NewError returns an error object.
func (m *Machine) NewError(at source.Span, name string, message Value) *value.Object {
	object := m.Heap.NewObject(at)
	object.Tag = errorTag(name)
	object.Reserve(2)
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
	if m.Strict && !m.Forked() {
		return m.Throw(at, m.NewError(at, "TypeError", value.String{Text: message, At: at}))
	}
	unknown := &value.Unknown{At: at, Reason: message}
	m.MayThrow(unknown)
	return unknown
}

// failure words an exception that nothing catches.
func (m *Machine) failure(thrown *eval.Exception) *value.Unknown {
	options := value.Options(thrown.Value)
	message := options[len(options)-1]
	if object, ok := m.Base(message).(*value.Object); ok {
		entry, _ := object.Lookup("message")
		message = entry.Value
	}
	if earlier, ok := message.(*value.Unknown); ok && earlier.At == thrown.At {
		return earlier
	}
	if text, ok := message.(value.String); ok {
		return value.Unknownf(thrown.At, "the code throws here: %.200q", text.Text)
	}
	return value.Unknownf(thrown.At, "the code throws here")
}

func (m *Machine) execTry(n syntax.Node, s *scope) {
	m.Scope(func() {
		if finalizer := n.Field("finalizer").Field("body"); finalizer.Exists() {
			m.Defer(func() { m.exec(finalizer, s) })
		}
		handler := n.Field("handler")
		if !handler.Exists() {
			m.exec(n.Field("body"), s)
			return
		}
		m.Try(func() { m.exec(n.Field("body"), s) }, func(thrown Value) {
			inner := s.child()
			if parameter := handler.Field("parameter"); parameter.Exists() {
				m.declarePattern(parameter, inner)
				m.bind(parameter, thrown, inner)
			}
			m.exec(handler.Field("body"), inner)
		})
	})
}
