package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// An ordering is a library's function object that compares, such as std::greater.
type ordering struct {
	operator string
	at       span
}

// A fieldName is a pointer to a data member, which algorithms take as a projection.
type fieldName struct {
	word string
	at   span
}

func (v ordering) Span() span  { return v.at }
func (v fieldName) Span() span { return v.at }

func orderingNamed(word string, at span) value.Value {
	switch word {
	case "less", "TLess", "FNameLexicalLess":
		return ordering{"<", at}
	case "greater", "TGreater":
		return ordering{">", at}
	}
	return nil
}

// fieldNamedBy returns the value of `&Class::field`, or nil for any other expression.
func (f *frame) fieldNamedBy(n *node) value.Value {
	if operand := n.Field("argument"); n.Text == "&" && operand.Is("qualified_identifier") {
		if found := f.lookup(nameOf(operand)); len(found) == 1 && found[0].class != nil && found[0].decl.Kind == program.Variable && !found[0].decl.Static {
			return fieldName{found[0].decl.Name, n.At}
		}
	}
	return nil
}

// project reads a field of the call's only argument.
func (c *call) project(field fieldName) value.Value {
	if len(c.args) != 1 {
		return c.giveUp(unknownOf(field, c.at))
	}
	return c.member(c.placeOf(c.args[0]), field.word, member{}, c.at)
}

// An order is what a sort is given. Either part may be nil.
type order struct{ less, projection value.Value }

// orderIn reads the arguments of a sort, which are a predicate and a projection, or fewer.
func orderIn(args []value.Value) order {
	args = append(slices.Clip(args), nil, nil)
	return order{less: args[0], projection: args[1]}
}

func (c *call) isBefore(a, b value.Value, by order) value.Value {
	a, b = c.placeOf(a), c.placeOf(b)
	if by.projection != nil {
		a, b = c.invoke(by.projection, a), c.invoke(by.projection, b)
	}
	if by.less != nil && !isEmptyBraces(by.less) {
		return c.invoke(by.less, a, b)
	}
	return c.operate("<", a, b, c.at)
}

// sortItems returns why the order is not known, or nil.
func (f *frame) sortItems(items []value.Item, by order, at span) (cause *unknown) {
	c := &call{frame: f, at: at}
	slices.SortStableFunc(items, func(a, b value.Item) int {
		if cause != nil {
			return 0
		}
		before, reason := f.truth(c.isBefore(a.Value, b.Value, by), at)
		if cause = cmp.Or(reason, f.Heap.Budget.Step(at)); before {
			return -1
		}
		return 0
	})
	return cause
}

func (c *call) sortList(list *value.Array, by order) value.Value {
	items := slices.Clone(list.Items())
	if cause := c.sortItems(items, by, c.at); cause != nil && list.Inexact() == nil {
		return nil
	}
	list.Replace(c.Heap, items)
	return void()
}

// sortMap models KeySort and ValueSort.
func (c *call) sortMap(object *value.Object) value.Value {
	entries := map[value.Value]value.Entry{}
	var items []value.Item
	for _, entry := range object.Entries() {
		subject := c.placeOf(entry.Value)
		if strings.HasPrefix(c.name, "Key") {
			subject = c.placeOf(keyValue(typeOf(object), entry.Key))
		}
		entries[subject], items = entry, append(items, value.Item{Value: subject})
	}
	if c.sortItems(items, orderIn(c.args), c.at) != nil {
		return nil
	}
	for _, item := range items {
		object.Delete(c.Heap, entries[item.Value].Key.Text)
		object.Put(c.Heap, entries[item.Value])
	}
	return void()
}
