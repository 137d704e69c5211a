package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
)

// The code that answers tools/list may leave tools out, change them or add some. It is run where that
// can be done, and else searched for signs of a filter. A `registry` settles what neither can.

// listState is what following that code needs and finds.
type listState struct {
	// listRun is the running one, or nil.
	listRun *listRun
	// filledByRegister holds the fields that the registering function has added to.
	filledByRegister map[*decl]bool
	// leftOut holds the statements that follow the end of start-up.
	leftOut []*node
	// fieldWrites holds the writes to each field that was asked about, and lateWrites those of them that start-up must be run up to.
	fieldWrites map[*decl][]write
	lateWrites  []write
	// unlisted holds the tools that are stored, but not in the answer.
	unlisted []*registration
}

func (home *store) name() string {
	if home.static != nil {
		return home.static.Name
	} else if home.field.Decl != nil {
		return home.field.Decl.Name
	}
	return ""
}

func (home *store) isOwnedBy(v value.Value) bool {
	return home.owner != nil && v == value.Value(home.owner)
}

// followListing makes the registrations of one store fit what its server lists. A store without a place is one that was not seen.
func (s *search) followListing(home *store, registered []*registration, gone map[*registration]bool) {
	canRun := home.place != nil && !hasUnknownRest(home.place.Get()) && value.UnknownOf(value.Options(home.place.Get())[0]) == nil
	var unread []lister
	var lost *value.Unknown
	var answers []*jsontree.Node
	followed, ranks, isHandled := map[*decl]bool{}, s.listers(home.name()), false
	// A list without schemas is the answer only if no other is found.
	isFull := func(answer *jsontree.Node) bool { return len(answer.Items) == 0 || someHave(answer, "inputSchema") }
	for i, rank := range ranks {
		var unheard *value.Unknown
		for j := 0; j < len(rank) && canRun && lost == nil; j++ {
			result := s.runLister(rank[j], home, followed)
			if lost = result.lost; result.tools != nil {
				answers = append(answers, result.tools)
			} else if i == 0 && (result.readsStore || result.hasAnswer) {
				unheard = cmp.Or(unheard, noAnswerIn(rank[j]))
			}
		}
		if isHandled = i == 0 && len(answers) > 0; isHandled {
			break
		}
		if slices.ContainsFunc(answers, isFull) {
			answers = slices.DeleteFunc(answers, func(answer *jsontree.Node) bool { return !isFull(answer) })
			break
		}
		if s.request.Registry == "" {
			lost = cmp.Or(lost, unheard)
		}
		if len(unread) == 0 {
			unread = rank
		}
	}
	switch other := slices.IndexFunc(answers, func(answer *jsontree.Node) bool { return !isSameList(answer, answers[0]) }); {
	case other >= 0 && !isHandled && s.request.Registry == "":
		lost = cmp.Or(lost, unfollowed(&node{At: answers[other].At}, "this and other code list different tools, and it is not known which answers tools/list"))
	case len(answers) > 0:
		lost = cmp.Or(lost, s.applyAnswer(eitherList(answers), registered, gone))
	case canRun && len(ranks[0]) > 0:
		lost = cmp.Or(lost, noAnswerIn(ranks[0][0]))
	}
	if s.request.Registry == "" {
		s.noteUnknownRest(cmp.Or(lost, s.findFilter(unread, home.name(), followed)))
	}
}

func unfollowed(code *node, problem string) *value.Unknown {
	return value.Unknownf(code.At, "%s; name the list of the served names under `registry`", problem)
}

func noAnswerIn(handler lister) *value.Unknown {
	return unfollowed(handler.code, "this handles tools/list, but is not seen to send the stored tools under the key \"tools\"")
}

// isSameList reports whether two lists have the same tools, in any order.
func isSameList(a, b *jsontree.Node) bool {
	byName := toolsByName(b)
	return len(a.Items) == len(b.Items) && !slices.ContainsFunc(a.Items, func(tool *jsontree.Node) bool {
		twin := byName.take(tool.Get("name").Str())
		return twin == nil || twin.Conditional != tool.Conditional || !jsontree.Equal(tool, twin)
	})
}

// eitherList joins lists of which one is sent. A tool that some of them lack is conditional.
func eitherList(lists []*jsontree.Node) *jsontree.Node {
	joined := lists[0]
	for _, other := range lists[1:] {
		byName := toolsByName(other)
		for i, tool := range joined.Items {
			isConditional := true
			if twin := byName.take(tool.Get("name").Str()); twin != nil {
				isConditional, joined.Items[i] = tool.Conditional || twin.Conditional, listing.Either(tool, twin, other.At)
			}
			joined.Items[i].Conditional = isConditional
		}
		for _, tool := range other.Items {
			if byName.isLeft(tool) {
				tool.Conditional, joined.Items = true, append(joined.Items, tool)
			}
		}
	}
	return joined
}

