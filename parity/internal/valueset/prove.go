package valueset

import (
	"fmt"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// A mode says what the prover does with a claim that it cannot prove.
type mode uint8

const (
	// record notes a loss and goes on, so that one pass finds them all.
	record mode = iota
	// knownOnly fails unless a known place explains the loss.
	knownOnly
	// strict fails.
	strict
)

// A prover shows that a schema of the document `to` accepts the atoms of the
// document `from`. It is sound and incomplete: true is a proof, false is not a refutation.
type prover struct {
	from, to *document
	known    map[Place]bool
	mode     mode

	// trail holds what the proof so far rests on. A failed attempt takes its steps back.
	trail []step
	// metUnknown is true once the claim at hand has met a part that could not be evaluated.
	metUnknown bool
	// active holds the claims under way, which recursion may assume, and proved those that rest on nothing.
	active, proved map[string]bool
	depth          int
	// path holds the nodes of the atoms that lead to the claim at hand.
	path []*jsontree.Node
}

// A step is a loss, or a subject below which the prover did not look.
type step struct {
	Loss
	undecided bool
	path      []*jsontree.Node
}

func newProver(from, to *document, known map[Place]bool) *prover {
	return &prover{from: from, to: to, known: known, active: map[string]bool{}, proved: map[string]bool{}}
}

// reversed returns a strict prover for the other direction, as negation needs.
func (p *prover) reversed() *prover {
	r := newProver(p.to, p.from, nil)
	r.mode, r.depth = strict, p.depth
	return r
}

func (p *prover) skip(subject string) {
	p.trail = append(p.trail, step{undecided: true, Loss: Loss{Place: Place{Subject: subject}}})
}

func (p *prover) unknown() bool {
	p.metUnknown = true
	return false
}

// attempt tries a claim in a mode at least as strict as the current one.
func (p *prover) attempt(m mode, claim func() bool) bool {
	outer, steps := p.mode, len(p.trail)
	p.mode = max(m, outer)
	holds := claim()
	if p.mode = outer; !holds {
		p.trail = p.trail[:steps]
	}
	return holds
}

// explain tries a claim, and puts its failure down to a known place if the mode allows.
func (p *prover) explain(place Place, claim func() bool) bool {
	if p.mode == strict || !p.known[place] {
		return claim()
	}
	return p.attempt(knownOnly, claim) || p.blame(place)
}

// blame puts a loss down to a known place, and so lets the proof go on.
func (p *prover) blame(place Place) bool {
	p.trail = append(p.trail, step{Loss: Loss{Place: place}, path: p.path})
	return true
}

// check is explain, and records a failure at a place that is not known. Unknown
// parts are reported by their surface, and cause no loss.
func (p *prover) check(place Place, a atom, b *jsontree.Node, claim func() bool) bool {
	if p.mode != record {
		return p.explain(place, claim) || a.isPartlyUnknown() && p.unknown()
	}
	p.metUnknown = false
	if !p.explain(place, claim) && !p.metUnknown && !a.isPartlyUnknown() {
		p.trail = append(p.trail, step{Loss: p.loss(place, a.nodes, b), path: p.path})
	}
	return true
}

func (p *prover) loss(place Place, from []*jsontree.Node, to *jsontree.Node) Loss {
	loss := Loss{Place: place, From: p.from.root.At, To: to.At, Conditional: isConditional(to) || slices.ContainsFunc(from, isConditional)}
	if keyword, ok := to.Member(place.Keyword); ok {
		loss.To = keyword.At
	}
	loss.Digest = hash(Digest(p.from.root, from...), Digest(p.to.root, to))
	if len(from) > 0 {
		loss.From = from[0].At
	}
	return loss
}

// isConditional looks at a schema's own keywords and branches, and not into its properties.
func isConditional(node *jsontree.Node) bool {
	return slices.ContainsFunc(node.Members, func(keyword jsontree.Member) bool {
		return asserts(keyword.Key) && (keyword.Value.Conditional || slices.ContainsFunc(keyword.Value.Items, func(item *jsontree.Node) bool {
			return item.Conditional || isConditional(item)
		}))
	})
}

func (p *prover) alike(a, b *jsontree.Node) bool {
	return (&bisimulation{a: p.from, b: p.to}).schemas(a, b)
}

// shares reports whether one of an atom's nodes has some keywords just as b has them.
func (p *prover) shares(a atom, b *jsontree.Node, keywords ...string) bool {
	return slices.ContainsFunc(a.nodes, func(node *jsontree.Node) bool {
		s := &bisimulation{a: p.from, b: p.to}
		return every(keywords, func(keyword string) bool { return s.keyword(node, b, keyword) })
	})
}

// subset claims that b accepts each value of some types that all the nodes accept.
func (p *prover) subset(nodes []*jsontree.Node, types schema.Types, b *jsontree.Node, subject string) bool {
	if schema.AcceptsAll(b) || slices.ContainsFunc(nodes, func(node *jsontree.Node) bool { return p.alike(node, b) }) {
		return true
	}
	atoms, known := p.from.atoms(nodes, types)
	if !known || schema.Within(p.to.root, b).Unknown {
		p.skip(subject)
		return p.mode == record || p.unknown()
	}
	var id string
	if slices.ContainsFunc(atoms, func(a atom) bool { return a.kind&(schema.Object|schema.Array) != 0 }) {
		id = fmt.Sprintf("%s %p %d", schema.Within(p.from.root, nodes...).Identity(), b, types)
		// A claim that is under way with losses allowed is no ground for a stricter one.
		assumption := fmt.Sprint(id, p.mode == strict)
		switch {
		case p.proved[id]:
			return true
		case p.active[assumption]:
			p.skip(subject)
			return true
		}
		p.active[assumption] = true
		defer delete(p.active, assumption)
	}
	steps := len(p.trail)
	holds := every(atoms, func(a atom) bool { return p.covers(a, b, subject) })
	if holds && id != "" && len(p.trail) == steps {
		p.proved[id] = true
	}
	return holds
}

// covers is accepts, and puts a type or member that is known to be lost down to that, whichever keyword refuses it.
func (p *prover) covers(a atom, b *jsontree.Node, subject string) bool {
	if a.kind&(schema.Object|schema.Array) != 0 {
		outer := p.path
		p.path = slices.Concat(outer, a.nodes)
		defer func() { p.path = outer }()
	}
	verdict := maybe
	if a.value != nil {
		if verdict = p.to.accepts(b, a.value); verdict == yes {
			return true
		}
	}
	for _, place := range placesOf(subject, a.kind, a.value) {
		if p.mode != strict && p.known[place] {
			return verdict == maybe && p.attempt(strict, func() bool { return p.accepts(a, b, subject) }) || p.blame(place)
		}
	}
	return p.accepts(a, b, subject)
}

// accepts claims that b accepts all of an atom.
func (p *prover) accepts(a atom, b *jsontree.Node, subject string) bool {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > 4*jsontree.MaxDepth || !p.to.spend():
		return false
	case b == nil || b.Unknown != nil:
		return p.unknown()
	case isFalse(b):
		return p.check(keywordPlace(subject, "false"), a, b, func() bool { return false })
	case a.kind == schema.Null && b.Get("nullable").IsTrue():
		return true
	case b.Get("type") != nil && schema.NamedTypes(b.Get("type"))&a.kind == 0:
		// The other keywords would only repeat it.
		return p.check(keywordPlace(subject, "type"), a, b, func() bool { return b.Get("type").FirstUnknown() != nil && p.unknown() })
	}
	return every(b.Members, func(keyword jsontree.Member) bool {
		if !asserts(keyword.Key) || keyword.Key == "type" || schema.AppliesTo(keyword.Key)&a.kind == 0 {
			return true
		}
		return p.check(keywordPlace(subject, keyword.Key), a, b, func() bool {
			if a.value != nil && (validator{document: p.to}).keyword(b, keyword, a.value, "", 0) == yes {
				return true
			}
			return p.keyword(a, b, keyword, subject) && !hasUnknown(keyword) || hasUnknown(keyword) && p.unknown()
		})
	})
}

