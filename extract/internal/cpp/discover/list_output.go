package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// A listOutput is what has left a lister in one run.
type listOutput struct {
	// hasBegun is false while the statements before the lister run.
	hasBegun bool
	// answers holds a list of tools for each path and place at which one leaves the code, and isSent says whether one has on this path.
	answers       []*jsontree.Node
	isSent        *value.Cell
	mayHaveCursor bool
	// outputs holds the parameters that the caller sees again.
	outputs []value.Value
	// receivers holds the unknown calls that were given an answer. Each is taken to send it, unless what it leaves or returns goes further.
	receivers []span
	// lost says why an answer is not known.
	lost *value.Unknown
}

// maxEnvelopes bounds how deep an answer may lie in a message.
const maxEnvelopes = 4

// Begin implements interp.PartRunner.
func (r *listRun) Begin() { r.hasBegun = true }

// End implements interp.PartRunner.
func (r *listRun) End() { r.noteEnd(nil) }

// GoesOn implements interp.PartRunner. What follows the lister matters if a variable holds the answer.
func (r *listRun) GoesOn(variables []value.Value) (holds bool) {
	before := r.listOutput
	r.Peek(func() { holds = r.noteSent(variables...) || r.lost != nil })
	r.listOutput = before
	return holds
}

// noteEnd is told when the lister ends, with what it returns or nil. Else the answer may be left in a variable.
func (r *listRun) noteEnd(result value.Value) {
	if cannotBeAnswer(r.Result()) {
		result = nil
	}
	r.noteReceived(r.outputs, 0)
	if !r.noteSent(result) && r.isSent.Get() != value.Value(value.Bool{True: true}) {
		r.noteKeyed(r.Locals(), 0)
	}
}

func cannotBeAnswer(t *interp.Type) bool {
	return t.Kind == interp.KindVoid || t.Kind == interp.KindBool || t.Kind == interp.KindInteger
}

// noteHandOver is noteSent for the arguments of a call that cannot be evaluated.
func (r *listRun) noteHandOver(c *interp.Call, unknown *value.Unknown) {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(arg value.Value) bool {
		t := interp.StaticType(arg)
		isHandle := t.Kind == interp.KindForeign || t.Kind == interp.KindPointer && t.Arg(0).Kind == interp.KindForeign
		return cannotBeAnswer(t) || interp.IsUnknown(r.Look(arg)) && (isHandle || arg == value.Value(c.Self))
	})
	isText := func(arg value.Value) bool { _, ok := r.Look(arg).(interp.Dumped); return ok }
	if r.noteSent(args...) && !slices.ContainsFunc(args, isText) {
		r.receivers = append(r.receivers, unknown.At)
	}
}

// noteReceived looks for what unknown code has made of an answer.
func (r *listRun) noteReceived(values []value.Value, depth int) {
	for i := 0; i < len(values) && len(r.receivers) > 0 && depth <= maxEnvelopes; i++ {
		v := interp.JSONContent(r.Look(values[i]))
		unknown, _ := v.(*value.Unknown)
		if container, ok := v.(interface{ Escaped() *value.Unknown }); ok {
			unknown = container.Escaped()
		}
		if unknown != nil && slices.Contains(r.receivers, unknown.At) {
			r.lost = cmp.Or(r.lost, unknown)
		}
		r.noteReceived(interp.PartsOf(v), depth+1)
	}
}

// noteSent looks for the answer, or for its list alone, in values that leave the code. It reports whether there was one.
func (r *listRun) noteSent(values ...value.Value) (found bool) {
	r.noteReceived(values, 0)
	for _, v := range values {
		for _, option := range value.Options(r.Look(v)) {
			if list, ok := interp.JSONContent(option).(*value.Array); ok && len(list.Items()) > 0 && list.Escaped() == nil && r.noteList(list, false) {
				found, r.mayHaveCursor = true, true
			}
		}
	}
	return r.noteKeyed(values, 0) || found
}

// noteKeyed is noteSent for a list under the answer's key.
func (r *listRun) noteKeyed(values []value.Value, depth int) (found bool) {
	for _, v := range values {
		for _, option := range value.Options(r.Look(v)) {
			if dumped, ok := option.(interp.Dumped); ok {
				option = dumped.Value
			}
			object, ok := interp.JSONContent(option).(*value.Object)
			if !ok || object.Escaped() != nil || object == r.home.owner || depth > maxEnvelopes {
				continue
			}
			entry, ok := object.Lookup("tools")
			if !ok || interp.TypeOf(object).Class != nil {
				found = r.noteKeyed(interp.PartsOf(object), depth+1) || found
				continue
			}
			for _, list := range value.Options(entry.Value) {
				found = r.noteList(interp.JSONContent(list), true) || found
			}
			if cursor, ok := object.Lookup("nextCursor"); ok && slices.ContainsFunc(value.Options(cursor.Value), isCursor) {
				r.mayHaveCursor = true
			}
		}
	}
	return found
}

func isCursor(v value.Value) bool {
	_, isNull := interp.JSONContent(v).(value.Null)
	text, isText := interp.TextOf(interp.JSONContent(v))
	return !isNull && (!isText || text.Text != "")
}

// noteList takes down a value if it may be the list of tools. The method's own answer is taken whatever it holds.
func (r *listRun) noteList(v value.Value, isKeyed bool) bool {
	list, isList := v.(*value.Array)
	if _, isNull := v.(value.Null); r.Ended() || !r.hasBegun || !isList && (!r.readsStore || !isNull && !interp.IsUnknown(v)) {
		return false
	}
	if interp.IsUnknown(v) {
		r.lost = cmp.Or(r.lost, value.UnknownOf(v))
		return true
	}
	tools := value.Export(v)
	if len(tools.Items) > 0 && !someHave(tools, "inputSchema") && (!isKeyed || !r.isHandler && !someHave(tools, "name")) {
		return false
	}
	if isList {
		r.lost = cmp.Or(r.lost, list.Rest())
	}
	r.answers = append(r.answers, tools)
	r.isSent.Set(r.Heap, value.Bool{True: true})
	return true
}

func someHave(list *jsontree.Node, key string) bool {
	return slices.ContainsFunc(list.Items, func(item *jsontree.Node) bool { return item.Get(key) != nil })
}
