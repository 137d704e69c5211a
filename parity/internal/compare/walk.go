// Package compare walks two surfaces side by side, and words their differences
// as mismatches between peers or as changes over time.
package compare

import (
	"fmt"
	"slices"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/parity/internal/valueset"
)

// References can make the walk of one tool exponential, so it is bounded.
const (
	maxComparisons = 200_000
	// maxRepeats is how often one pair of shared schemas is reported, each time under another subject.
	maxRepeats = 100
	// agreed marks a pair in place of its count, when it has no differences to repeat.
	agreed = -1
)

// Options narrow a comparison, as parity.Options do.
type Options struct {
	Discriminator           string
	Includes                func(tool string) bool
	NamesOnly, Descriptions bool
}

// A walk finds the differences between two surfaces.
type walk struct {
	Options
	// isDiff is true for two states of one surface, and false for two peers.
	isDiff bool

	differences []difference
	hints       spell.Budget

	tool   string
	output bool
	budget int
	// References lead to the same pair of schemas again. The pairs in active are
	// being compared, and repeats counts how often each has been.
	active  map[string]bool
	repeats map[string]int
	// skipped are the places that the walk left, as it has reported on their schemas elsewhere.
	skipped []valueset.Place
	roots   [2]*jsontree.Node
}

func (w *walk) add(d difference) {
	d.tool, d.output = w.tool, w.output
	w.differences = append(w.differences, d)
}

// oneSided records a thing that one side has at a place, and that belongs at another on the other side.
func oneSided(what aspect, subject, name string, owner int, at, belongs source.Span) difference {
	d := difference{aspect: what, subject: subject, name: name, owner: owner}
	d.sides[owner].at, d.sides[1-owner].at = at, belongs
	return d
}

func (w *walk) surfaces(sides [2]*extract.Surface) {
	var pairs [][2]*extract.Tool
	var byName [2]map[string]*extract.Tool
	for i, surface := range sides {
		byName[i] = make(map[string]*extract.Tool, len(surface.Tools))
		for _, tool := range surface.Tools {
			byName[i][tool.Name] = tool
		}
	}
	for owner, surface := range sides {
		other := sides[1-owner]
		onlyOthers := slices.DeleteFunc(other.Names(), func(name string) bool { return byName[owner][name] != nil })
		for _, tool := range surface.Tools {
			w.tool = tool.Name
			switch counterpart := byName[1-owner][tool.Name]; {
			case !w.Includes(tool.Name):
			case counterpart != nil && owner == left:
				pairs = append(pairs, [2]*extract.Tool{tool, counterpart})
			case counterpart == nil && !other.Partial && !tool.Guessed:
				d := oneSided(aspectTool, tool.Name, tool.Name, owner, tool.Definition.Get("name").At, source.Span{})
				d.conditional, d.nearMiss = tool.Conditional, w.hints.Nearest(tool.Name, onlyOthers)
				w.add(d)
			}
		}
	}
	byTool, _ := parallel.Map(pairs, func(pair [2]*extract.Tool) ([]difference, error) {
		one := &walk{Options: w.Options, isDiff: w.isDiff, tool: pair[left].Name}
		one.tools(pair)
		return one.differences, nil
	})
	w.differences = slices.Concat(append(byTool, w.differences)...)
}

func (w *walk) tools(tools [2]*extract.Tool) {
	definitions := [2]*jsontree.Node{tools[left].Definition, tools[right].Definition}
	names := [2]source.Span{definitions[left].Get("name").At, definitions[right].Get("name").At}
	inputs := [2]*schema.Schema{schema.Input(definitions[left]), schema.Input(definitions[right])}
	if !tools[left].Guessed && !tools[right].Guessed {
		w.condition(w.tool, [2]bool{tools[left].Conditional, tools[right].Conditional}, names)
	}
	if w.NamesOnly {
		w.actionsOnly(inputs)
		return
	}
	w.descriptions(w.tool, "", [2]*jsontree.Node{definitions[left].Get("description"), definitions[right].Get("description")}, names)
	if w.isDiff {
		w.behaviour(definitions, names)
	}
	w.root(w.tool, inputs)

	w.output = true
	outputs := [2]*jsontree.Node{definitions[left].Get("outputSchema"), definitions[right].Get("outputSchema")}
	for i, output := range outputs {
		if output.Is(jsontree.Null) {
			outputs[i] = nil
		}
	}
	subject := schema.OutputSubject(w.tool)
	if outputs[left] != nil && outputs[right] != nil {
		w.root(subject, [2]*schema.Schema{schema.New(outputs[left]), schema.New(outputs[right])})
		return
	}
	for owner, output := range outputs {
		if output != nil && w.isDiff {
			w.add(oneSided(aspectOutput, subject, "", owner, output.At, names[1-owner]))
		}
	}
}

