package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/source"
)

// A receiver follows calls through the entries of one far end.
type receiver struct {
	*program
	entries     []entry
	hasRegistry bool
	traces      traceMemo
}

// An entry is dispatchers, or handlers by their names.
type entry struct {
	dispatch.Entry
	dispatchers []value
	table       *registry
	ahead       ahead
}

// New returns the receiver of a far end.
func New(from Source, farEnd dispatch.FarEnd) (dispatch.Receiver, error) {
	r := &receiver{program: newProgram(from, farEnd)}
	for _, settings := range farEnd.Entries {
		e := entry{Entry: settings}
		var err error
		switch {
		case len(settings.Functions) > 0:
			e.dispatchers, err = r.dispatchers(settings)
		case len(settings.Registers) > 0:
			e.table, err = r.registered(settings)
		default:
			e.table, err = r.declaredHandlers(settings)
		}
		if err == nil && e.table != nil {
			r.hasRegistry, err = true, e.table.checkCopies()
		}
		if err != nil {
			return nil, err
		}
		r.entries = append(r.entries, e)
	}
	for i, e := range r.entries {
		if e.table != nil {
			r.entries[i].ahead = r.aheadOf(e.table)
		}
	}
	return r, nil
}

func (f *registry) checkCopies() error {
	places := map[string][]source.Span{}
	for _, h := range f.handlers {
		places[h.name] = append(places[h.name], h.at)
		if err := checkCopies(fmt.Sprintf("the handler of %q", h.name), places[h.name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *receiver) dispatchers(settings dispatch.Entry) ([]value, error) {
	var functions []value
	for _, written := range settings.Functions {
		parts := strings.FieldsFunc(written, func(c rune) bool { return c == ':' || c == '.' })
		var places []source.Span
		for _, d := range r.name(strings.Join(parts[max(len(parts)-1, 0):], "")).decls {
			if d.Kind != Function || len(parts) > 1 && d.Scope != parts[len(parts)-2] {
				continue
			}
			code, err := r.code(d)
			if err != nil {
				return nil, err
			}
			if name, payload := positions(code, settings.Arguments); name != nil && payload != nil && max(name.Index, payload.Index) < len(code.params) {
				places = append(places, d.At)
				functions = append(functions, value{kind: kindFunction, ref: &closure{fn: code}})
			}
		}
		if len(places) == 0 {
			return nil, fault.At(settings.At,
				"these files define no function %s that takes a name and a JSON object; correct it, widen `files`, or give `name` and `payload`", written)
		}
		if err := checkCopies(written, places); err != nil {
			return nil, err
		}
	}
	return functions, nil
}

// positions returns which parameters are the name and the payload. Either is nil if there is none.
func positions(code *function, given dispatch.Arguments) (name, payload *dispatch.Argument) {
	name, payload = given.Name, given.Payload
	if payload == nil {
		index := slices.IndexFunc(code.params, func(p param) bool { return p.typ.isJSON && (p.typ.isConst || !p.typ.isRef) })
		if index < 0 {
			index = slices.IndexFunc(code.params, func(p param) bool { return p.typ.isJSON || p.typ.isGeneric || p.typ.holdsAny })
		}
		if index < 0 {
			return name, nil
		}
		payload = &dispatch.Argument{Index: index}
	}
	for i := min(payload.Index, len(code.params)) - 1; i >= 0 && name == nil; i-- {
		if code.params[i].typ.shape == textShape {
			name = &dispatch.Argument{Index: i}
		}
	}
	return name, payload
}

// Follow implements dispatch.Receiver.
func (r *receiver) Follow(call dispatch.Call) (*dispatch.Trace, error) {
	if trace := r.traces.load(call); trace != nil {
		return trace, nil
	}
	w := newWalker(r.program)
	w.payload, w.hasRegistry = call.Payload, r.hasRegistry
	defer w.borrowMemory()()
	trace := r.dispatch(w, call.Name)
	r.traces.store(call.Name, w.inquiries, trace)
	return trace, nil
}

// dispatch offers a call to the entries in order.
func (r *receiver) dispatch(w *walker, name string) *dispatch.Trace {
	label := textValue(name).with(fromName)
	var refusal []dispatch.End
	isTaken := false
	for _, e := range r.entries {
		functions := e.dispatchers
		if e.table != nil {
			if functions = w.registeredFor(label, e.table); len(functions) == 0 {
				refusal = []dispatch.End{{At: e.table.place(), Fails: true}}
				continue
			}
		}
		if refusal = w.offer(label, functions, e); len(refusal) == 0 {
			isTaken = true
			w.addAhead(e.ahead)
			break
		}
	}
	w.trace.Ends = append(w.trace.Ends, refusal...)
	for _, e := range r.entries {
		if e.table != nil && e.table.unknown != nil && !isTaken && !w.selectedAny && !label.isMadeUp() {
			w.trace.Unresolved = cmp.Or(w.trace.Unresolved, e.table.unknown)
		}
	}
	// Where no test knows the name, a path that succeeds may have found its handler in such a table.
	if !w.selectedAny && !label.isMadeUp() && slices.ContainsFunc(w.trace.Ends, func(end dispatch.End) bool { return !end.Fails }) {
		w.trace.Unresolved = cmp.Or(w.trace.Unresolved, w.unknownTable)
	}
	return w.result()
}

// place is where a table's handlers are registered.
func (f *registry) place() source.Span {
	if len(f.handlers) == 0 {
		return f.unknown.At
	}
	return f.handlers[0].at
}

func (w *walker) registeredFor(label value, table *registry) []value {
	var functions []value
	isMadeUp := label.isMadeUp()
	for _, h := range table.handlers {
		if h.name == label.text || w.IsUnreal && len(h.name) == len(label.text) && strings.EqualFold(h.name, label.text) {
			functions = append(functions, h.function)
		} else if isMadeUp {
			w.trace.Cases = append(w.trace.Cases, dispatch.Case{Name: h.name, At: h.at})
		}
	}
	return functions
}

// offer walks the functions of one entry, and returns the ends of the paths that pass the call on.
// Dispatchers are tried in order. Of several handlers with one name, any may be the one that runs.
func (w *walker) offer(label value, functions []value, e entry) []dispatch.End {
	for _, function := range functions {
		target, _ := function.ref.(*closure)
		code := target.fn
		if code == nil {
			if code = w.handlerAmong(target.decls); code == nil {
				continue
			}
		}
		w.flow, w.guarded = flow{replied: no, selected: e.table != nil}, false
		if e.table != nil {
			w.handler, w.selectedAny = code.at, true
		} else {
			w.declined = nil
		}
		self := target.self
		if o := self.object(); o != nil {
			self = w.newObject(o.class)
		}
		c := &site{call: &node{}, at: code.at, args: w.entryArguments(code, label, e.Arguments)}
		w.tailCall = c.call
		if w.invoke(c, code, target.frame, self); e.table == nil && len(w.declined) == 0 {
			break
		}
	}
	declined := w.declined
	w.declined = nil
	return declined
}

// handlerAmong returns the overload that takes a JSON object, or else the first.
func (w *walker) handlerAmong(decls []*Decl) *function {
	var best *function
	for _, d := range decls {
		code, err := w.code(d)
		if err != nil {
			w.giveUp(d.At, "%v", err)
			return nil
		}
		if _, payload := positions(code, dispatch.Arguments{}); payload != nil {
			return code
		}
		best = cmp.Or(best, code)
	}
	return best
}

func (w *walker) entryArguments(code *function, label value, given dispatch.Arguments) []value {
	args := make([]value, len(code.params))
	name, payload := positions(code, given)
	place := func(where *dispatch.Argument, v value) {
		if where != nil && where.Index < len(args) {
			args[where.Index] = w.nested(args[where.Index], where.Path, v, code.at)
		}
	}
	place(payload, w.newPayload())
	place(name, label)
	if payload == nil && len(args) > 0 {
		w.escape(code.at, "this handler takes no JSON object; if one of its parameters is the payload, give it as `payload`")
	}
	return args
}

func (w *walker) result() *dispatch.Trace {
	trace := w.trace
	trace.Reads = slices.Clone(trace.Reads)
	if trace.Handler = w.handler; !w.selectedAny {
		trace.Escape = cmp.Or(trace.Escape, w.earlyEscape)
	}
	if len(trace.Ends) == 0 {
		trace.Ends = []dispatch.End{{At: w.handler}}
	}
	for _, key := range w.keys {
		if i := slices.IndexFunc(trace.Reads, func(read dispatch.Read) bool { return read.Key == key.name }); i >= 0 {
			trace.Reads[i].Aliases = key.aliases
		}
	}
	return &trace
}
