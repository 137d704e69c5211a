package compare

import (
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/parity/internal/valueset"
)

// A loss says whether one side accepts values that the other refuses because of a difference.
type loss uint8

const (
	// lossUndecided leaves it to the keywords: the sets of values could not tell.
	lossUndecided loss = iota
	lossNone
	// lossPossible has no proof that nothing is lost, and no search for a value was made or could be.
	lossPossible
	// lossUnconfirmed has no such proof either, but a search found no value.
	lossUnconfirmed
	// lossCertain has an example.
	lossCertain
)

// compareValueSets compares the sets of values of two whole schemas. It drops the walk's
// differences since index first that change neither set, tells of the others
// which way they go, and adds what the walk has not seen.
func (w *walk) compareValueSets(subject string, roots [2]*jsontree.Node, types schema.Types, first int) {
	found := w.differences[first:]
	var added []difference
	places := make([][2][]valueset.Place, len(found))
	for i := range found {
		places[i] = [2][]valueset.Place{found[i].places(left), found[i].places(right)}
	}
	for from := range roots {
		known := make([]valueset.Place, 0, len(found))
		for i := range found {
			known = append(known, places[i][from]...)
		}
		if len(known) > 0 {
			known = append(known, w.skipped...)
		}
		comparison := valueset.Compare(roots[from], roots[1-from], subject, types, known)
		for i := range found {
			if !found[i].conditional && len(places[i][left])+len(places[i][right]) > 0 {
				found[i].judgeLoss(comparison, places[i][from], from, w.isDiff && from == w.breakingSide())
			}
		}
		for _, unexplained := range comparison.Unexplained {
			d := difference{aspect: aspectValues, subject: unexplained.Subject, owner: from, conditional: unexplained.Conditional, digest: unexplained.Digest}
			d.sides[from], d.sides[1-from] = side{at: unexplained.From}, side{at: unexplained.To}
			d.sides[from].example, _ = comparison.Counterexample(unexplained.Place)
			added = append(added, d)
		}
	}
	w.differences = w.differences[:first+len(slices.DeleteFunc(found, func(d difference) bool {
		return d.aspect != aspectProperty && d.sides[left].loss == lossNone && d.sides[right].loss == lossNone
	}))]
	// One finding for a subject is enough, or in a diff one each way, and one with an example says most.
	slices.SortStableFunc(added, func(a, b difference) int { return a.rank() - b.rank() })
	for i, d := range added {
		if !slices.ContainsFunc(added[:i], func(earlier difference) bool {
			return earlier.subject == d.subject && (!w.isDiff || earlier.owner == d.owner)
		}) {
			w.add(d)
		}
	}
}

func (d *difference) rank() int {
	if d.sides[d.owner].example != nil {
		return 0
	}
	return 1
}

// breakingSide is the side whose values must all stay valid: the old inputs, or the new outputs.
func (w *walk) breakingSide() int {
	if w.output {
		return now
	}
	return before
}

// judgeLoss records whether a side loses values through the difference, and on request looks for one.
func (d *difference) judgeLoss(comparison *valueset.Comparison, places []valueset.Place, from int, search bool) {
	own := &d.sides[from]
	switch {
	case slices.ContainsFunc(places, comparison.Loses):
		own.loss = lossPossible
	case !slices.ContainsFunc(places, comparison.Undecided):
		own.loss = lossNone
		return
	}
	if !search || d.aspect == aspectProperty && d.owner != from && !d.freeForm && !d.sides[d.owner].required {
		return
	}
	thorough := true
	for _, place := range places {
		example, exact := comparison.Counterexample(place)
		if thorough = thorough && exact; example != nil {
			own.loss, own.example = lossCertain, example
			return
		}
	}
	if thorough {
		own.loss = lossUnconfirmed
	}
}

// places returns where the difference may make the other side refuse values of one side.
func (d *difference) places(from int) (places []valueset.Place) {
	own, other := &d.sides[from], &d.sides[1-from]
	at := func(subject string, keywords ...string) {
		for _, keyword := range keywords {
			places = append(places, valueset.Place{Subject: subject, Keyword: keyword})
		}
	}
	switch d.aspect {
	case aspectTypes:
		if places = valueset.TypePlaces(d.subject, own.types&^other.types); d.freeForm {
			at(d.subject, valueset.Whole)
		}
	case aspectEnum, aspectAction:
		if other.limited && !own.limited {
			at(d.subject, "enum")
		}
		subject := d.subject
		if d.aspect == aspectAction {
			subject = schema.WithoutMember(subject, d.name)
		} else if !other.limited {
			break
		}
		for _, member := range own.only {
			places = append(places, valueset.MemberPlace(subject, member))
		}
	case aspectProperty:
		if other.required {
			at(d.subject, valueset.Missing)
		}
		at(d.subject, valueset.Undeclared)
	case aspectRequired:
		if d.owner != from {
			at(d.subject, valueset.Missing)
		}
	case aspectConstraint:
		at(strings.TrimSuffix(d.subject, ":"+d.name), d.keywords()...)
	}
	return places
}

// keywords returns those that refuse values on behalf of the keyword that differs.
func (d *difference) keywords() []string {
	switch d.name {
	case "default", "contentEncoding", "contentMediaType":
		return nil
	case "if":
		return []string{"then", "else"}
	case "minContains", "maxContains":
		return []string{"contains"}
	case "patternProperties":
		return []string{d.name, "additionalProperties"}
	case "exclusiveMinimum", "exclusiveMaximum":
		if slices.ContainsFunc(slices.Concat(d.sides[left].constraint.Values, d.sides[right].constraint.Values), (*jsontree.Node).IsTrue) {
			return []string{strings.ToLower(strings.TrimPrefix(d.name, "exclusive"))}
		}
	}
	return []string{d.name}
}
