package runner

import (
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/live"
	"audit/internal/jsontree"
	"audit/internal/suite"
)

// captures holds what earlier cases have kept, by key.
type captures map[string]captured

// A captured is a value, or why there is none.
type captured struct {
	value   *jsontree.Node
	lacking string
}

// keep stores what a passed case captures. A value that is not there leaves no older one in its place.
func (all captures) keep(c *suite.Case, response *live.Response) {
	for _, capture := range c.Captures {
		value := live.Descend(response.At("structuredContent"), capture.FromField)
		if capture.Where != nil {
			items := value.Elements()
			value = nil
			if i := slices.IndexFunc(items, func(item *jsontree.Node) bool { return matches(item, capture.Where) }); i >= 0 {
				value = items[i]
			}
		}
		value = live.Descend(value, capture.SelectField)
		all[capture.Key] = captured{value, fmt.Sprintf("the response of %s had no such value at %q", title(c), capture.FromField)}
	}
}

// lose records that a case failed before it could capture.
func (all captures) lose(c *suite.Case) {
	for _, capture := range c.Captures {
		all[capture.Key] = captured{lacking: title(c) + " failed"}
	}
}

func matches(item, where *jsontree.Node) bool {
	value, tested := live.Descend(item, where.Get("path").Str()), false
	for _, operator := range where.Members {
		if operator.Key != "path" {
			if tested = true; !holds(operator, value, 0) {
				return false
			}
		}
	}
	return tested
}

// fillCase returns a copy of a case with the placeholders in its arguments and assertions replaced.
func (all captures) fillCase(c *suite.Case) (*suite.Case, error) {
	node := *c.Node
	node.Members = slices.Clone(node.Members)
	for i, member := range node.Members {
		if member.Key == "arguments" || member.Key == "assertions" {
			var err error
			if node.Members[i].Value, err = all.fill(member.Value); err != nil {
				return nil, err
			}
		}
	}
	return suite.NewCase(&node), nil
}

// fill returns a copy of a value with its placeholders replaced.
func (all captures) fill(node *jsontree.Node) (*jsontree.Node, error) {
	if node == nil {
		return nil, nil
	}
	if node.Is(jsontree.String) {
		return all.fillText(node)
	}
	filled := *node
	filled.Items, filled.Members = slices.Clone(node.Items), slices.Clone(node.Members)
	var err error
	for i := 0; i < len(filled.Items) && err == nil; i++ {
		filled.Items[i], err = all.fill(filled.Items[i])
	}
	for i := 0; i < len(filled.Members) && err == nil; i++ {
		filled.Members[i].Value, err = all.fill(filled.Members[i].Value)
	}
	return &filled, err
}

func (all captures) fillText(node *jsontree.Node) (*jsontree.Node, error) {
	var text strings.Builder
	end := 0
	for placeholder := range suite.Placeholders(node.Text) {
		entry, known := all[placeholder.Key]
		switch {
		case !known:
			return nil, fmt.Errorf("no earlier case captures %q", placeholder.Key)
		case entry.value == nil:
			return nil, fmt.Errorf("%q was not captured, since %s", placeholder.Key, entry.lacking)
		case placeholder.End-placeholder.Start == len(node.Text):
			return entry.value, nil
		}
		text.WriteString(node.Text[end:placeholder.Start] + live.Spell(entry.value))
		end = placeholder.End
	}
	return jsontree.NewString(text.String()+node.Text[end:], node.At), nil
}
