package runner

import (
	"fmt"
	"slices"
	"strconv"

	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/internal/suite"
)

// validate says why a case cannot be sent, or returns "". A call changes things, so none is made whose answer could not be judged.
func (j judge) validate(c *suite.Case) string {
	if unknown := c.Node.FirstUnknown(); unknown != nil {
		return fmt.Sprintf("the value of `%s` (%s) is not known: %s", j.excerpt(unknown.At.Text()), unknown.At.Position(), unknown.Reason)
	}
	if part := firstConditional(c.Node); part != nil {
		return fmt.Sprintf("`%s` (%s) depends on a condition that is not known", j.excerpt(part.At.Text()), part.At.Position())
	}
	switch {
	case c.Tool == "":
		return "it has no `toolName`"
	case c.Arguments != nil && !c.Arguments.Is(jsontree.Object) && !c.Arguments.Is(jsontree.Null):
		return "its `arguments` are not an object"
	case withIntent(c.Expected).Intent == "":
		return "it needs `expected`: success, error or timeout"
	}
	for _, member := range c.Node.Members {
		if _, near := spell.Nearest(member.Key, []string{"assertions"}); near && member.Key != "assertions" {
			return fmt.Sprintf("it has the key %q, which would check nothing; did you mean \"assertions\"?", member.Key)
		}
	}
	if complaint := validateExpectation(c.Node.Get("expected")); complaint != "" {
		return complaint
	}
	for _, assertion := range c.Assertions {
		if complaint := validateAssertion(assertion); complaint != "" {
			return complaint
		}
	}
	for _, capture := range c.Captures {
		if capture.Key == "" || !capture.Node.Get("fromField").Is(jsontree.String) {
			return "a `captureResult` needs `key` and `fromField`"
		}
	}
	return ""
}

// validateExpectation refuses a part of an object that the judge would pass over.
func validateExpectation(expected *jsontree.Node) string {
	keys := []string{"condition", "successPattern", "errorPattern"}
	for _, member := range expected.Members {
		meant, near := spell.Nearest(member.Key, keys)
		switch isKey := slices.Contains(keys, member.Key); {
		case isKey && !member.Value.Is(jsontree.String) && !member.Value.Is(jsontree.Null):
			return fmt.Sprintf("its `%s` must be a string; put it in quotes", member.Key)
		case !isKey && near:
			return fmt.Sprintf("its `expected` has the key %q, which would check nothing; did you mean %q?", member.Key, meant)
		}
	}
	return ""
}

func validateAssertion(a suite.Assertion) string {
	tolerance := a.Node.Get("tolerance")
	switch {
	case len(a.Strays) > 0:
		return fmt.Sprintf("an assertion has the unknown operator %q; %s", a.Strays[0].Key, spell.Hint(a.Strays[0].Key, suite.Operators))
	case len(a.Operators) == 0:
		return "an assertion has no operator; give it one of " + spell.List(suite.Operators, len(suite.Operators))
	case a.Path == "":
		return "an assertion has no `path`"
	case tolerance != nil && (!tolerance.Is(jsontree.Number) || a.Tolerance < 0):
		return "an assertion's `tolerance` must be a number, 0 or more"
	}
	return ""
}

func firstConditional(node *jsontree.Node) *jsontree.Node {
	if node.Conditional {
		return node
	}
	for _, item := range node.Items {
		if part := firstConditional(item); part != nil {
			return part
		}
	}
	for _, member := range node.Members {
		if part := firstConditional(member.Value); part != nil {
			return part
		}
	}
	return nil
}

// title names a case in a message.
func title(c *suite.Case) string {
	if c.Scenario == "" {
		return "the case for " + strconv.Quote(c.Tool)
	}
	return "case " + strconv.Quote(c.Scenario)
}
