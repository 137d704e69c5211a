package follow

import (
	"cmp"
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/syntax"
)

// A registered handler is entered directly, so the function that looks it up does not run.
// If that function does more with the payload than to hand it over, it may read any key.
// The grammars of TypeScript and Python are alike enough to share this search.

// A Search lists the functions of a far end that have a word.
type Search func(word string) ([]syntax.Node, error)

// useAroundLookup returns the first such use, for the tables that an entry's functions fill, or nil.
func useAroundLookup(entry dispatch.Entry, functionsWith Search) (*jsontree.Unknown, error) {
	// The sources of handlers are the tables, and then the functions that return an item of one.
	var sources []string
	var registering []syntax.Node
	for _, name := range entry.Registers {
		found, err := functionsWith(LastName(name))
		if err != nil {
			return nil, err
		}
		for _, function := range found {
			if nameOf(function) == LastName(name) {
				sources, registering = append(sources, filledTables(function)...), append(registering, function)
			}
		}
	}
	for i, tables := 0, len(sources); i < len(sources); i++ {
		users, err := functionsWith(sources[i])
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			if slices.ContainsFunc(registering, func(outer syntax.Node) bool { return outer.Span().Contains(user.Span()) }) {
				continue
			}
			l := lookupIn(user, sources[i], entry.Payload)
			if use := l.otherUse(user); use.Exists() {
				const reason = "the code that looks the handler up uses the arguments too; name it under `function`, in place of `register`"
				return &jsontree.Unknown{At: use.Span(), Reason: reason}, nil
			}
			if i < tables && len(l.handovers) == 0 && nameOf(user) != "" {
				sources = append(sources, nameOf(user))
			}
		}
	}
	return nil, nil
}

func nameOf(function syntax.Node) string {
	return cmp.Or(function.Field("name").Text(), function.Parent().Field("name").Text())
}

// memberOf splits a.b or a[b]. The object does not exist for any other node.
func memberOf(n syntax.Node) (object, member syntax.Node) {
	switch n.Kind() {
	case "member_expression", "attribute", "subscript_expression", "subscript":
		return n.First(), cmp.Or(n.Field("property"), n.Field("attribute"), n.Field("index"), n.Field("subscript"))
	}
	return object, member
}

func isSubscript(n syntax.Node) bool {
	return n.Kind() == "subscript_expression" || n.Kind() == "subscript"
}

// filledTables returns the names of what a function stores in.
func filledTables(function syntax.Node) (names []string) {
	function.Walk(func(n syntax.Node) bool {
		table, member := memberOf(n)
		isCall := n.FieldName() == "function" && (member.Text() == "set" || member.Text() == "setdefault")
		if isCall || isSubscript(n) && n.FieldName() == "left" {
			names = append(names, LastName(table.Text()))
		}
		return true
	})
	return names
}

// A lookup is how one function gets a handler and calls it.
type lookup struct {
	// holders are the names of the source and of the variables that get a handler from it, and keys what it is asked for.
	holders, keys []string
	handovers     []syntax.Node
	// payloads are the expressions that the handed payload is made of.
	payloads []string
}

func lookupIn(function syntax.Node, source string, payloadAt *dispatch.Argument) *lookup {
	l := &lookup{holders: []string{source}}
	function.Walk(func(n syntax.Node) bool {
		if table, key := memberOf(n); isSubscript(n) && LastName(table.Text()) == source {
			l.keys = append(l.keys, key.Text())
		} else if isQuery(n, source) {
			l.keys = append(l.keys, n.Field("arguments").FirstNamed().Text())
		}
		return true
	})
	function.Walk(func(n syntax.Node) bool {
		if value := assignedIn(n); l.mayBeHandler(value) {
			l.holders = append(l.holders, n.First().Text())
		} else if l.mayBeHandler(n.Field("function")) && !isQuery(n, source) {
			l.addHandover(n, payloadAt)
		}
		return true
	})
	return l
}

// isQuery reports whether a node calls a source of handlers, or one of its methods.
func isQuery(call syntax.Node, source string) bool {
	callee := call.Field("function")
	object, _ := memberOf(callee)
	return callee.Exists() && !isSubscript(callee) && (LastName(callee.Text()) == source || LastName(object.Text()) == source)
}

// assignedIn returns the value of a declarator or an assignment.
func assignedIn(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "variable_declarator":
		return n.Field("value")
	case "assignment", "assignment_expression":
		return n.Field("right")
	}
	return syntax.Node{}
}

func (l *lookup) mayBeHandler(expression syntax.Node) (may bool) {
	expression.Walk(func(n syntax.Node) bool {
		may = may || slices.Contains(l.holders, n.Text())
		return n.FieldName() != "arguments"
	})
	return may
}

// addHandover takes the payload to be the given argument, else one that is named like it, else the first that is not the handler's name.
func (l *lookup) addHandover(call syntax.Node, payloadAt *dispatch.Argument) {
	l.handovers = append(l.handovers, call)
	args := slices.Collect(call.Field("arguments").Named())
	i := slices.IndexFunc(args, func(arg syntax.Node) bool { return isPayloadName(arg.Text()) })
	if payloadAt != nil {
		i = payloadAt.Index
	} else if i < 0 {
		i = slices.IndexFunc(args, func(arg syntax.Node) bool { return !slices.Contains(l.keys, arg.Text()) })
	}
	if i < 0 || i >= len(args) {
		return
	}
	args[i].Walk(func(n syntax.Node) bool {
		object, _ := memberOf(n)
		isValue := object.Exists() || n.Field("function").Exists() || n.Kind() == "identifier"
		if isValue {
			l.payloads = append(l.payloads, n.Text())
		}
		return !isValue
	})
}

func (l *lookup) otherUse(function syntax.Node) (use syntax.Node) {
	function.Walk(func(n syntax.Node) bool {
		if use.Exists() || slices.Contains(l.handovers, n) || n.Field("function").Exists() && IsLogger(n.Field("function").Text()) {
			return false
		}
		if slices.Contains(l.payloads, n.Text()) && mayBeLookedInto(n) {
			use = n
		}
		return true
	})
	return use
}

// mayBeLookedInto reports whether the code around a value may get at its members.
func mayBeLookedInto(n syntax.Node) bool {
	parent := n.Parent()
	object, _ := memberOf(parent)
	isSought := parent.First() != n && (parent.Child("in").Exists() || parent.Child("not in").Exists() || parent.Child("of").Exists())
	return object == n || assignedIn(parent) == n || parent.FieldName() == "arguments" || isSought
}
