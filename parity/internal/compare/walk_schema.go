package compare

import (
	"fmt"
	"maps"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// schemas compares the schemas of one property, and all below it. A selector's
// enum members are actions.
func (w *walk) schemas(subject string, pair [2]*schema.Schema, selector bool) {
	if !w.readable(subject, pair) {
		return
	}
	// Only a reference can lead to the same pair again.
	if !pair[left].IsPlain() || !pair[right].IsPlain() {
		id := pair[left].Identity() + pair[right].Identity()
		if w.active[id] || w.repeats[id] >= maxRepeats {
			return
		}
		w.active[id] = true
		defer func(found int) {
			delete(w.active, id)
			if w.repeats[id]++; len(w.differences) == found {
				w.repeats[id] = maxRepeats // they agree, and will again
			}
		}(len(w.differences))
	}
	shared, agree := w.types(subject, pair)
	if !agree && (!w.isDiff || shared == 0) {
		return
	}
	if !agree {
		pair = [2]*schema.Schema{pair[left].Only(shared), pair[right].Only(shared)}
	}
	w.enums(subject, pair, selector)
	w.constraints(subject, pair, shared, false)
	if w.Descriptions {
		leftText, _ := pair[left].Find("description")
		rightText, _ := pair[right].Find("description")
		w.descriptions(subject, [2]*jsontree.Node{leftText.Value, rightText.Value}, [2]source.Span{pair[left].At, pair[right].At})
	}
	if shared&schema.Object != 0 {
		w.objects(subject, pair, false)
	}
	if shared&schema.Array != 0 {
		w.arrays(subject, pair)
	}
}

// types returns the types that both sides accept, and whether the walk may go
// on as if those were all. Types that are not known cause no difference.
func (w *walk) types(subject string, pair [2]*schema.Schema) (shared schema.Types, agree bool) {
	leftTypes, leftKnown := pair[left].Types()
	rightTypes, rightKnown := pair[right].Types()
	shared = leftTypes & rightTypes
	if !leftKnown || !rightKnown || leftTypes == rightTypes {
		return shared, true
	}
	w.add(difference{
		aspect:      aspectTypes,
		subject:     subject,
		conditional: pair[left].HasConditionalTypes() || pair[right].HasConditionalTypes(),
		sides:       [2]side{{at: pair[left].At, types: leftTypes}, {at: pair[right].At, types: rightTypes}},
	})
	return shared, false
}

func (w *walk) enums(subject string, pair [2]*schema.Schema, selector bool) {
	enums := [2]*schema.Enum{pair[left].Enum(), pair[right].Enum()}
	d := difference{aspect: aspectEnum, subject: subject, conditional: true}
	switch {
	case enums[left] == nil && enums[right] == nil:
		return
	case enums[left] == nil || enums[right] == nil:
		if enums[left] == nil {
			d.owner = right
		}
		enum := enums[d.owner]
		d.sides[d.owner] = side{at: enum.At, limited: true, only: enum.Labels()}
		d.sides[d.other()].at = pair[d.other()].At
		d.conditional = enum.Conditional
		w.add(d)
		return
	case selector:
		w.actions(subject, enums)
		return
	}
	w.conditionalMembers(subject, enums)
	for owner, members := range ownMembers(enums) {
		d.sides[owner] = side{at: enums[owner].At, limited: true}
		if len(members) > 0 && !enums[1-owner].Open {
			d.sides[owner].at, d.sides[owner].only = members[0].At, labels(members)
			d.conditional = d.conditional && !slices.ContainsFunc(members, func(m *jsontree.Node) bool { return !m.Conditional })
		}
	}
	if len(d.sides[left].only) == 0 {
		d.owner = right
	}
	if len(d.sides[d.owner].only) > 0 {
		w.add(d)
	}
}

func (w *walk) constraints(subject string, pair [2]*schema.Schema, types schema.Types, isRoot bool) {
	all := [2]map[string]schema.Constraint{pair[left].Constraints(types), pair[right].Constraints(types)}
	if len(all[left])+len(all[right]) == 0 {
		return
	}
	keywords := slices.AppendSeq(slices.Collect(maps.Keys(all[left])), maps.Keys(all[right]))
	slices.Sort(keywords)
	for _, keyword := range slices.Compact(keywords) {
		a, b := all[left][keyword], all[right][keyword]
		// A tool without parameters is spelled both with this keyword and without.
		if isRoot && keyword == "additionalProperties" && len(pair[left].Properties().List)+len(pair[right].Properties().List) == 0 {
			continue
		}
		d := difference{
			aspect:      aspectConstraint,
			subject:     subject + ":" + keyword,
			name:        keyword,
			conditional: a.Conditional || b.Conditional,
			sides:       [2]side{{at: a.At.Or(pair[left].At), constraint: a}, {at: b.At.Or(pair[right].At), constraint: b}},
		}
		if len(a.Values) == 0 || a.Gap == nil && b.Gap != nil {
			d.owner = right
		}
		switch d.gap = d.sides[d.owner].constraint.Gap; {
		case d.gap == nil && a.String() != b.String():
			w.add(d)
		case d.gap != nil && keyword == "default":
			// The surface lets an unknown default pass, since it limits nothing.
			d.aspect = aspectUnresolved
			w.add(d)
		}
	}
}

func (w *walk) arrays(subject string, pair [2]*schema.Schema) {
	length := max(pair[left].TupleLength(), pair[right].TupleLength())
	for index := range length + 1 {
		items := [2]*schema.Schema{pair[left].Items(index), pair[right].Items(index)}
		switch {
		case index < length:
			w.schemas(fmt.Sprintf("%s[%d]", subject, index), items, false)
		case length > 0 && (endsAt(pair[left], length) || endsAt(pair[right], length)):
		case !items[left].IsAny() || !items[right].IsAny():
			w.schemas(subject+"[]", items, false)
		}
	}
}

// endsAt reports whether an array has no room for elements past a tuple's.
func endsAt(array *schema.Schema, length int) bool {
	keyword, _ := array.Find("maxItems")
	most, ok := keyword.Value.Float()
	return ok && int(most) <= length
}
