package valueset

import (
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// array claims that a keyword about elements accepts all arrays of an atom.
func (p *prover) array(a atom, b *jsontree.Node, keyword jsontree.Member, subject string) bool {
	switch keyword.Key {
	case "uniqueItems":
		return !keyword.Value.IsTrue() || a.size.high <= 1 || p.shares(a, b, "uniqueItems")
	case "contains":
		return p.shares(a, b, "contains", "minContains", "maxContains") || p.attempt(strict, func() bool { return p.contains(a, b) })
	case "unevaluatedItems":
		if p.sharesEvaluation(a, b) {
			return true
		}
	}
	own := len(schema.Tuple(b).Elements())
	length := max(a.tupleLength(), own)
	for index := 0; index <= length && float64(index) < a.size.high; index++ {
		sub := p.to.itemSchema(b, index)
		if sub == nil && keyword.Key == "unevaluatedItems" {
			sub = keyword.Value
		}
		isOwn := sub == keyword.Value || index < own && keyword.Value == schema.Tuple(b)
		if isOwn && !p.subset(a.item(index), schema.Any, sub, itemSubject(subject, index, length)) {
			return false
		}
	}
	return true
}

func (p *prover) contains(a atom, b *jsontree.Node) bool {
	wanted, sub := containsCounts(b), b.Get("contains")
	if wanted.contains(interval{0, a.size.high}) {
		return true
	}
	allMatch := a.tupleLength() == 0 && p.subset(a.item(0), schema.Any, sub, "")
	return allMatch && wanted.contains(a.size) || slices.ContainsFunc(a.nodes, func(node *jsontree.Node) bool {
		counts := containsCounts(node)
		if !p.alike(node.Get("contains"), sub) {
			counts.high = a.size.high
		}
		return node.Get("contains") != nil && wanted.contains(counts) && p.subset([]*jsontree.Node{node.Get("contains")}, schema.Any, sub, "")
	})
}

// sharesEvaluation reports whether the atom has all of b, on whose other keywords an unevaluated one depends.
func (p *prover) sharesEvaluation(a atom, b *jsontree.Node) bool {
	return p.shares(a, b, "unevaluatedItems", "unevaluatedProperties", "properties", "patternProperties", "additionalProperties", "dependentSchemas",
		"items", "prefixItems", "additionalItems", "contains", "$ref", "allOf", "anyOf", "oneOf", "if", "then", "else")
}

// object claims that a keyword about properties accepts all objects of an atom.
func (p *prover) object(a atom, b *jsontree.Node, keyword jsontree.Member, subject string) bool {
	operand := keyword.Value
	switch keyword.Key {
	case "required":
		required := a.required()
		return every(operand.Items, func(name *jsontree.Node) bool {
			return slices.Contains(required, name.Text) ||
				p.check(keywordPlace(subject+"."+name.Text, Missing), a, b, func() bool { return false })
		})
	case "properties":
		return every(operand.Members, func(property jsontree.Member) bool {
			return p.property(a, property.Key, property.Value, subject, !a.declares(property.Key))
		})
	case "additionalProperties", "unevaluatedProperties":
		return p.otherProperties(a, b, keyword, subject)
	}
	return p.attempt(strict, func() bool {
		switch keyword.Key {
		case "patternProperties":
			return every(operand.Members, func(pattern jsontree.Member) bool { return p.patternProperty(a, pattern) })
		case "propertyNames":
			return p.subset(a.operands("propertyNames"), schema.String, operand, "") ||
				a.size.high <= float64(len(a.declared())) && len(a.undeclared(nil)) == 0 && every(a.declared(), func(name string) bool {
					return p.to.accepts(operand, jsontree.NewString(name, operand.At)) == yes
				})
		}
		return every(operand.Members, func(dependency jsontree.Member) bool { return p.dependency(a, dependency) })
	})
}

// property claims that a schema accepts the atom's property with a name. It is one-sided when only one schema declares it.
func (p *prover) property(a atom, name string, b *jsontree.Node, subject string, oneSided bool) bool {
	path := subject + "." + name
	switch place := keywordPlace(path, Undeclared); {
	case oneSided && slices.ContainsFunc(a.operands("properties"), isOpen):
		return p.mode == record || p.unknown()
	case oneSided && p.mode != strict && p.known[place]:
		return p.blame(place)
	}
	return a.size.high == 0 || a.refusesName(name) || p.subset(a.property(name), schema.Any, b, path)
}

func (p *prover) otherProperties(a atom, b *jsontree.Node, keyword jsontree.Member, subject string) bool {
	namers := []*jsontree.Node{b}
	switch {
	case schema.AcceptsAll(keyword.Value) || a.size.high == 0:
		return true
	case isOpen(b.Get("properties")):
		return p.unknown()
	case keyword.Key == "unevaluatedProperties":
		if b.Get("additionalProperties") != nil || p.sharesEvaluation(a, b) {
			return true
		}
		if whole := schema.Within(p.to.root, b).Branches(); len(whole) == 1 {
			namers = whole[0].Nodes()
		}
	}
	return every(a.declared(), func(name string) bool {
		return some(namers, func(node *jsontree.Node) verdict { return p.to.names(node, name) }) == yes || p.property(a, name, keyword.Value, subject, true)
	}) && every(a.undeclared(b.Get("patternProperties")), func(schemas []*jsontree.Node) bool {
		if isFalse(keyword.Value) {
			return false
		}
		return p.subset(schemas, schema.Any, keyword.Value, subject+":"+keyword.Key)
	})
}

// undeclared returns schemas of which one applies to each property that the
// atom does not declare, and whose name matches none of some patterns.
func (a atom) undeclared(except *jsontree.Node) [][]*jsontree.Node {
	best := [][]*jsontree.Node{nil}
	for _, node := range a.nodes {
		rest := a.rest(node, "additionalProperties", "unevaluatedProperties")
		if whole := schema.Within(a.root, node); rest == nil && isFalse(node.Get("unevaluatedProperties")) &&
			onlyDeclares(a.inPlace(node)) && len(whole.Branches()) == 1 {
			rest = node.Get("unevaluatedProperties")
		}
		if rest == nil {
			continue
		}
		var cases [][]*jsontree.Node
		for _, pattern := range node.Get("patternProperties").Fields() {
			if except.Get(pattern.Key) == nil {
				cases = append(cases, []*jsontree.Node{pattern.Value})
			}
		}
		if !isFalse(rest) {
			cases = append(cases, []*jsontree.Node{rest})
		}
		if len(cases) == 0 {
			return nil
		}
		best = cases
	}
	return best
}

// onlyDeclares reports whether schemas evaluate properties only by name, and on no condition.
func onlyDeclares(nodes []*jsontree.Node) bool {
	return every(nodes, func(node *jsontree.Node) bool {
		return every([]string{"additionalProperties", "patternProperties", "if", "dependentSchemas"},
			func(keyword string) bool { return node.Get(keyword) == nil }) &&
			(node == nodes[0] || node.Get("unevaluatedProperties") == nil)
	})
}

func (p *prover) patternProperty(a atom, pattern jsontree.Member) bool {
	for _, patterns := range a.operands("patternProperties") {
		if own := patterns.Get(pattern.Key); own != nil && p.subset([]*jsontree.Node{own}, schema.Any, pattern.Value, "") {
			return true
		}
	}
	return every(a.declared(), func(name string) bool {
		return matches(pattern.Key, name) == no || p.property(a, name, pattern.Value, "", false)
	}) &&
		every(a.undeclared(nil), func(schemas []*jsontree.Node) bool { return p.subset(schemas, schema.Any, pattern.Value, "") })
}

func (p *prover) dependency(a atom, dependency jsontree.Member) bool {
	present, given := append(a.required(), dependency.Key), a.dependencies(dependency.Key)
	for _, own := range given {
		for _, name := range own.Items {
			present = append(present, name.Text)
		}
	}
	switch {
	case a.forbids(dependency.Key):
		return true
	case dependency.Value.Is(jsontree.Array):
		return every(dependency.Value.Items, func(name *jsontree.Node) bool { return slices.Contains(present, name.Text) })
	}
	return p.acceptsGiven(a, slices.DeleteFunc(given, func(own *jsontree.Node) bool { return own.Is(jsontree.Array) }), dependency.Value)
}

// dependencies returns the lists of names, and the schemas, that the property with a name brings in.
func (a atom) dependencies(name string) (found []*jsontree.Node) {
	for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for _, operand := range a.operands(keyword) {
			if own := operand.Get(name); own != nil {
				found = append(found, own)
			}
		}
	}
	return found
}
