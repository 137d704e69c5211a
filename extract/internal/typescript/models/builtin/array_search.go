package builtin

import (
	"cmp"
	"math"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

func (l list) includes() value.Value {
	if l.Has(1) {
		return l.Unknownf("searching from an index is not modelled")
	}
	return l.M.Each(l.M.Tracer.Sought(l.Arg(0)), func(wanted value.Value) value.Value {
		unknown := l.rest
		for _, item := range l.items {
			equal, ofItem := interp.Truth(l.M.Binary("===", item.Value, wanted, l.At))
			if equal = equal || ofItem == nil && value.Same(item.Value, wanted) || isNaN(item.Value) && isNaN(wanted); equal && item.If == nil {
				return l.Bool(true)
			} else if equal || ofItem != nil {
				unknown = cmp.Or(unknown, ofItem, item.If)
			}
		}
		if unknown != nil {
			return unknown
		}
		return l.Bool(false)
	})
}

func isNaN(v value.Value) bool {
	number, ok := v.(value.Number)
	return ok && math.IsNaN(number.Float)
}

func (l list) indexOf(fromEnd bool) value.Value {
	if l.Has(1) {
		return l.Unknownf("searching from an index is not modelled")
	}
	return l.search(fromEnd, true, func(i int) value.Value { return l.M.Binary("===", l.items[i].Value, l.Arg(0), l.At) })
}

// maxCandidates bounds the items that a search keeps apart. Past it the result is plainly unknown.
const maxCandidates = 12

// candidates returns the indexes at which a search may stop, whether it surely
// stops at one, and the first unknown on the way.
func (l list) candidates(fromEnd, stopOn bool, test func(i int) value.Value) (indexes []int, sure bool, unknown *value.Unknown) {
	for n := range l.items {
		i := n
		if fromEnd {
			i = len(l.items) - 1 - n
		}
		if interp.IsHole(l.items[i].Value) {
			continue
		}
		outcome := l.when(cmp.Or(unknown, l.items[i].If), func() value.Value { return test(i) })
		if outcome == nil {
			continue
		}
		if truth, ofItem := interp.Truth(outcome); truth == stopOn || ofItem != nil {
			indexes = append(indexes, i)
			if ofItem = cmp.Or(ofItem, l.items[i].If); ofItem == nil {
				return indexes, true, unknown
			}
			unknown = cmp.Or(unknown, ofItem)
		}
	}
	return indexes, false, unknown
}

func (l list) search(fromEnd, wantsIndex bool, test func(i int) value.Value) value.Value {
	indexes, sure, unknown := l.candidates(fromEnd, true, test)
	if l.rest != nil || len(indexes) > maxCandidates {
		return l.unknownPart(cmp.Or(l.rest, unknown))
	}
	var result value.Value
	for _, i := range indexes {
		found := l.items[i].Value
		if wantsIndex {
			found = l.index(i)
		}
		result = l.M.Heap.Either(result, found, unknown)
	}
	switch {
	case sure:
		return result
	case wantsIndex:
		return l.M.Heap.Either(result, l.Number(-1), unknown)
	}
	return l.M.Heap.Either(result, l.Undefined(), unknown)
}

func (l list) quantify(stopOn bool) value.Value {
	_, sure, unknown := l.candidates(false, stopOn, func(i int) value.Value { return l.test(i, l.items[i].Value) })
	l.visitRest()
	if unknown = cmp.Or(unknown, l.rest); !sure && unknown != nil {
		return unknown
	}
	return l.Bool(sure == stopOn)
}
