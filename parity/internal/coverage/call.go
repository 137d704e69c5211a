package coverage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// A call is what a case sends, or what a run report says that one sent.
type call struct {
	suite    *suite.Suite
	at       source.Span
	scenario string
	// conditional is true for a case that its suite has on some condition only.
	conditional bool

	// tool and action are nil when they are absent or unknown.
	tool, action *jsontree.Node
	// parameters are the arguments, less the discriminator and with the envelope opened.
	parameters []jsontree.Member
	// The unknowns say why the tool, the action or the set of parameters is not known.
	toolUnknown, actionUnknown, parametersUnknown *jsontree.Unknown

	expectsSuccess bool
	// provesParameters is false for a call that was answered with a failure.
	provesParameters bool
	// isUnread marks a call that stands for cases which could not be read.
	isUnread bool
}

// newCall reads a case or a result, which spell a call alike.
func newCall(from *suite.Suite, node *jsontree.Node, options Options) *call {
	c := &call{suite: from, at: node.At, scenario: node.Get("scenario").Str(), conditional: node.Conditional, provesParameters: true}
	c.tool, c.toolUnknown = knownPart(node.Get("toolName"), node.Unknown)

	arguments := node.Get("arguments")
	if c.parametersUnknown = node.Unknown; arguments != nil {
		c.parametersUnknown = arguments.Unknown
	}
	members := arguments.Fields()
	if envelope := arguments.Get(options.Envelope); options.Envelope != "" && envelope != nil {
		c.parametersUnknown = cmp.Or(c.parametersUnknown, envelope.Unknown)
		members = slices.DeleteFunc(slices.Clone(members), func(m jsontree.Member) bool { return m.Key == options.Envelope })
		for _, member := range envelope.Members {
			if member.Key != options.Envelope && arguments.Get(member.Key) == nil {
				members = append(members, member)
			}
		}
	}
	var action *jsontree.Node
	for _, member := range members {
		if member.Key == options.Discriminator {
			action = member.Value
		} else {
			c.parameters = append(c.parameters, member)
		}
	}
	c.action, c.actionUnknown = knownPart(action, c.parametersUnknown)
	return c
}

// knownPart returns a part of an object, or else why it is not known. An absent
// part is unknown when the object may have further keys.
func knownPart(part *jsontree.Node, furtherKeys *jsontree.Unknown) (*jsontree.Node, *jsontree.Unknown) {
	switch {
	case part == nil:
		return nil, furtherKeys
	case part.Unknown != nil:
		return nil, part.Unknown
	case isPlaceholder(part):
		return nil, &jsontree.Unknown{At: part.At, Reason: "it is captured from a response"}
	}
	return part, nil
}

// isWrongOnPurpose reports whether a call is that of an ordinary test which expects a failure. What it makes up is no finding.
func (c *call) isWrongOnPurpose() bool { return c.suite.IsTestFile && !c.expectsSuccess }

func isPlaceholder(value *jsontree.Node) bool {
	return strings.Contains(value.Str(), suite.PlaceholderStart)
}

func (c *call) actionName() string {
	if c.action == nil {
		return ""
	}
	return schema.Label(c.action)
}

func (c *call) parameter(name string) *jsontree.Node {
	return (&jsontree.Node{Members: c.parameters}).Get(name)
}

// combination spells the set of parameters, as in "fade+track".
func (c *call) combination() string {
	names := make([]string, len(c.parameters))
	for i, parameter := range c.parameters {
		names[i] = parameter.Key
	}
	slices.Sort(names)
	return strings.Join(names, "+")
}

// subject names the most that is known of the call.
func (c *call) subject(discriminator string) string {
	switch {
	case c.tool.Str() == "":
		return c.suite.Name
	case c.action == nil:
		return c.tool.Text
	}
	return c.tool.Text + "." + discriminator + "=" + c.actionName()
}

// title names the case in a message.
func (c *call) title() string {
	if c.scenario == "" {
		return "this case"
	}
	return "case " + strconv.Quote(spell.Brief(c.scenario))
}

// finding returns a finding about the case. Its scenario tells it from its neighbours in a baseline.
func (c *call) finding(rule, subject string, at source.Span, message string) rules.Finding {
	finding := rules.New(rule, subject, at.Or(c.at).Or(c.suite.At).Position(), message)
	finding.Tool, finding.Key = c.tool.Str(), c.scenario
	return finding
}
