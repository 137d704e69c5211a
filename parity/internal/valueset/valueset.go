// Package valueset compares two JSON Schemas by the values that they accept.
//
// That is undecidable in practice, so it works from both ends. A prover shows
// that one schema accepts all that the other does, and names each place where
// it cannot. A generator then looks for a value that is lost there, and a
// validator confirms it. A place with neither a proof nor a value is in doubt.
package valueset

import (
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// A Place is a reason why a schema refuses values: a keyword at a subject.
type Place struct {
	Subject, Keyword string
	// Detail narrows "type" to one type, and "enum" to one member.
	Detail string
}

// The keywords of places that stand for more than themselves.
const (
	// Whole is everything at and below the subject.
	Whole = ""
	// Undeclared is a property that only one of the schemas declares.
	Undeclared = "(undeclared)"
	// Missing is a required property that a value lacks.
	Missing = "(missing)"
	// Union is both anyOf and oneOf.
	Union = "anyOf"
)

// TypePlaces returns the places at which some types are refused.
func TypePlaces(subject string, types schema.Types) []Place {
	var places []Place
	for _, kind := range kinds {
		if types&kind != 0 {
			places = append(places, typePlace(subject, kind))
		}
	}
	return places
}

func typePlace(subject string, kind schema.Types) Place {
	return Place{subject, "type", string(rune('a' + slices.Index(kinds[:], kind)))}
}

// MemberPlace returns the place at which one value is refused.
func MemberPlace(subject string, member *jsontree.Node) Place {
	return Place{subject, "enum", schema.ValueKey(member)}
}

func keywordPlace(subject, keyword string) Place {
	switch keyword {
	case "oneOf":
		keyword = Union
	case "const":
		keyword = "enum"
	case "prefixItems", "additionalItems":
		keyword = "items"
	}
	return Place{Subject: subject, Keyword: keyword}
}

// A Loss is a place where the second schema may refuse a value that the first accepts.
type Loss struct {
	Place
	// From and To are where the two schemas have it.
	From, To source.Span
	// Digest changes when the meaning of either schema at the place does.
	Digest string
	// Conditional is true when a part of either schema there depends on a condition.
	Conditional bool
}

// A Comparison tells what values of one schema another may refuse.
type Comparison struct {
	// Unexplained are the losses at places that the caller did not know.
	Unexplained []Loss

	from, to *document
	subject  string
	types    schema.Types
	known    map[Place]bool
	lost     map[Place]bool
	// paths holds, for each lost place, the nodes through which the prover came to it.
	paths map[Place][]*jsontree.Node
	// undecided are the subjects below which the prover did not tell known places apart.
	undecided []string
}

// Compare compares the values of some types under two whole schemas. A loss is
// put down to one of the known places where that explains it.
func Compare(from, to *jsontree.Node, subject string, types schema.Types, known []Place) *Comparison {
	c := &Comparison{subject: subject, types: types, known: make(map[Place]bool, len(known)), lost: map[Place]bool{}, paths: map[Place][]*jsontree.Node{}}
	budget := proofSteps
	c.from, c.to = newDocument(from, &budget), newDocument(to, &budget)
	for _, place := range known {
		if c.known[place] = true; place.Keyword == Whole {
			c.undecided = append(c.undecided, place.Subject)
		}
	}
	p := newProver(c.from, c.to, c.known)
	p.subset([]*jsontree.Node{from}, types, to, subject)
	if budget < 0 {
		// Nothing of an unfinished proof counts, and what it has not reached must not pass.
		p.trail = nil
		p.skip(subject)
		p.trail = append(p.trail, step{Loss: p.loss(Place{Subject: subject, Keyword: "(limit)"}, []*jsontree.Node{from}, to)})
	}
	for _, s := range p.trail {
		if len(s.path) > 1 && c.paths[s.Place] == nil {
			c.paths[s.Place] = s.path
		}
		switch {
		case s.undecided:
			c.undecided = append(c.undecided, s.Subject)
		case c.known[s.Place]:
			c.lost[s.Place] = true
		case !c.lost[s.Place]:
			c.lost[s.Place] = true
			c.Unexplained = append(c.Unexplained, s.Loss)
		}
	}
	budget = 20 * stepsPerSearch
	return c
}

// Unions and references make both a proof and a search exponential.
const (
	proofSteps     = 200_000
	stepsPerSearch = 50_000
)

// Loses reports whether the prover put a loss down to a place.
func (c *Comparison) Loses(place Place) bool { return c.lost[place] }

// Undecided reports whether the prover cannot tell if values are lost at a known place.
func (c *Comparison) Undecided(place Place) bool {
	return slices.ContainsFunc(c.undecided, func(subject string) bool { return schema.IsWithin(place.Subject, subject) })
}

// Counterexample returns a whole value that the first schema accepts and the second
// refuses at a place, or nil when it finds none. The search is exact when it
// made values, could validate them all, and met no limit.
func (c *Comparison) Counterexample(place Place) (example *jsontree.Node, exact bool) {
	// One hopeless search must leave steps for the others.
	budget := c.from.budget
	reserve := max(*budget-stepsPerSearch, 0)
	*budget -= reserve
	defer func() { *budget = max(*budget, 0) + reserve }()

	// A value is lost at the place if it passes once that is excused, or still fails once all the others are.
	here := validator{c.to, func(other Place) bool { return other == place }}
	elsewhere := validator{c.to, func(other Place) bool {
		isWider := other.Keyword == Union && schema.IsWithin(place.Subject, other.Subject)
		return other != place && !isWider && (c.lost[other] || other.Keyword == Undeclared && c.known[other])
	}}
	search := func(pairs bool) (example *jsontree.Node, tried int) {
		g := generator{from: c.from, to: c.to, target: place, path: c.paths[place], pairs: pairs}
		for value := range g.values([]*jsontree.Node{c.from.root}, c.types, []*jsontree.Node{c.to.root}, c.subject, 0) {
			verdict := c.to.accepts(c.to.root, value)
			if verdict == no && (here.at(c.to.root, value, c.subject) == yes || elsewhere.at(c.to.root, value, c.subject) == no) {
				return value, tried
			}
			c.from.inexact = c.from.inexact || verdict == maybe
			tried++
		}
		return nil, tried
	}
	c.from.inexact = false
	example, tried := search(false)
	exact = tried > 0 && !c.from.inexact && *budget >= 0
	if example == nil {
		// Pairs are so many that they would starve the later branches of a union.
		example, _ = search(true)
	}
	return example, exact
}

// Digest identifies what a whole schema accepts at some of its nodes, for a baseline.
func Digest(root *jsontree.Node, nodes ...*jsontree.Node) string {
	d, known := &document{root: root}, map[*jsontree.Node]string{}
	digests := make([]string, len(nodes))
	for i, node := range nodes {
		digests[i] = d.digest(node, known)
	}
	slices.Sort(digests)
	return hash(slices.Compact(digests)...)
}