// namedTools holds the tools of a list that have not been taken yet. Those whose names are not known are under "".
type namedTools map[string][]*jsontree.Node

func toolsByName(list *jsontree.Node) namedTools {
	byName := namedTools{}
	for _, tool := range list.Items {
		byName[tool.Get("name").Str()] = append(byName[tool.Get("name").Str()], tool)
	}
	return byName
}

func (t namedTools) take(name string) (tool *jsontree.Node) {
	if len(t[name]) > 0 {
		tool, t[name] = t[name][0], t[name][1:]
	}
	return tool
}

func (t namedTools) isLeft(tool *jsontree.Node) bool {
	return slices.Contains(t[tool.Get("name").Str()], tool)
}

// applyAnswer gives each registration its form in the answer. What is left of that was renamed, or added by the lister.
// If the answer has a name that is not known, it only says why.
func (s *search) applyAnswer(answer *jsontree.Node, registered []*registration, gone map[*registration]bool) *value.Unknown {
	apply := func(r *registration, tool *jsontree.Node) {
		r.json, r.conditional = tool, r.conditional || tool.Conditional && s.request.Registry == ""
	}
	byName, isKnown, isListed := toolsByName(answer), map[string]bool{}, map[string]bool{}
	for _, r := range s.registrations {
		isKnown[r.nameText()] = true
	}
	unnamed := len(slices.DeleteFunc(slices.Clone(s.registrations), func(r *registration) bool { return r.nameText() != "" }))
	if len(byName[""]) > unnamed {
		tool := byName[""][unnamed]
		unknown := cmp.Or(tool.FirstUnknown(), &jsontree.Unknown{At: tool.At, Reason: "this item of the answer to tools/list has no name"})
		return &value.Unknown{At: unknown.At, Reason: unknown.Reason}
	}
	var missing []*registration
	for _, r := range registered {
		if name := r.nameText(); name == "" || gone[r] {
			continue
		} else if tool := byName.take(name); tool != nil {
			apply(r, tool)
			isListed[name] = true
		} else if !isListed[name] {
			missing = append(missing, r)
		}
	}
	for _, tool := range answer.Items {
		name := tool.Get("name").Str()
		if isKnown[name] && (!isListed[name] || !byName.isLeft(tool)) {
			continue
		}
		r := &registration{name: value.String{Text: name, At: tool.Get("name").At}}
		if isListed[name] {
			r.isRepeat, r.isAlternative = !tool.Conditional, tool.Conditional
			r.conditional = slices.ContainsFunc(registered, func(first *registration) bool { return first.nameText() == name && first.conditional })
			s.registrations = append(s.registrations, r)
		} else if i := slices.IndexFunc(missing, func(r *registration) bool { return strings.Contains(name, r.nameText()) }); i >= 0 {
			r = missing[i]
			r.name, missing = value.String{Text: name, At: r.Span()}, slices.Delete(missing, i, i+1)
		} else {
			r.conditional = slices.ContainsFunc(missing, func(r *registration) bool { return r.conditional })
			s.registrations = append(s.registrations, r)
		}
		apply(r, tool)
		isListed[name] = true
	}
	for _, r := range missing {
		gone[r], s.unlisted = true, append(s.unlisted, r)
	}
	return nil
}

// mayChange says why a field of the server, which holds some value, may hold another when the list is asked for. Else it returns nil.
func (s *search) mayChange(field interp.Member, server *value.Object, held value.Value) *value.Unknown {
	for original, blank := range s.emptyServers {
		if blank == server {
			return original.Escaped()
		}
	}
	rest := &node{Kids: s.leftOut}
	for _, w := range s.writesTo(field) {
		switch {
		case s.writes[w.at] || w.in.Kind != program.Function || w.in.Name == field.Class.Decl.Name || w.in.Name == "~" || assignsAgain(w, held):
		case w.isCertain && !w.in.Syntax().Any(func(n *node) bool { return n.Kind == "while_statement" }) &&
			rest.Any(func(n *node) bool { return n == w.at || n.Text == w.in.Name }):
			s.lateWrites = append(s.lateWrites, w)
		case rest.Any(func(n *node) bool { return n == w.at }),
			!s.hasRunForAll(w.in) && (!s.isProgram || s.isExternal(w.in) || len(s.usersOf(w.in.Name)) > 0):
			return value.Unknownf(w.at.At, "this may change %s while the server runs", field.Decl.Name)
		}
	}
	return nil
}

// assignsAgain reports whether a write gives a flag the value that it holds, as one does that drops a cache.
func assignsAgain(w write, held value.Value) bool {
	flag, ok := held.(value.Bool)
	return ok && w.in.Syntax().Any(func(n *node) bool {
		right := n.Field("right")
		return n.Text == "=" && n.Field("left") == w.at && (right.Is("true") && flag.True || right.Is("false") && !flag.True)
	})
}
