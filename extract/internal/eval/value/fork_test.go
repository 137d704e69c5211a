package value

import (
	"strings"
	"testing"

	"audit/internal/jsontree"
	"audit/internal/source"
)

var (
	flag = &Unknown{Reason: "it is a flag"}
	done = Undefined{}
)

func add(h *Heap, list *Array, name string) Value {
	list.Append(h, Item{Value: String{Text: name}})
	return done
}

// show lists an array's strings, with "?" after the conditional ones.
func show(v Value) string {
	node := Export(v)
	if node.Is(jsontree.UnknownKind) {
		return "unknown"
	}
	var names []string
	for _, item := range node.Items {
		if item.Conditional {
			item.Text += "?"
		}
		names = append(names, item.Text)
	}
	return strings.Join(names, " ")
}

// when runs then on an unknown condition.
func when(h *Heap, then func() Value) Value {
	return h.Fork(flag, 2, func(branch int) Value {
		if branch == 0 {
			return then()
		}
		return done
	})
}

func TestPaths(t *testing.T) {
	for name, test := range map[string]struct {
		run  func(h *Heap, list *Array) Value
		want string
	}{
		"what one branch adds is conditional": {func(h *Heap, list *Array) Value {
			when(h, func() Value { return add(h, list, "a") })
			add(h, list, "b")
			return list
		}, "a? b"},
		"what both add is not": {func(h *Heap, list *Array) Value {
			h.Fork(flag, 2, func(branch int) Value {
				add(h, list, []string{"left", "right"}[branch])
				return add(h, list, "both")
			})
			return list
		}, "left? right? both"},
		"a path that throws leaves nothing": {func(h *Heap, list *Array) Value {
			when(h, func() Value { add(h, list, "lost"); return nil })
			add(h, list, "a")
			return list
		}, "a"},
		"an early return makes the rest conditional": {func(h *Heap, list *Array) Value {
			end := h.NewJoin()
			add(h, list, "a")
			when(h, func() Value { add(h, list, "early"); h.Jump(&end, done); return nil })
			add(h, list, "late")
			h.Resume(&end, done)
			add(h, list, "after")
			return list
		}, "a early? late? after"},
		"a value made on one branch is whole": {func(h *Heap, _ *Array) Value {
			return when(h, func() Value {
				inner := h.NewArray(source.Span{})
				when(h, func() Value { return done })
				add(h, inner, "a")
				return inner
			})
		}, "a"},
		"returned lists merge": {func(h *Heap, list *Array) Value {
			end := h.NewJoin()
			when(h, func() Value {
				h.Jump(&end, h.NewArray(source.Span{}, String{Text: "a"}, String{Text: "b"}))
				return nil
			})
			add(h, list, "a")
			return h.Resume(&end, h.NewArray(source.Span{}, String{Text: "a"}))
		}, "a b?"},
		"unknown code on one branch spoils a list": {func(h *Heap, list *Array) Value {
			when(h, func() Value { h.Escape(list, flag); return done })
			return list
		}, "unknown"},
	} {
		h := &Heap{}
		if got := show(test.run(h, h.NewArray(source.Span{}))); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if h.splits != 0 || len(h.trail) != 0 {
			t.Errorf("%s: %d splits and %d saved states are left", name, h.splits, len(h.trail))
		}
	}
}

func TestCycleExportsAsUnknown(t *testing.T) {
	h := &Heap{}
	object := h.NewObject(source.Span{})
	object.Set(h, String{Text: "self"}, object)
	if unknown := Export(object).FirstUnknown(); unknown == nil || !strings.Contains(unknown.Reason, "contains itself") {
		t.Errorf("got the unknown %v", unknown)
	}
}