// root compares two whole schemas. Both are of objects whether or not they say so, unless an output says otherwise.
func (w *walk) root(subject string, pair [2]*schema.Schema) {
	w.budget, w.active, w.repeats, w.skipped = maxComparisons, map[string]bool{}, map[string]int{}, nil
	w.roots = [2]*jsontree.Node{pair[left].Root(), pair[right].Root()}
	if !w.readable(subject, pair) {
		return
	}
	first, types := len(w.differences), schema.Object
	for _, s := range pair {
		if own, _ := s.Types(); own&schema.Object == 0 || w.output && own != schema.Object && own != schema.Any {
			types = schema.Any
		}
	}
	if types == schema.Object {
		w.active[pair[left].Identity()+pair[right].Identity()] = true
		w.constraints(subject, pair, types, true)
		w.objects(subject, pair, !w.output)
	} else {
		w.schemas(subject, pair, false)
	}
	if w.budget > 0 {
		w.compareValueSets(subject, w.roots, types, first)
	}
}

// actionsOnly compares the actions of two tools, and no more of their schemas.
func (w *walk) actionsOnly(inputs [2]*schema.Schema) {
	var enums [2]*schema.Enum
	for i, input := range inputs {
		if enums[i] = input.Actions(w.Discriminator); enums[i] == nil {
			enums[i] = &schema.Enum{At: input.At}
		}
	}
	w.actions(w.tool+"."+w.Discriminator, enums)
}

func (w *walk) actions(subject string, enums [2]*schema.Enum) {
	own := ownMembers(enums)
	for owner, members := range own {
		if enums[1-owner].Open {
			continue
		}
		onlyOthers := labels(own[1-owner])
		for _, member := range members {
			name := schema.Label(member)
			d := oneSided(aspectAction, subject+"="+name, name, owner, member.At, enums[1-owner].At)
			d.conditional, d.nearMiss = member.Conditional, w.hints.Nearest(name, onlyOthers)
			d.sides[owner].only = []*jsontree.Node{member}
			if d.nearMiss != "" {
				d.sides[1-owner].at = own[1-owner][slices.Index(onlyOthers, d.nearMiss)].At
			}
			w.add(d)
		}
	}
	w.conditionalMembers(subject, enums)
}

// ownMembers returns, for each side, the members that the other is not known to have.
func ownMembers(enums [2]*schema.Enum) (own [2][]*jsontree.Node) {
	for owner, enum := range enums {
		for _, member := range enum.Members {
			if !enums[1-owner].Has(member) {
				own[owner] = append(own[owner], member)
			}
		}
	}
	return own
}

func labels(members []*jsontree.Node) []string { return (&schema.Enum{Members: members}).Labels() }

func (w *walk) conditionalMembers(subject string, enums [2]*schema.Enum) {
	for _, member := range enums[left].Members {
		if counterpart := enums[right].Member(member); counterpart != nil && member.Conditional != counterpart.Conditional {
			w.condition(subject+"="+schema.Label(member), [2]bool{member.Conditional, counterpart.Conditional}, [2]source.Span{member.At, counterpart.At})
		}
	}
}

func (w *walk) condition(subject string, conditional [2]bool, at [2]source.Span) {
	for owner := range conditional {
		if conditional[owner] && !conditional[1-owner] {
			w.add(oneSided(aspectCondition, subject, "", owner, at[owner], at[1-owner]))
		}
	}
}

func (w *walk) descriptions(subject, name string, texts [2]*jsontree.Node, fallback [2]source.Span) {
	if !w.Descriptions || texts[left].FirstUnknown() != nil || texts[right].FirstUnknown() != nil || texts[left].Str() == texts[right].Str() {
		return
	}
	d := difference{aspect: aspectDescription, subject: subject, name: name}
	for i, text := range texts {
		d.sides[i] = side{at: fallback[i], text: text.Str()}
		if text != nil {
			d.sides[i].at = text.At
		}
	}
	if texts[left] == nil {
		d.owner = right
	}
	w.add(d)
}

// readable reports whether both schemas can be compared. Where the reason why
// not is a limit of the walk, no surface has reported it, so the walk does.
func (w *walk) readable(subject string, pair [2]*schema.Schema) bool {
	w.budget--
	for owner, s := range pair {
		if s.TooLarge || w.budget == 0 && owner == left {
			d := oneSided(aspectUnresolved, subject, "", owner, s.At, pair[1-owner].At)
			d.unknown = &jsontree.Unknown{At: s.At, Reason: fmt.Sprintf("its unions and references expand past the limit of %d parts", maxComparisons)}
			w.add(d)
		}
	}
	return w.budget > 0 && !pair[left].Unknown && !pair[right].Unknown
}