// keyword claims that one keyword of b accepts all of an atom.
func (p *prover) keyword(a atom, b *jsontree.Node, keyword jsontree.Member, subject string) bool {
	operand := keyword.Value
	switch keyword.Key {
	case "nullable", "if", "minContains", "maxContains":
		return true
	case "$ref":
		return p.accepts(a, p.to.target(b), subject)
	case "allOf":
		return every(operand.Items, func(sub *jsontree.Node) bool { return p.accepts(a, sub, subject) })
	case "anyOf", "oneOf":
		return p.shares(a, b, keyword.Key) || p.union(a, keyword, subject)
	case "not":
		return p.shares(a, b, "not") || p.refuses(a, operand)
	case "then", "else":
		return p.attempt(strict, func() bool { return p.conditional(a, b, keyword) })
	case "multipleOf":
		factor, _ := operand.Float()
		divides := func(number float64) bool { return isMultiple(number, factor) != no }
		return a.kind == schema.Integer && divides(1) || slices.ContainsFunc(a.operands("multipleOf"), func(own *jsontree.Node) bool {
			number, ok := own.Float()
			return ok && divides(number)
		})
	case "enum", "const", "pattern", "format", "$dynamicRef", "$recursiveRef":
		return p.shares(a, b, keyword.Key) || keyword.Key == "pattern" && matchesAll(operand.Str())
	}
	switch {
	case boundedKind(keyword.Key) != 0:
		return allowedBy(b, keyword).contains(a.size)
	case a.value != nil:
		return false
	case a.kind == schema.Array:
		return p.array(a, b, keyword, subject)
	}
	return p.object(a, b, keyword, subject)
}

// matchesAll knows the patterns that match the empty text at the start of any other.
func matchesAll(pattern string) bool {
	return slices.Contains([]string{"", "^", ".*", "^.*", `[\s\S]*`, `^[\s\S]*$`}, pattern)
}

