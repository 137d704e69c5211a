package valueset

import (
	"cmp"
	"math"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

const fraction = schema.Number &^ schema.Integer

// kinds are the types that do not overlap.
var kinds = [...]schema.Types{schema.String, schema.Integer, fraction, schema.Boolean, schema.Object, schema.Array, schema.Null}

func kindOf(value *jsontree.Node) schema.Types {
	if kind := schema.TypeOf(value); kind != schema.Number {
		return kind
	}
	return fraction
}

// An atom is one case of a schema: the values of one kind that some nodes all
// accept. References and unions in those nodes have been expanded.
type atom struct {
	*document
	nodes []*jsontree.Node
	kind  schema.Types
	// value is set when the atom is that one value.
	value *jsontree.Node
	size  interval
}

// atoms splits a conjunction of schemas into cases, which hold all its values
// of some types and perhaps more. It returns false when the schema is unknown.
func (d *document) atoms(nodes []*jsontree.Node, types schema.Types) ([]atom, bool) {
	whole := schema.Within(d.root, nodes...)
	if _, known := whole.Types(); !known || !d.spend() {
		return nil, false
	}
	var atoms []atom
	for _, branch := range whole.Branches() {
		accepted, _ := branch.Types()
		members, complete := listedValues(branch.Nodes())
		for _, kind := range kinds {
			if accepted&types&kind != 0 && d.spend() {
				atoms = atom{document: d, nodes: branch.Nodes(), kind: kind}.appendCases(atoms, members, complete)
			}
		}
	}
	return atoms, true
}

// listedValues returns the members of the first enum among some nodes, and whether there are no others.
func listedValues(nodes []*jsontree.Node) (members []*jsontree.Node, complete bool) {
	for _, node := range nodes {
		if constant := node.Get("const"); constant != nil && constant.FirstUnknown() == nil {
			return []*jsontree.Node{constant}, true
		}
		if enum := node.Get("enum"); enum.Is(jsontree.Array) {
			return enum.Items, enum.FirstUnknown() == nil
		}
	}
	return nil, false
}

// appendCases adds an atom, or each of its values where they are few.
func (a atom) appendCases(atoms []atom, members []*jsontree.Node, complete bool) []atom {
	if !complete {
		a.size = a.sizes()
		values, finite := a.enumerate()
		if members = append(values, members...); !finite {
			atoms = append(atoms, a)
		}
	}
	for i, value := range members {
		if kindOf(value) == a.kind && value.FirstUnknown() == nil && a.admits(value) != no {
			a.value, a.size = value, sizeOf(value)
			atoms = slices.Grow(atoms, len(members)-i)
			atoms = append(atoms, a)
		}
	}
	return atoms
}

func (a atom) admits(value *jsontree.Node) verdict {
	return all(a.nodes, func(node *jsontree.Node) verdict { return a.accepts(node, value) })
}

// enumerate lists the values of an atom without an enum, if they are few.
func (a atom) enumerate() (values []*jsontree.Node, finite bool) {
	const maxIntegers = 32
	var at source.Span
	switch step := a.step(); {
	case a.kind == schema.Null:
		return []*jsontree.Node{{Kind: jsontree.Null, Text: "null"}}, true
	case a.kind == schema.Boolean:
		return []*jsontree.Node{jsontree.NewBool(true, at), jsontree.NewBool(false, at)}, true
	case a.size.isEmpty(), a.kind == fraction && step > 0:
		return nil, true
	case a.kind == schema.Integer && a.size.high-a.size.low < maxIntegers:
		for i := range int(a.size.high-a.size.low) + 1 {
			values = append(values, jsontree.NewNumber(a.size.low+float64(i), at))
		}
		return values, true
	case a.kind == fraction && a.size.low == a.size.high:
		return []*jsontree.Node{jsontree.NewNumber(a.size.low, at)}, true
	case a.kind == schema.String && a.size.high == 0:
		return []*jsontree.Node{jsontree.NewString("", at)}, true
	case a.kind == schema.Object:
		return nil, slices.ContainsFunc(a.required(), a.forbids)
	}
	return nil, false
}

// operands returns the values that the atom's nodes give a keyword.
func (a atom) operands(keyword string) []*jsontree.Node {
	var operands []*jsontree.Node
	for _, node := range a.nodes {
		if operand := node.Get(keyword); operand != nil {
			operands = append(operands, operand)
		}
	}
	return operands
}

// step returns a whole number of which all values are multiples, or 0.
func (a atom) step() float64 {
	for _, operand := range a.operands("multipleOf") {
		if factor, _ := operand.Float(); factor > 0 && factor == math.Trunc(factor) {
			return factor
		}
	}
	return 0
}

// sizes bounds the atom's numbers, or the lengths of its other values.
func (a atom) sizes() interval {
	size := unbounded()
	for _, node := range a.nodes {
		for _, keyword := range node.Members {
			if boundedKind(keyword.Key)&a.kind != 0 {
				size = size.intersect(allowedBy(node, keyword))
			} else if keyword.Key == "pattern" && a.kind == schema.String {
				size = size.intersect(patternLengths(keyword.Value.Str()))
			}
		}
	}
	implied := interval{0, math.Inf(1)}
	switch a.kind {
	case schema.Integer:
		step := max(a.step(), 1)
		return interval{math.Ceil(math.Ceil(size.low)/step) * step, math.Floor(math.Floor(size.high)/step) * step}
	case fraction:
		return size
	case schema.Array:
		for index := a.tupleLength(); index >= 0; index-- {
			if slices.ContainsFunc(a.item(index), isFalse) {
				implied.high = float64(index)
			}
		}
	case schema.Object:
		implied.low = float64(len(a.required()))
		for _, node := range a.nodes {
			if declared := node.Get("properties"); isFalse(node.Get("additionalProperties")) && node.Get("patternProperties") == nil && !isOpen(declared) {
				implied.high = min(implied.high, float64(len(declared.Fields())))
			}
		}
	}
	return size.intersect(implied)
}

func (a atom) tupleLength() (length int) {
	for _, node := range a.nodes {
		length = max(length, len(schema.Tuple(node).Elements()))
	}
	return length
}

// item returns the schemas of the element at an index.
func (a atom) item(index int) (schemas []*jsontree.Node) {
	for _, node := range a.nodes {
		if sub := a.itemSchema(node, index); sub != nil {
			schemas = append(schemas, sub)
		}
	}
	return schemas
}

// property returns the schemas that surely apply to the property with a name.
func (a atom) property(name string) (schemas []*jsontree.Node) {
	for _, node := range a.nodes {
		schemas = append(schemas, a.propertySchemas(node, name)...)
	}
	return schemas
}

// forbids reports whether no value has the property with a name.
func (a atom) forbids(name string) bool {
	return slices.ContainsFunc(a.property(name), isFalse) || a.refusesName(name)
}

func (a atom) refusesName(name string) bool {
	return slices.ContainsFunc(a.operands("propertyNames"), func(names *jsontree.Node) bool {
		return a.accepts(names, jsontree.NewString(name, source.Span{})) == no
	})
}

func (a atom) declares(name string) bool {
	return slices.ContainsFunc(a.nodes, func(node *jsontree.Node) bool { return a.member(node.Get("properties"), name) != nil })
}

func (a atom) declared() (names []string) {
	for _, properties := range a.operands("properties") {
		for _, property := range properties.Members {
			names = append(names, property.Key)
		}
	}
	return names
}

// required returns the distinct names that all values have.
func (a atom) required() (names []string) {
	for _, list := range a.operands("required") {
		for _, name := range list.Items {
			if name.Is(jsontree.String) && !slices.Contains(names, name.Text) {
				names = append(names, name.Text)
			}
		}
	}
	return names
}

// isPartlyUnknown reports whether the atom may have limits that could not be read.
func (a atom) isPartlyUnknown() bool {
	return slices.ContainsFunc(a.nodes, func(node *jsontree.Node) bool {
		return slices.ContainsFunc(node.Members, func(keyword jsontree.Member) bool { return asserts(keyword.Key) && hasUnknown(keyword) })
	})
}

// hasOtherTag is a short cut of excludes for the variants of a large union, which are tested pair by pair.
func (a atom) hasOtherTag(other *document, b *jsontree.Node) bool {
	return a.kind == schema.Object && slices.ContainsFunc(a.required(), func(name string) bool {
		theirs := cmp.Or(b.Get("properties", name), other.target(b).Get("properties", name))
		own, ownComplete := listedValues(a.property(name))
		tags, complete := listedValues([]*jsontree.Node{theirs})
		// Under `nullable` a schema takes null beside its tags.
		return ownComplete && complete && theirs.Get("nullable") == nil && !slices.ContainsFunc(tags, isNull) && every(own, func(tag *jsontree.Node) bool {
			return tag.Is(jsontree.String) && !slices.ContainsFunc(tags, func(their *jsontree.Node) bool { return jsontree.Equal(tag, their) })
		})
	})
}

// excludes reports whether a schema of another document surely accepts none of the atom's values.
func (a atom) excludes(other *document, nodes []*jsontree.Node, depth int) bool {
	if a.value != nil {
		return all(nodes, func(node *jsontree.Node) verdict { return other.accepts(node, a.value) }) == no
	}
	atoms, known := other.atoms(nodes, a.kind)
	return known && every(atoms, func(b atom) bool {
		const maxDepth = 3
		switch {
		case b.value != nil:
			return a.admits(b.value) == no
		case a.size.intersect(b.size).isEmpty():
			return true
		case a.kind != schema.Object || depth == maxDepth:
			return false
		}
		return slices.ContainsFunc(append(a.required(), b.required()...), func(name string) bool {
			parts, known := a.atoms(a.property(name), schema.Any)
			return known && every(parts, func(part atom) bool { return part.excludes(other, b.property(name), depth+1) })
		})
	})
}
