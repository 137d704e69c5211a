package compare

import (
	"cmp"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/parity/internal/valueset"
)

// objects compares the object branches of two schemas. At the top of an input
// schema, the discriminator's members are actions.
func (w *walk) objects(subject string, pair [2]*schema.Schema, top bool) {
	first := len(w.differences)
	w.properties(subject, pair, top)
	if values := [2]*schema.Schema{pair[left].Values(), pair[right].Values()}; values[left] != nil && values[right] != nil {
		w.schemas(subject+":additionalProperties", values, false)
	}
	if !pair[left].IsPlain() || !pair[right].IsPlain() {
		w.alternatives(subject, pair, first)
	}
}

func (w *walk) properties(subject string, pair [2]*schema.Schema, top bool) {
	all := [2]*schema.Properties{pair[left].Properties(), pair[right].Properties()}
	for owner, properties := range all {
		others := all[1-owner]
		onlyOthers := slices.DeleteFunc(others.Names(), func(name string) bool { return properties.Get(name) != nil })
		for _, property := range properties.List {
			path := subject + "." + property.Name
			switch counterpart := others.Get(property.Name); {
			case counterpart != nil && owner == left:
				w.property(path, [2]*schema.Property{property, counterpart}, top && property.Name == w.Discriminator)
			case counterpart == nil && !others.Open:
				d := oneSided(aspectProperty, path, property.Name, owner, property.At, others.At)
				d.conditional, d.nearMiss = property.Conditional, w.hints.Nearest(property.Name, onlyOthers)
				if d.nearMiss != "" {
					d.sides[1-owner].at = others.Get(d.nearMiss).At
				}
				d.sides[owner].required = (property.Requirement == schema.Required || property.Requirement == schema.SometimesRequired) &&
					!slices.ContainsFunc(pair[1-owner].RequiredNames(), func(name *jsontree.Node) bool { return name.Text == property.Name })
				if types, known := property.Schema().Types(); known {
					d.sides[owner].types = types
				}
				d.freeForm = w.isDiff && takesUndeclared(pair[1-owner], top)
				w.add(d)
			}
		}
	}
	w.undeclaredRequirements(subject, pair, all)
}

// takesUndeclared reports whether callers are meant to send properties that an object does not declare.
func takesUndeclared(object *schema.Schema, top bool) bool {
	_, declares := object.Find("properties")
	_, patterned := object.Find("patternProperties")
	return patterned || object.Values() != nil || !declares && !top
}

func (w *walk) property(subject string, pair [2]*schema.Property, selector bool) {
	first := len(w.differences)
	if !w.writtenAlike(pair[left].Node(), pair[right].Node()) {
		w.schemas(subject, [2]*schema.Schema{pair[left].Schema(), pair[right].Schema()}, selector)
	}
	keys := [2]source.Span{pair[left].At, pair[right].At}
	if len(w.differences) > first && w.differences[first].aspect == aspectTypes && w.differences[first].subject == subject {
		// A shared schema may be written far from the property, so point at the keys.
		mismatch := &w.differences[first]
		mismatch.sides[left].at, mismatch.sides[right].at = keys[left], keys[right]
	}
	w.condition(subject, [2]bool{pair[left].Conditional, pair[right].Conditional}, keys)

	needs := [2]schema.Requirement{pair[left].Requirement, pair[right].Requirement}
	if needs[left] == needs[right] || slices.Contains(needs[:], schema.RequirementUnknown) {
		return
	}
	owner := left
	if needs[left] == schema.Optional || needs[right] == schema.Required {
		owner = right
	}
	d := oneSided(aspectRequired, subject, pair[owner].Name, owner, pair[owner].RequiredAt.Or(keys[owner]), keys[1-owner])
	d.conditional = slices.Contains(needs[:], schema.SometimesRequired)
	w.add(d)
}

// writtenAlike is a short cut for the commonest case: two schemas with the same scalar keywords.
func (w *walk) writtenAlike(a, b *jsontree.Node) bool {
	if !a.Is(jsontree.Object) || !b.Is(jsontree.Object) || a.Unknown != nil || b.Unknown != nil || len(a.Members) != len(b.Members) {
		return false
	}
	return !slices.ContainsFunc(a.Members, func(keyword jsontree.Member) bool {
		mine, theirs := keyword.Value, b.Get(keyword.Key)
		if keyword.Key == "description" && !w.Descriptions {
			return theirs == nil
		}
		return keyword.Key == "$ref" || len(mine.Items)+len(mine.Members) > 0 || !jsontree.Equal(mine, theirs)
	})
}

