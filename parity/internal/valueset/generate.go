package valueset

import (
	"fmt"
	"iter"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// A generator makes values that one schema accepts, chosen to lie at the edges
// of another. It varies only what leads to its target or lies below it.
type generator struct {
	from, to *document
	target   Place
	// path holds the nodes that are known to lead to the target. Their branches are tried first.
	path []*jsontree.Node
	// pairs also varies two properties at once, as conditions and unions may need.
	pairs bool
}

// The limits of a search.
const (
	maxValueDepth     = 16
	levelsBelowTarget = 3
	// maxLength bounds the strings, arrays and objects of examples.
	maxLength = 20_000
	// fewValues is how many values of each part are combined with those of another.
	fewValues = 6
)

// A site is a part of the value that is being made.
type site struct {
	atom
	subject string
	depth   int
	// theirs are the other schema's nodes for this part, and hints those and our own, conditional ones too.
	theirs, hints []*jsontree.Node
}

// values yields values that all the nodes surely accept, the plainest first.
func (g generator) values(nodes []*jsontree.Node, types schema.Types, theirs []*jsontree.Node, subject string, depth int) iter.Seq[*jsontree.Node] {
	return func(yield func(*jsontree.Node) bool) {
		if depth > maxValueDepth {
			return
		}
		theirs := g.to.inPlace(theirs...)
		hints := slices.Concat(theirs, g.from.inPlace(nodes...))
		// Where the other schema says nothing, or far below the target, one object or array is as good as another.
		oneContainer := every(theirs, schema.AcceptsAll) || schema.Depth(subject) > schema.Depth(g.target.Subject)+levelsBelowTarget
		for _, a := range g.cases(nodes, types) {
			if g.target.Detail != "" && subject == g.target.Subject && !slices.Contains(placesOf(subject, a.kind, a.value), g.target) {
				continue
			}
			for value := range g.candidates(site{a, subject, depth, theirs, hints}) {
				if !g.from.spend() {
					return
				}
				verdict := all(nodes, func(node *jsontree.Node) verdict { return g.from.accepts(node, value) })
				g.from.inexact = g.from.inexact || verdict == maybe
				if verdict != yes || kindOf(value) != a.kind {
					continue
				}
				if !yield(value) {
					return
				}
				if oneContainer && a.kind&(schema.Object|schema.Array) != 0 {
					break
				}
			}
		}
	}
}

// cases returns the atoms of some nodes, and those in which each of their conditions holds or fails.
func (g generator) cases(nodes []*jsontree.Node, types schema.Types) []atom {
	atoms, _ := g.from.atoms(nodes, types)
	if i := slices.IndexFunc(atoms, func(a atom) bool {
		return a.kind&(schema.Object|schema.Array) != 0 && every(a.nodes, func(node *jsontree.Node) bool { return slices.Contains(g.path, node) })
	}); i > 0 && len(nodes) > 0 {
		atoms[0], atoms[i] = atoms[i], atoms[0]
	}
	for _, node := range g.from.inPlace(nodes...) {
		for _, given := range [][]*jsontree.Node{{node.Get("if"), node.Get("then")}, {node.Get("else")}} {
			if given[0] != nil {
				more, _ := g.from.atoms(slices.DeleteFunc(slices.Concat(nodes, given), func(n *jsontree.Node) bool { return n == nil }), types)
				atoms = append(atoms, more...)
			}
		}
	}
	return atoms
}

func (g generator) candidates(s site) iter.Seq[*jsontree.Node] {
	switch {
	case s.value != nil:
		return slices.Values([]*jsontree.Node{s.value})
	case s.kind == schema.Object:
		return g.objects(s)
	case s.kind == schema.Array:
		return g.arrays(s)
	case s.kind == schema.String:
		return s.strings()
	}
	return s.numbers()
}

// varies reports whether the target is a part, or lies above or below it.
func (g generator) varies(subject string) bool {
	return schema.IsWithin(g.target.Subject, subject) || schema.IsWithin(subject, g.target.Subject)
}

func take(values iter.Seq[*jsontree.Node], limit int) (taken []*jsontree.Node) {
	for value := range values {
		if !slices.ContainsFunc(taken, func(other *jsontree.Node) bool { return jsontree.Equal(value, other) }) {
			taken = append(taken, value)
		}
		if len(taken) >= limit {
			break
		}
	}
	return taken
}

// variety takes a few values, of as many kinds as there are.
func variety(of func(schema.Types) iter.Seq[*jsontree.Node]) (taken []*jsontree.Node) {
	for _, kind := range kinds {
		taken = append(taken, take(of(kind), fewValues)...)
	}
	return taken
}

func (g generator) arrays(s site) iter.Seq[*jsontree.Node] {
	tuple := s.tupleLength()
	for _, node := range s.theirs {
		tuple = max(tuple, len(schema.Tuple(node).Elements()))
	}
	itemsOf := func(index int, types schema.Types, also ...*jsontree.Node) iter.Seq[*jsontree.Node] {
		var theirs []*jsontree.Node
		for _, node := range s.theirs {
			theirs = append(theirs, g.to.itemSchema(node, index), node.Get("contains"))
		}
		return g.values(append(s.item(index), also...), types, theirs, itemSubject(s.subject, index, tuple), s.depth+1)
	}
	// filled extends some elements to a length, with distinct ones where it can.
	filled := func(length int, items ...*jsontree.Node) *jsontree.Node {
		var stock []*jsontree.Node
		for index := len(items); index < length; index++ {
			if stock == nil || index <= tuple {
				if stock = take(itemsOf(index, schema.Any), min(length, 4*fewValues)); stock == nil {
					break
				}
			}
			items = append(items, stock[min(index, len(stock)-1)])
		}
		return &jsontree.Node{Kind: jsontree.Array, Items: items}
	}
	return func(yield func(*jsontree.Node) bool) {
		least := int(min(s.size.low, maxLength))
		var wanted []*jsontree.Node
		for _, sub := range s.operands("contains") {
			wanted = append(wanted, take(itemsOf(tuple, schema.Any, sub), 1)...)
		}
		if one := filled(tuple + 1).Items; len(one) > 0 && g.target.Keyword == "uniqueItems" && !yield(filled(least, append(one, one[len(one)-1])...)) {
			return
		}
		for _, length := range s.lengths() {
			if length > least && g.target.Subject != s.subject && !g.pairs && wanted == nil {
				break
			}
			if !yield(filled(length)) || wanted != nil && !yield(filled(length, append(filled(tuple).Items, wanted...)...)) {
				return
			}
		}
		for index := range tuple + 1 {
			before := slices.Clip(filled(index).Items)
			for item := range itemsOf(index, schema.Any) {
				if !yield(filled(least, append(before, item)...)) || wanted != nil && !yield(filled(least, append(append(before, item), wanted...)...)) {
					return
				}
			}
		}
		before, few := slices.Clip(filled(tuple).Items), variety(func(kind schema.Types) iter.Seq[*jsontree.Node] { return itemsOf(tuple, kind) })
		for i, first := range few {
			for _, second := range few[i:] {
				if !yield(filled(least, append(before, first, second)...)) {
					return
				}
			}
		}
	}
}

// An objectMaker makes the objects of one site.
type objectMaker struct {
	generator
	site
	names    []string
	plainest map[string]*jsontree.Node
}

func (m *objectMaker) valuesOf(name string, types schema.Types) iter.Seq[*jsontree.Node] {
	var theirs []*jsontree.Node
	for _, node := range m.theirs {
		theirs = append(theirs, m.to.propertySchemas(node, name)...)
	}
	return m.values(m.property(name), types, theirs, m.subject+"."+name, m.depth+1)
}

// object returns the smallest object with some members. One without a value gets the plainest.
func (m *objectMaker) object(size int, members ...jsontree.Member) *jsontree.Node {
	object := &jsontree.Node{Kind: jsontree.Object}
	var add func(name string)
	add = func(name string) {
		value := (&jsontree.Node{Members: members}).Get(name)
		if _, tried := m.plainest[name]; value == nil && !tried {
			m.plainest[name] = append(take(m.valuesOf(name, schema.Any), 1), nil)[0]
		}
		if value == nil {
			value = m.plainest[name]
		}
		if value == nil || object.Get(name) != nil {
			return
		}
		object.Members = append(object.Members, jsontree.Member{Key: name, Value: value})
		for _, list := range m.dependencies(name) {
			for _, other := range slices.Concat(list.Items, list.Get("required").Elements()) {
				add(other.Text)
			}
		}
	}
	for _, name := range m.required() {
		add(name)
	}
	for _, member := range members {
		add(member.Key)
	}
	for i := 0; len(object.Members) < size && i < size+len(m.names) && m.from.spend(); i++ {
		if i < len(m.names) {
			add(m.names[i])
		} else {
			add(fmt.Sprint("x", i))
		}
	}
	return object
}

func (g generator) objects(s site) iter.Seq[*jsontree.Node] {
	return func(yield func(*jsontree.Node) bool) {
		m := &objectMaker{g, s, s.propertyNames(), map[string]*jsontree.Node{}}
		least := int(min(s.size.low, maxLength))
		if !yield(m.object(least)) {
			return
		}
		if s.subject == g.target.Subject {
			// What an object refuses is mostly a name, so try each before their many values.
			for _, name := range m.names {
				if !yield(m.object(least, jsontree.Member{Key: name})) {
					return
				}
			}
		}
		// The undeclared properties have one subject together.
		variesRest := schema.IsWithin(g.target.Subject, s.subject+":additionalProperties")
		for _, name := range m.names {
			if !g.varies(s.subject+"."+name) && (!variesRest || s.declares(name)) {
				continue
			}
			inner := *m
			if variesRest {
				inner.target = Place{Subject: s.subject}
			}
			for value := range inner.valuesOf(name, schema.Any) {
				if !yield(m.object(least, jsontree.Member{Key: name, Value: value})) {
					return
				}
			}
		}
		for _, size := range append(s.lengths(), len(s.declared()), len(m.names)) {
			if !yield(m.object(size)) {
				return
			}
		}
		if g.pairs {
			m.varyPairs(least, yield)
		}
	}
}

func (m *objectMaker) varyPairs(least int, yield func(*jsontree.Node) bool) {
	var earlier []jsontree.Member
	for _, name := range m.names {
		before := len(earlier)
		for _, value := range variety(func(kind schema.Types) iter.Seq[*jsontree.Node] { return m.valuesOf(name, kind) }) {
			member := jsontree.Member{Key: name, Value: value}
			for _, other := range earlier[:before] {
				if !yield(m.object(least, other, member)) {
					return
				}
			}
			earlier = append(earlier, member)
		}
	}
}

// propertyNames returns the names that either schema speaks of, and some that neither does.
func (s site) propertyNames() []string {
	names := s.declared()
	for _, node := range s.hints {
		for _, keyword := range []string{"properties", "dependentRequired", "dependentSchemas", "dependencies"} {
			for _, member := range node.Get(keyword).Fields() {
				names = append(names, member.Key)
			}
		}
		for _, name := range node.Get("required").Elements() {
			names = append(names, name.Text)
		}
		for _, pattern := range node.Get("patternProperties").Fields() {
			names = append(names, patternSamples(pattern.Key, []int{0})...)
		}
		if limits := node.Get("propertyNames"); limits != nil {
			keys := site{atom: atom{document: s.document, kind: schema.String, size: interval{0, maxLength}}, hints: s.inPlace(limits)}
			for _, name := range take(keys.strings(), 4*fewValues) {
				names = append(names, name.Text)
			}
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(names, "other", "X-1"), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