// union claims that some branch accepts the atom, and for oneOf that no other accepts any of it.
func (p *prover) union(a atom, keyword jsontree.Member, subject string) bool {
	var ofKind []*jsontree.Node
	for _, branch := range keyword.Value.Items {
		if types, known := schema.Within(p.to.root, branch).Types(); !known || types&a.kind != 0 {
			ofKind = append(ofKind, branch)
		}
	}
	if len(ofKind) == 1 {
		return p.accepts(a, ofKind[0], subject)
	}
	overlapping := slices.DeleteFunc(slices.Clone(ofKind), func(branch *jsontree.Node) bool { return a.hasOtherTag(p.to, branch) })
	if len(overlapping) > 1 {
		overlapping = slices.DeleteFunc(overlapping, func(branch *jsontree.Node) bool {
			return !slices.ContainsFunc(a.nodes, func(node *jsontree.Node) bool { return p.alike(node, branch) }) && p.refuses(a, branch)
		})
	}
	alone := keyword.Key == "anyOf" || len(overlapping) <= 1
	fits := func(m mode, branches []*jsontree.Node) bool {
		return alone && slices.ContainsFunc(branches, func(branch *jsontree.Node) bool {
			return p.attempt(m, func() bool { return p.accepts(a, branch, subject) })
		})
	}
	switch {
	case fits(strict, overlapping), len(overlapping) == 0 && fits(strict, ofKind):
		return true
	case p.mode == strict:
		return false
	case p.isLostVariant(a, subject):
		return true
	case fits(knownOnly, overlapping), len(overlapping) == 0 && fits(knownOnly, ofKind):
		// Another branch may have been the match, with other places to blame.
		if len(overlapping) != 1 {
			p.skip(subject)
		}
		return true
	case len(overlapping) == 1 && a.kind&(schema.Object|schema.Array) != 0:
		return p.accepts(a, overlapping[0], subject)
	}
	p.skip(subject)
	return p.known[keywordPlace(subject, Union)] && p.blame(keywordPlace(subject, Union))
}

// isLostVariant puts the loss of a variant down to that of its tag, if that is known.
func (p *prover) isLostVariant(a atom, subject string) bool {
	return a.kind == schema.Object && slices.ContainsFunc(a.required(), func(name string) bool {
		tags, _ := p.from.atoms(a.property(name), schema.Any)
		return len(tags) > 0 && p.attempt(knownOnly, func() bool {
			return every(tags, func(tag atom) bool {
				return tag.value != nil && p.explain(MemberPlace(subject+"."+name, tag.value), func() bool { return false })
			})
		})
	})
}

// refuses claims that b accepts nothing of an atom.
func (p *prover) refuses(a atom, b *jsontree.Node) bool {
	if a.excludes(p.to, []*jsontree.Node{b}, 0) {
		return true
	}
	// The atom lies outside what it negates, and outside the branches of its oneOf that it did not take.
	outside := a.operands("not")
	for _, union := range a.operands("oneOf") {
		isTaken := func(branch *jsontree.Node) bool { return slices.Contains(a.nodes, branch) }
		if slices.ContainsFunc(union.Items, isTaken) {
			outside = append(outside, slices.DeleteFunc(slices.Clone(union.Items), isTaken)...)
		}
	}
	reversed := p.reversed()
	refused := slices.ContainsFunc(outside, func(node *jsontree.Node) bool { return reversed.subset([]*jsontree.Node{b}, a.kind, node, "") })
	return refused || (reversed.metUnknown || b.FirstUnknown() != nil && schema.Within(p.to.root, b).Unknown) && p.unknown()
}

// conditional claims that the `then` or `else` of b accepts what of an atom it applies to.
func (p *prover) conditional(a atom, b *jsontree.Node, keyword jsontree.Member) bool {
	test := b.Get("if")
	if test == nil || p.shares(a, b, "if", keyword.Key) {
		return true
	}
	var given []*jsontree.Node
	for _, node := range a.nodes {
		own := node.Get("if")
		if own != nil && p.subset([]*jsontree.Node{own}, a.kind, test, "") && p.reversed().subset([]*jsontree.Node{test}, a.kind, own, "") {
			if given = append(given, node.Get(keyword.Key)); keyword.Key == "then" {
				given = append(given, own)
			}
		}
	}
	return p.acceptsGiven(a, given, keyword.Value) ||
		keyword.Key == "then" && p.refuses(a, test) || keyword.Key == "else" && p.accepts(a, test, "")
}

// acceptsGiven claims that b accepts the part of an atom that further schemas of its document accept.
func (p *prover) acceptsGiven(a atom, given []*jsontree.Node, b *jsontree.Node) bool {
	given = slices.DeleteFunc(given, func(node *jsontree.Node) bool { return node == nil })
	return p.accepts(a, b, "") || len(given) > 0 && p.subset(slices.Concat(a.nodes, given), a.kind, b, "")
}
