package coverage

import (
	"fmt"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/suite"
	"audit/rules"
)

// A toolCover counts the coverage of one tool.
type toolCover struct {
	cover
	tool  *extract.Tool
	input *schema.Schema
	// written are the suites' calls of the tool, and calls those that are evidence.
	// A call of an unknown tool may be one of this tool too.
	written, calls, ofUnknownTool []*call

	suites []*suite.Suite
	// home is the file of ordinary tests where a case belongs if the tool has none, or nil.
	home   *suite.Suite
	result Tool
}

func (t *toolCover) count() {
	t.suites = suitesOf(t.written)
	t.result = Tool{Name: t.tool.Name, Suites: len(t.suites), Cases: len(t.written)}
	if len(t.suites) > 0 {
		t.result.MainSuite = t.suites[0].Path
	} else if t.home != nil {
		t.result.MainSuite = t.home.Path
	}
	if actions := t.input.Actions(t.Discriminator); actions != nil {
		t.actions(actions)
	} else if len(t.calls)+len(t.ofUnknownTool) == 0 {
		t.untested("params/tool-untested", t.tool.Name, t.tool.Definition.Get("name").At, fmt.Sprintf("%s calls tool %q", t.noCase(), t.tool.Name))
	}
	for _, c := range t.written {
		if c.expectsSuccess {
			t.lintArguments(t.input, c)
		}
	}
	t.optionalParameters()
	t.undeclaredParameters()
	if t.Deep {
		t.deep()
	}
	if t.live != nil {
		t.result.Runs = t.live.ofTool(t.tool.Name, t.suites)
	}
	r := &t.result
	for _, names := range []*[]string{&r.MissingActions, &r.ExtraActions, &r.MissingOptionalParameters, &r.FailureOnlyOptionalParameters, &r.ExtraParameters} {
		*names = sortedSet(*names)
	}
}

// sortedSet never returns nil, which JSON would spell as null.
func sortedSet(names []string) []string {
	slices.Sort(names)
	return append([]string{}, slices.Compact(names)...)
}

func (t *toolCover) noCase() string {
	if t.live != nil {
		return "no case that passed"
	}
	return "no case"
}

// untested reports a thing where it is declared, and names the suite where a case belongs.
func (t *toolCover) untested(rule, subject string, at source.Span, message string) {
	finding := rules.New(rule, subject, at.Position(), message)
	finding.Tool = t.tool.Name
	if len(t.suites) > 0 {
		finding.Related = []rules.Related{{Position: t.suites[0].At.Position(), Message: describe(t.suites[0]) + " tests this tool"}}
	} else if t.home != nil {
		finding.Related = []rules.Related{{Position: t.home.At.Position(), Message: "a case belongs in " + t.home.Name + ", which calls other tools"}}
	}
	if rule == "params/optional-untested" && t.OptionalStrict {
		finding.Severity = rules.Error
	}
	t.report(finding)
}

// undeclared reports something that a case sends, and points to the list that lacks it.
func (t *toolCover) undeclared(rule, subject string, at, list source.Span, message, related string) {
	finding := rules.New(rule, subject, at.Position(), message)
	finding.Tool = t.tool.Name
	finding.Related = []rules.Related{{Position: list.Position(), Message: related}}
	if rule == "params/parameter-undeclared" && t.Strict {
		finding.Severity = rules.Error
	}
	t.report(finding)
}

// anyCall reports whether a call that is, or may be, of this tool passes a test.
func (t *toolCover) anyCall(test func(*call) bool) bool {
	return slices.ContainsFunc(t.calls, test) || slices.ContainsFunc(t.ofUnknownTool, test)
}

