package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// A listRun runs a lister on a store as start-up has left it, and takes down the answers that it gives.
type listRun struct {
	*call
	home     *store
	hasPages bool
	// isHandler is set for the code of the method itself, whose answer is taken whatever it holds.
	isHandler bool

	readsStore bool
	// answers holds a list of tools for each path and place at which one leaves the code.
	answers []*jsontree.Node
	// lost says why an answer is not known.
	lost *value.Unknown
}

// runLister returns the tools that a lister gives for a store, or why that is not known. Both are nil if it does not list that store.
// It adds the functions that it has run to some others.
func (s *search) runLister(l lister, home *store, followed map[*decl]bool) (tools *jsontree.Node, lost *value.Unknown) {
	ran, undefined := s.Ran, len(s.Undefined)
	r := &listRun{call: s.callIn(s.memberOf(l.in)), home: home, isHandler: l.isHandler, hasPages: s.hasPages([]lister{l})}
	s.Ran, s.listRun, s.OnField = maps.Clone(ran), r, r.field
	defer func() { s.Ran, s.listRun, s.OnField = ran, nil, nil }()

	// Each tool is on some page if it is on the first when it is alone.
	contents := [][]storeItem{itemsFrom(home.place.Get(), 0)}
	if r.hasPages {
		contents = slices.Collect(slices.Chunk(contents[0], 1))
	}
	tools = &jsontree.Node{Kind: jsontree.Array, At: l.code.At}
	for _, items := range contents {
		answer := r.answerFor(l, items)
		if spent := s.Heap.Budget.Spent(); answer == nil && spent != nil {
			return nil, spent
		}
		if !r.readsStore {
			s.Undefined = s.Undefined[:undefined]
			return nil, nil
		}
		if answer == nil && r.hasPages {
			return nil, nil
		} else if answer == nil {
			return nil, r.lost
		}
		tools.Items = append(tools.Items, answer.Items...)
	}
	if r.hasPages && !slices.ContainsFunc(tools.Items, func(tool *jsontree.Node) bool { return !tool.Conditional }) {
		return nil, nil // where a page begins or ends is not known
	}
	for d := range s.Ran {
		followed[d] = followed[d] || !ran[d]
	}
	followed[l.in] = true
	return tools, nil
}

// answerFor returns the list for a store that has some items, or nil. Whether those are there is the business of their registrations.
func (r *listRun) answerFor(l lister, items []storeItem) *jsontree.Node {
	r.answers = nil
	r.Renew()
	r.Peek(func() {
		if _, isChoice := r.home.place.Get().(*value.Choice); !isChoice {
			r.Store(r.home.place, r.containerOf(items))
		}
		r.Frame = r.s.FrameOf(r.s.memberOf(l.in))
		if own := r.s.OwnerOf(l.in); own != nil {
			r.SetThis(r.PlaceOf(r.Opaque(own.Type, value.Unknownf(l.in.At, "the object that %s is called on is not known", l.in.Name))))
		}
		r.RunPart(l.code, r.argument, func() { r.noteEnd(nil) })
	})
	if r.lost != nil || len(r.answers) == 0 {
		return nil
	}
	return eitherList(r.answers)
}

func (r *listRun) containerOf(items []storeItem) value.Value {
	// The order of the tools means nothing, so a hashed container may stand as a sorted one.
	t := *interp.TypeOf(r.home.place.Get())
	t.Name = strings.TrimPrefix(t.Name, "unordered_")
	var container value.Value = r.NewObject(&t, r.home.place.Get().Span())
	if _, isList := r.home.place.Get().(*value.Array); isList {
		container = r.NewArray(&t, container.Span())
	}
	for _, item := range items {
		if list, ok := container.(*value.Array); ok {
			list.Append(r.Heap, value.Item{Value: item.Value})
		} else {
			container.(*value.Object).Set(r.Heap, item.key.(value.String), item.Value)
		}
	}
	return container
}