// undeclaredRequirements finds names that one side requires and neither declares.
func (w *walk) undeclaredRequirements(subject string, pair [2]*schema.Schema, declared [2]*schema.Properties) {
	names := [2][]*jsontree.Node{pair[left].RequiredNames(), pair[right].RequiredNames()}
	for owner := range names {
		othersRequire := map[string]bool{}
		for _, name := range names[1-owner] {
			othersRequire[name.Text] = true
		}
		for _, name := range names[owner] {
			if declared[owner].Get(name.Text) == nil && !othersRequire[name.Text] && !declared[owner].Open && !hasOpenRequirements(pair[1-owner]) {
				w.add(oneSided(aspectRequired, subject+"."+name.Text, name.Text, owner, name.At, pair[1-owner].At))
			}
		}
	}
}

func hasOpenRequirements(object *schema.Schema) bool {
	required, _ := object.Find("required")
	return required.Value.FirstUnknown() != nil
}

// alternatives compares the object branches of two unions one by one. Merged,
// as properties sees them, they would hide a property that moved between them.
// The differences since index merged are those of the merged comparison.
func (w *walk) alternatives(subject string, pair [2]*schema.Schema, merged int) {
	branches := [2][]*schema.Schema{pair[left].Only(schema.Object).Branches(), pair[right].Only(schema.Object).Branches()}
	if min(len(branches[left]), len(branches[right])) >= 2 {
		for _, match := range matchBranches(branches) {
			w.properties(subject, match, false)
		}
		w.differences = append(w.differences[:merged], withoutRepeats(w.differences[merged:])...)
	}
	if len(branches[left]) == len(branches[right]) || len(w.differences) > merged && !w.isDiff {
		return
	}
	d := difference{aspect: aspectConstraint, subject: subject + ":anyOf", name: "anyOf"}
	for i := range branches {
		count := jsontree.NewString(spell.Count(len(branches[i]), "object alternative"), source.Span{})
		d.sides[i] = side{at: pair[i].At, constraint: schema.Constraint{Values: []*jsontree.Node{count}}}
		var nodes []*jsontree.Node
		for _, branch := range branches[i] {
			nodes = append(nodes, branch.Nodes()...)
		}
		d.digest += valueset.Digest(w.roots[i], nodes...)
	}
	w.add(d)
}

func withoutRepeats(differences []difference) []difference {
	type key struct {
		aspect  aspect
		subject string
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(differences, func(d difference) bool {
		property := schema.WithoutMember(d.subject, schema.MemberOf(d.subject))
		repeated := seen[key{d.aspect, d.subject}] || d.aspect == aspectEnum && seen[key{aspectAction, property}]
		seen[key{d.aspect, d.subject}], seen[key{d.aspect, property}] = true, true
		return repeated
	})
}

// matchBranches pairs each branch with the most similar one on the other side.
// Branches whose constants disagree are different variants, and stay unpaired.
func matchBranches(branches [2][]*schema.Schema) [][2]*schema.Schema {
	type candidate struct {
		index    [2]int
		distance int
	}
	var traits [2][]map[string]trait
	for i := range branches {
		for _, b := range branches[i] {
			traits[i] = append(traits[i], traitsOf(b))
		}
	}
	var candidates []candidate
	for i, a := range traits[left] {
		for j, b := range traits[right] {
			if d, related := distance(a, b); related {
				candidates = append(candidates, candidate{[2]int{i, j}, d})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	taken := [2]map[int]bool{{}, {}}
	var matches [][2]*schema.Schema
	for _, c := range candidates {
		if i, j := c.index[left], c.index[right]; !taken[left][i] && !taken[right][j] {
			taken[left][i], taken[right][j] = true, true
			matches = append(matches, [2]*schema.Schema{branches[left][i], branches[right][j]})
		}
	}
	return matches
}

// A trait is what tells one branch's property from another's.
type trait struct {
	constant    string
	types       schema.Types
	requirement schema.Requirement
}

func traitsOf(branch *schema.Schema) map[string]trait {
	traits := map[string]trait{}
	for _, property := range branch.Properties().List {
		s := property.Schema()
		t := trait{requirement: property.Requirement}
		t.types, _ = s.Types()
		if enum := s.Enum(); enum != nil && len(enum.Members) == 1 {
			t.constant = enum.Members[0].String()
		}
		traits[property.Name] = t
	}
	return traits
}

func distance(a, b map[string]trait) (differing int, related bool) {
	differing = 2 * (len(a) + len(b))
	sameConstant, otherConstant := false, false
	for name, mine := range a {
		theirs, shared := b[name]
		if !shared {
			continue
		}
		if differing -= 3; mine == theirs {
			differing--
		}
		if mine.constant != "" && theirs.constant != "" {
			sameConstant = sameConstant || mine.constant == theirs.constant
			otherConstant = otherConstant || mine.constant != theirs.constant
		}
	}
	return differing, sameConstant || !otherConstant
}
