package follow

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/internal/jsontree"
	"audit/internal/syntax"
)

// A registered handler is entered directly, so the function that looks it up does not run.
// If that function does more with the payload than to hand it over, it may read any key.

// filledTable matches what a registering function stores in.
var filledTable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)(?:\[[^\]]*\]\s*=[^=]|\.set\(|\.setdefault\()`) })

// A Search lists the functions of a far end that have a word.
type Search func(word string) ([]syntax.Node, error)

// useAroundLookup returns the first such use, for the tables that the functions of some names fill, or nil.
func useAroundLookup(names []string, functionsWith Search) (*jsontree.Unknown, error) {
	var registering []syntax.Node
	for _, name := range names {
		found, err := functionsWith(LastName(name))
		if err != nil {
			return nil, err
		}
		registering = append(registering, slices.DeleteFunc(found, func(n syntax.Node) bool {
			return n.Field("name").Text() != LastName(name) && n.Parent().First().Text() != LastName(name)
		})...)
	}
	for _, register := range registering {
		for _, table := range filledTable().FindAllStringSubmatch(register.Text(), -1) {
			users, err := functionsWith(table[1])
			if err != nil {
				return nil, err
			}
			for _, user := range users {
				if use := otherUse(user, table[1]); use.Exists() && !register.Span().Contains(user.Span()) {
					const reason = "the code that looks the handler up uses the arguments too; name it under `function`, in place of `register`"
					return &jsontree.Unknown{At: use.Span(), Reason: reason}, nil
				}
			}
		}
	}
	return nil, nil
}

// otherUse finds a member of what a function hands to an item of a table, or another call that is given it.
func otherUse(function syntax.Node, table string) (use syntax.Node) {
	items, handed := []string{table}, []string(nil)
	isItem := func(n syntax.Node) (found bool) {
		n.Walk(func(n syntax.Node) bool {
			found = found || slices.Contains(items, n.Text())
			return n.Kind() != "arguments" && n.Kind() != "argument_list"
		})
		return found
	}
	var handovers []syntax.Node
	function.Walk(func(n syntax.Node) bool {
		switch callee := n.Field("function"); {
		case n.Kind() == "variable_declarator" && isItem(n.Field("value")), n.Kind() == "assignment" && isItem(n.Field("right")):
			items = append(items, n.First().Text())
		case isItem(callee) && callee.Field("object").Text() != table && !strings.HasSuffix(callee.Field("object").Text(), "."+table),
			isItem(callee) && strings.HasPrefix(callee.Kind(), "subscript"):
			handovers = append(handovers, n)
			for argument := range n.Field("arguments").Named() {
				handed = append(handed, strings.TrimLeft(argument.Text(), "*"))
			}
		}
		return true
	})
	function.Walk(func(n syntax.Node) bool {
		if use.Exists() || slices.Contains(handovers, n) || n.Field("function").Exists() && IsLogger(n.Field("function").Text()) {
			return false
		}
		if slices.Contains(handed, n.Text()) && looksInto(n) && !isKeyOf(n, table) {
			use = n
		}
		return true
	})
	return use
}

// looksInto reports whether the code around a value may look at its members.
func looksInto(n syntax.Node) bool {
	switch parent := n.Parent(); parent.Kind() {
	case "member_expression", "attribute", "subscript_expression", "subscript":
		return parent.First() == n
	case "variable_declarator":
		return parent.First().Kind() == "object_pattern"
	case "binary_expression", "comparison_operator":
		return parent.First() != n && (parent.Child("in").Exists() || parent.Child("not in").Exists())
	case "arguments", "argument_list":
		return true
	}
	return false
}

// isKeyOf reports whether a value is spelled as a key of the table somewhere in its file, as the name of a command is.
func isKeyOf(n syntax.Node, table string) bool {
	text := n.Span().File.Text
	return strings.Contains(text, table+"["+n.Text()+"]") || strings.Contains(text, table+".get("+n.Text())
}