// argument stands for a part of the request. That for the first page has no cursor.
func (r *listRun) argument(t *interp.Type, at span) value.Value {
	switch {
	case !r.hasPages:
	case t.Kind == interp.KindJSON:
		return r.NewObject(t, at)
	case t.Kind == interp.KindString || t.Kind == interp.KindFString || t.Kind == interp.KindOptional:
		return r.Zero(t, at)
	case t.Arg(0).Kind == interp.KindJSONObject:
		return r.PointTo(r.Zero(t.Arg(0), at), t.Arg(0))
	}
	return r.Opaque(t, value.Unknownf(at, "it depends on the request"))
}

// field takes an unknown object of the server's class for the server. It returns nil for a field that is read as usual.
func (r *listRun) field(object *value.Object, m interp.Member, at span) value.Value {
	owner := r.home.owner
	switch {
	case owner == nil:
		return nil
	case object != owner && object.Escaped() != nil && r.Derives(interp.TypeOf(owner).Class, interp.TypeOf(object).Class.Decl):
		return r.Select(r.PlaceOf(owner), "", m, at)
	case object != owner:
		return nil
	}
	if held, _ := owner.Lookup(r.FieldKey(m)); m.Decl == r.home.field.Decl || r.s.filledByRegister[m.Decl] {
		r.readsStore = true
	} else if changed := r.s.mayChange(m, owner, held.Value); changed != nil {
		t, _ := r.FrameOf(m).VariableSyntax()
		return r.Opaque(t.Plain(), changed)
	}
	return nil
}

// noteEnd is told when the lister ends, with what it returns or nil. Else the answer may be left in a variable.
func (r *listRun) noteEnd(result value.Value) {
	if !r.noteSent(result) && len(r.answers) == 0 {
		r.noteKeyed(r.Locals())
	}
}

// noteSent looks for the answer, or for its list alone, in values that leave the code. It reports whether there was one.
func (r *listRun) noteSent(values ...value.Value) (found bool) {
	for _, v := range values {
		for _, option := range value.Options(r.Look(v)) {
			if list, ok := interp.JSONContent(option).(*value.Array); ok && len(list.Items()) > 0 && list.Escaped() == nil {
				found = r.noteList(list, false) || found
			}
		}
	}
	return r.noteKeyed(values) || found
}

// noteKeyed is noteSent for a list under the answer's key.
func (r *listRun) noteKeyed(values []value.Value) (found bool) {
	const maxDepth = 4
	var visit func(v value.Value, depth int)
	visit = func(v value.Value, depth int) {
		for _, option := range value.Options(r.Look(v)) {
			if dumped, ok := option.(interp.Dumped); ok {
				option = dumped.Value
			}
			object, ok := interp.JSONContent(option).(*value.Object)
			if !ok || object.Escaped() != nil || object == r.home.owner || depth > maxDepth {
				continue
			}
			if entry, ok := object.Lookup("tools"); ok && interp.TypeOf(object).Class == nil {
				for _, list := range value.Options(entry.Value) {
					found = r.noteList(interp.JSONContent(list), true) || found
				}
				continue
			}
			for _, entry := range object.Entries() {
				visit(entry.Value, depth+1)
			}
		}
	}
	for _, v := range values {
		visit(v, 0)
	}
	return found
}

// noteList takes down a value if it may be the list of tools.
func (r *listRun) noteList(v value.Value, isKeyed bool) bool {
	list, isList := v.(*value.Array)
	if _, isNull := v.(value.Null); r.Ended() || !isList && (!r.readsStore || !isNull && !interp.IsUnknown(v)) {
		return false
	}
	if interp.IsUnknown(v) {
		r.lost = cmp.Or(r.lost, value.UnknownOf(v))
		return true
	}
	tools := value.Export(v)
	isTool := func(item *jsontree.Node) bool { return item.Get("inputSchema") != nil }
	if len(tools.Items) > 0 && !slices.ContainsFunc(tools.Items, isTool) && (!isKeyed || !r.isHandler) {
		return false
	}
	if isList {
		r.lost = cmp.Or(r.lost, list.Rest())
	}
	r.answers = append(r.answers, tools)
	return true
}
