package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/parity/internal/valueset"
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
		if repeats := w.repeats[id]; repeats == agreed {
			return
		} else if w.active[id] || repeats >= maxRepeats {
			w.skipped = append(w.skipped, valueset.Place{Subject: subject, Keyword: valueset.Whole})
			return
		}
		w.active[id] = true
		defer func(found int) {
			delete(w.active, id)
			if w.repeats[id]++; len(w.differences) == found {
				w.repeats[id] = agreed
			}
		}(len(w.differences))
	}
	shared, agree := w.types(subject, pair)
	if !agree {
		// Between peers, all that one side says of a value that the other leaves free is one finding.
		mismatch := &w.differences[len(w.differences)-1]
		if mismatch.freeForm = !w.isDiff && (pair[left].TakesAnyValue() || pair[right].TakesAnyValue()); mismatch.freeForm || shared == 0 {
			return
		}
		pair = [2]*schema.Schema{pair[left].Only(shared), pair[right].Only(shared)}
	}
	w.enums(subject, pair, selector)
	w.constraints(subject, pair, shared, false)
	if w.Descriptions {
		leftText, _ := pair[left].Find("description")
		rightText, _ := pair[right].Find("description")
		w.descriptions(subject, "", [2]*jsontree.Node{leftText.Value, rightText.Value}, [2]source.Span{pair[left].At, pair[right].At})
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
		d.sides[d.owner] = side{at: enum.At, limited: true, only: enum.Members}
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
			d.sides[owner].at, d.sides[owner].only = members[0].At, members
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
		d := difference{
			aspect:      aspectConstraint,
			subject:     subject + ":" + keyword,
			name:        keyword,
			conditional: a.Conditional || b.Conditional,
			sides:       [2]side{{at: a.At.Or(pair[left].At), constraint: a}, {at: b.At.Or(pair[right].At), constraint: b}},
		}
		d.isSpelling = isRoot && keyword == "additionalProperties" && isBare(pair[left]) && isBare(pair[right])
		if len(a.Values) == 0 || a.Unknown == nil && b.Unknown != nil {
			d.owner = right
		}
		switch d.unknown = d.sides[d.owner].constraint.Unknown; {
		case d.unknown == nil && a.String() != b.String():
			if schema.HoldsSchemas(keyword) && keyword != "additionalProperties" && strings.Contains(a.String()+b.String(), `"$ref"`) {
				d.digest = valueset.Digest(w.roots[left], a.Values...) + valueset.Digest(w.roots[right], b.Values...)
			}
			w.add(d)
		case d.unknown != nil && keyword == "default":
			// The surface lets an unknown default pass, since it limits nothing.
			d.aspect = aspectUnresolved
			w.add(d)
		}
	}
}

// isBare reports whether an object declares no properties, and invites no others.
func isBare(object *schema.Schema) bool {
	others, set := object.Find("additionalProperties")
	_, patterned := object.Find("patternProperties")
	return len(object.Properties().List) == 0 && !patterned && (!set || others.Value.Text == "false")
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
