package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

// A server mostly answers tools/list with a loop over its store, which may leave tools out or change them.
// The body of that loop is run once for each tool, to see what it adds to the answer.

// A listLoop is a loop over a store of tools, in a function.
type listLoop struct {
	in   *decl
	loop *node
}

// A listedTool is the JSON that such a loop has added.
type listedTool struct{ *jsontree.Node }

func (t *listedTool) Span() span { return t.At }

// followListLoop makes the registrations of one store fit what its server lists.
func (s *search) followListLoop(home *store, registered []*registration, gone map[*registration]bool) {
	var answers map[string]value.Value
	var found listLoop
	for _, l := range s.loopsOver(home) {
		if listed := s.runListLoop(l, home); listed != nil && answers != nil {
			return // there are several ways to list the tools, and which one answers is not known
		} else if listed != nil {
			answers, found = listed, l
		}
	}
	// A condition that every tool shares, such as that of a page, says nothing about any of them.
	sharesCondition := !slices.ContainsFunc(registered, func(r *registration) bool { return answers[r.key()] != nil && isListed(answers[r.key()]) })
	for _, r := range registered {
		answer := answers[r.key()]
		if answer == nil {
			continue
		}
		switch sent := value.Keep(answer, isListed); {
		case sent == nil && !s.readsServerState(found, home):
			gone[r] = true
		case sent == nil:
			r.conditional = true // what follows the last registration has not run, and may let it in
		default:
			r.conditional = r.conditional || !isListed(answer) && !sharesCondition
			if tool, ok := sent.(*listedTool); ok && tool.Get("name").Str() != "" && tool.Get("inputSchema").FirstUnknown() == nil {
				r.name, r.object, r.json = value.String{Text: tool.Get("name").Text, At: r.Span()}, nil, tool.Node
			}
		}
	}
}

// isListed reports whether a loop has added a tool on every path.
func isListed(answer value.Value) bool {
	return !slices.Contains(value.Options(answer), value.Value(value.Null{}))
}

func (home *store) name() string {
	if home.static != nil {
		return home.static.Name
	} else if home.field.Decl != nil {
		return home.field.Decl.Name
	}
	return ""
}

// loopsOver returns the loops over a store that append to a list, outside the registering function.
func (s *search) loopsOver(home *store) (loops []listLoop) {
	if home.name() == "" {
		return nil
	}
	for _, d := range s.usersOf(home.name()) {
		if owner := s.OwnerOf(d); d.Kind != program.Function || d.Name == s.request.Register || home.static == nil && (owner == nil || owner.Decl != home.field.Class.Decl) {
			continue
		}
		d.Syntax().Any(func(n *node) bool {
			if n.Kind != "for_range_loop" || n.Fault != nil {
				return false
			}
			over := cmp.Or(n.Field("right").Field("field"), n.Field("right"))
			if interp.NameOf(over).Last == home.name() && n.Any(func(n *node) bool { return n.Kind == "field_identifier" && appends(n.Text) }) {
				loops = append(loops, listLoop{d, n})
			}
			return false
		})
	}
	return loops
}

// readsServerState reports whether a loop names a variable other than its own, such as a field of the server.
func (s *search) readsServerState(l listLoop, home *store) bool {
	body := l.loop.Field("body")
	return body.Any(func(n *node) bool {
		isMember := n.Kind == "this" || n.Kind == "identifier" && len(s.MembersOf(home.field.Class, n.Text)) > 0
		return isMember || n.Kind == "identifier" && slices.ContainsFunc(s.Program.Named(n.Text), func(d *decl) bool { return d.Kind != program.Class })
	})
}

// runListLoop returns by each tool's key what the loop adds for it, which is null on the paths that add nothing.
// It returns nil for a loop that adds no tool at all.
func (s *search) runListLoop(l listLoop, home *store) (answers map[string]value.Value) {
	c, listsAny := s.callIn(s.memberOf(l.in)), false
	answers = map[string]value.Value{}
	if home.owner != nil {
		c.SetThis(s.PlaceOf(home.owner))
	}
	container := home.place.Get()
	stored, items := itemsFrom(container, 0), c.Elements(home.place, container, l.loop.At).Items
	for i := 0; i < len(items) && len(items) == len(stored); i++ {
		s.Renew()
		s.Peek(func() {
			key, found := "", c.partsOf(nil)
			if found.gatherItem(stored[i]); found.isTool() {
				c.read(found.tool(true), func(r *registration) { key = r.key() })
			}
			s.listed = s.Heap.NewCell(value.Null{})
			c.RunIteration(l.loop, items[i].Value)
			if answer := s.listed.Get(); !s.Stopped() && key != "" {
				answers[key], listsAny = answer, listsAny || value.Keep(answer, isListed) != nil
			}
			s.listed = nil
		})
		if spent := s.Heap.Budget.Spent(); spent != nil {
			s.noteUnknownRest(spent)
			return nil
		}
	}
	if !listsAny {
		return nil
	}
	return answers
}

// noteListed sees each call within a listing loop, and keeps a tool that it appends to a list.
func (c *call) noteListed() {
	if !appends(c.Name) || len(c.Args) != 1 {
		return
	}
	entry := c.Look(c.Args[0])
	if _, isText := interp.TextOf(entry); isText {
		return
	}
	if tool, ok := c.asJSON(entry).(*value.Object); ok && interp.TypeOf(tool).Class == nil {
		if _, hasSchema := tool.Lookup("inputSchema"); hasSchema {
			c.s.listed.Set(c.Heap, &listedTool{value.Export(tool)})
		}
	}
}