func (t *toolCover) actions(declared *schema.Enum) {
	prefix := t.tool.Name + "." + t.Discriminator + "="
	byAction, labels := map[string][]*call{}, declared.Labels()
	for _, c := range t.calls {
		if c.action == nil || c.isWrongOnPurpose() && !declared.Has(c.action) {
			continue
		}
		name := c.actionName()
		if len(byAction[name]) == 0 && !declared.Open && !declared.Has(c.action) {
			t.result.ExtraActions = append(t.result.ExtraActions, name)
			t.undeclared("params/action-undeclared", prefix+name, c.action.At, declared.At,
				fmt.Sprintf("tool %q has no action %q", t.tool.Name, name), t.listedHere("the tool lists its actions", name, labels))
		}
		byAction[name] = append(byAction[name], c)
	}
	t.result.TestedActions = len(byAction)
	unread := t.anyCall(func(c *call) bool { return c.actionUnknown != nil })
	for _, member := range declared.Members {
		name := schema.Label(member)
		var combinations []string
		for _, c := range byAction[name] {
			combinations = append(combinations, c.combination())
		}
		t.result.Actions = append(t.result.Actions, Action{name, len(byAction[name]), sortedSet(combinations)})
		if len(byAction[name]) == 0 && !unread && !slices.ContainsFunc(t.ofUnknownTool, func(c *call) bool { return c.actionName() == name }) {
			t.result.MissingActions = append(t.result.MissingActions, name)
			t.untested("params/action-untested", prefix+name, member.At, fmt.Sprintf("%s calls action %q of tool %q", t.noCase(), name, t.tool.Name))
		}
	}
	slices.SortFunc(t.result.Actions, func(a, b Action) int { return strings.Compare(a.Action, b.Action) })
}

func (t *toolCover) optionalParameters() {
	sent, proven := map[string]bool{}, map[string]bool{}
	for _, c := range t.calls {
		for _, parameter := range c.parameters {
			sent[parameter.Key] = true
			proven[parameter.Key] = proven[parameter.Key] || c.provesParameters
		}
	}
	unread := t.anyCall(func(c *call) bool { return c.parametersUnknown != nil })
	for _, property := range t.input.Properties().List {
		name := property.Name
		if name == t.Discriminator || name == t.Envelope || property.Requirement == schema.Required || property.Requirement == schema.RequirementUnknown {
			continue
		}
		t.result.OptionalParameters++
		if proven[name] {
			t.result.CoveredOptionalParameters++
			continue
		}
		if unread || slices.ContainsFunc(t.ofUnknownTool, func(c *call) bool { return c.parameter(name) != nil }) {
			continue
		}
		t.result.MissingOptionalParameters = append(t.result.MissingOptionalParameters, name)
		message := fmt.Sprintf("%s sends the optional parameter %q of tool %q", t.noCase(), name, t.tool.Name)
		if sent[name] {
			t.result.FailureOnlyOptionalParameters = append(t.result.FailureOnlyOptionalParameters, name)
			message = fmt.Sprintf("the optional parameter %q of tool %q was only ever answered with a failure", name, t.tool.Name)
		}
		t.untested("params/optional-untested", t.tool.Name+"."+name, property.At, message)
	}
}

func (t *toolCover) undeclaredParameters() {
	properties := t.input.Properties()
	if properties.Open {
		return
	}
	reported, names := map[string]bool{}, properties.Names()
	for _, c := range t.calls {
		parameters := c.parameters
		if c.action != nil {
			parameters = append(slices.Clip(parameters), jsontree.Member{Key: t.Discriminator, At: c.action.At})
		}
		for _, parameter := range parameters {
			name := parameter.Key
			if properties.Get(name) != nil || reported[name] || c.isWrongOnPurpose() {
				continue
			}
			reported[name] = true
			t.result.ExtraParameters = append(t.result.ExtraParameters, name)
			t.undeclared("params/parameter-undeclared", t.tool.Name+"."+name, parameter.At, properties.At,
				fmt.Sprintf("tool %q has no parameter %q", t.tool.Name, name), t.listedHere("the tool lists its properties", name, names))
		}
	}
}
