package discover

import (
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
	lister
	home *store
	// isFirstPage is set if the request has no parameters.
	isFirstPage bool
	readsStore  bool
	listOutput
}

// A listResult is what a lister gives for a store. It has neither tools nor lost if no answer was recognised.
type listResult struct {
	tools *jsontree.Node
	lost  *value.Unknown
	// readsStore is false for the lister of another store, and for one that does not get as far as its own.
	readsStore, hasAnswer bool
}

// runLister adds the functions that have made an answer to some others.
func (s *search) runLister(l lister, home *store, followed map[*decl]bool) listResult {
	ran, undefined := s.Ran, len(s.Undefined)
	r := &listRun{call: s.callIn(s.memberOf(l.in)), lister: l, home: home}
	s.Ran, s.listRun, s.OnField = maps.Clone(ran), r, r.field
	defer func() { s.Ran, s.listRun, s.OnField = ran, nil, nil }()

	items := itemsFrom(home.place.Get(), 0)
	tools := r.answerFor(items)
	if (tools == nil || r.mayHaveCursor) && s.hasPages(l) {
		r.isFirstPage = true
		if tools = r.answerFor(items); tools != nil && r.mayHaveCursor {
			tools = r.allPages(items)
		}
	}
	if spent := s.Heap.Budget.Spent(); tools == nil && spent != nil {
		return listResult{lost: spent}
	}
	if !r.readsStore {
		s.Undefined = s.Undefined[:undefined]
		return listResult{hasAnswer: tools != nil}
	}
	if tools != nil {
		for d := range s.Ran {
			followed[d] = followed[d] || !ran[d]
		}
		followed[l.in], tools.At = true, l.code.At
	}
	return listResult{tools: tools, lost: r.lost, readsStore: true}
}

// allPages takes each tool to be on some page if it is on the first when it is alone.
func (r *listRun) allPages(items []storeItem) *jsontree.Node {
	tools := &jsontree.Node{Kind: jsontree.Array}
	for alone := range slices.Chunk(items, 1) {
		page, earlier := r.answerFor(alone), toolsByName(tools)
		if page == nil {
			return nil
		}
		// What the lister adds is on each of these pages.
		isEarlier := func(tool *jsontree.Node) bool { return earlier.take(tool.Get("name").Str()) != nil }
		tools.Items = append(tools.Items, slices.DeleteFunc(page.Items, isEarlier)...)
	}
	if !slices.ContainsFunc(tools.Items, func(tool *jsontree.Node) bool { return !tool.Conditional }) {
		r.lost = unfollowed(r.code, "it is not known which tools are on the pages of this answer to tools/list")
		return nil
	}
	return tools
}

// answerFor returns the list for a store that has some items, or nil. Whether those are there is the business of their registrations.
func (r *listRun) answerFor(items []storeItem) *jsontree.Node {
	r.listOutput = listOutput{isSent: r.Heap.NewCell(value.Bool{})}
	r.Renew()
	r.Peek(func() {
		if _, isChoice := r.home.place.Get().(*value.Choice); !isChoice {
			r.Store(r.home.place, r.containerOf(items))
		}
		r.Frame = r.s.FrameOf(r.s.memberOf(r.in))
		if own := r.s.OwnerOf(r.in); own != nil {
			r.SetThis(r.PlaceOf(r.Opaque(own.Type, value.Unknownf(r.in.At, "the object that %s is called on is not known", r.in.Name))))
		}
		r.RunPart(r.code, r)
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

// Argument implements interp.PartRunner.
func (r *listRun) Argument(t *interp.Type, at span) *interp.Ref {
	place := r.Temporary(r.requestPart(t.Plain(), at), t.Plain()).Constant(t.Constant)
	if t.Reference && !t.Constant {
		r.outputs = append(r.outputs, place)
	}
	return place
}

// Writes implements interp.PartRunner. Any copy of a pointer can change what that points to.
func (r *listRun) Writes(declaration *node, name string) (uses []*node) {
	if mentions(declaration, "TSharedPtr", "TSharedRef", "MakeShared", "MakeShareable", "shared_ptr", "make_shared") && declaration.Kind == "declaration" {
		r.in.Syntax().Any(func(n *node) bool {
			if n.Kind == "identifier" && n.Text == name && n.Role != "declarator" {
				uses = append(uses, n)
			}
			return false
		})
		return uses
	}
	w := r.s.newWriterSearch()
	w.seen[r.in] = true
	w.inCode(r.s.memberOf(r.in), target{name: name}, r.in.Syntax())
	for _, found := range w.found {
		uses = append(uses, found.at)
	}
	return uses
}

// requestPart stands for a part of the request. That for the first page has no cursor.
func (r *listRun) requestPart(t *interp.Type, at span) value.Value {
	switch {
	case !r.isFirstPage:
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
