package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// An Ignore drops the findings that match all of its keys.
type Ignore struct {
	Origin

	Rule    string `key:"rule" doc:"The rule id. A * matches any run of characters."`
	Subject string `key:"subject" doc:"The finding's subject. A * matches any run of characters."`
	File    string `key:"file" format:"glob" doc:"A glob of the finding's file."`
	Reason  string `key:"reason,required" doc:"Why these findings are acceptable."`
}

func (i *Ignore) validate() error {
	if i.Rule == "" && i.Subject == "" && i.File == "" {
		return fault.At(i.At(""), "this entry would ignore everything; give it a `rule`, a `subject` or a `file`")
	}
	return nil
}

// MatchesRule reports whether the entry can apply to findings of a rule.
func (i *Ignore) MatchesRule(id string) bool { return i.Rule == "" || matchStars(i.Rule, id) }

// Matches reports whether the entry drops a finding.
func (i *Ignore) Matches(finding rules.Finding) bool {
	return i.MatchesRule(finding.Rule) &&
		(i.Subject == "" || matchStars(i.Subject, finding.Subject)) &&
		(i.File == "" || source.Match(i.File, finding.File))
}

// SeverityOf returns the configured severity of a rule. Of several patterns the most specific wins.
func (c *Config) SeverityOf(id string) (rules.Severity, bool) {
	if severity, ok := c.Severity[id]; ok {
		return severity, true
	}
	if record, _ := rules.Lookup(id); record.Severity == rules.Off {
		return "", false // it is turned on by name only
	}
	best := ""
	for pattern := range c.Severity {
		if matchStars(pattern, id) && (len(pattern) > len(best) || len(pattern) == len(best) && pattern < best) {
			best = pattern
		}
	}
	return c.Severity[best], best != ""
}

// Enforce makes a rule an error, whatever the file says, as a flag may ask.
func (c *Config) Enforce(id string) {
	if c.Severity == nil {
		c.Severity = map[string]rules.Severity{}
	}
	c.Severity[id] = rules.Error
}

// RuleIDs returns the id of every rule that a run with this config can report.
func (c *Config) RuleIDs() []string {
	var ids []string
	for _, record := range rules.All() {
		if record.ID != rules.AnyContract {
			ids = append(ids, record.ID)
		}
	}
	return append(ids, c.contractRuleIDs()...)
}

// NoSuchRule words the complaint about an id that is not among RuleIDs.
func (c *Config) NoSuchRule(id string) string {
	return fmt.Sprintf("no rule is named %q%s", id, cmp.Or(spell.DidYouMean(id, c.RuleIDs()), "; `audit rules` lists them"))
}

func (c *Config) validateRuleIDs() error {
	ids := c.RuleIDs()
	check := func(pattern string, at rules.Position) error {
		if slices.ContainsFunc(ids, func(id string) bool { return matchStars(pattern, id) }) {
			return nil
		}
		return fault.At(at, "%s", c.NoSuchRule(pattern))
	}
	for _, member := range c.node.Get("severity").Fields() {
		if err := check(member.Key, member.At.Position()); err != nil {
			return err
		}
	}
	for _, entry := range c.Ignore {
		if entry.Rule != "" {
			if err := check(entry.Rule, entry.At("rule")); err != nil {
				return err
			}
		}
	}
	return nil
}

// matchStars matches text with a pattern in which only * is special.
func matchStars(pattern, text string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, head)
	if !ok || !starred {
		return ok && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		pattern = rest
	}
}
