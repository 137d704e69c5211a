package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

func (m *Machine) execMatch(n syntax.Node, s *Scope) {
	var subjects []Value
	for part := range n.Named() {
		if part.FieldName() == "subject" {
			subjects = append(subjects, m.eval(part, s))
		}
	}
	var subject Value = m.Tuple(subjects...)
	if !n.Child(",").Exists() && len(subjects) == 1 {
		subject = subjects[0]
	}
	m.Each(subject, func(subject Value) Value { m.execCase(n.Field("body").FirstNamed(), subject, s); return subject })
}

// execCase runs the first of the cases from one on that matches.
func (m *Machine) execCase(clause syntax.Node, subject Value, s *Scope) {
	if !clause.Exists() || m.Stopped() {
		return
	}
	if unknown := syntaxError(clause); unknown != nil {
		m.skip(clause.Parent(), s, unknown)
		return
	}
	m.At = m.span(clause, s)
	matches, unknown := m.matchGroup(clause, subject, s)
	if guard := clause.Field("guard"); guard.Exists() && (matches || unknown != nil) {
		m.When(unknown, func() {
			holds, unless := m.Truth(m.eval(guard.FirstNamed(), s))
			if unknown = cmp.Or(unknown, unless); !holds && unless == nil {
				matches, unknown = false, nil
			}
		})
	}
	run := func(side int) Value {
		if side == 0 {
			m.execBlock(clause.Field("consequence"), s)
		} else {
			m.execCase(clause.NextNamed(), subject, s)
		}
		return subject
	}
	switch {
	case unknown != nil:
		m.Fork(unknown, 2, run)
	case matches:
		if m.Tracer != nil && !strings.HasPrefix(clause.FirstNamed().Text(), "_") {
			m.Tracer.SelectCase(Plain(subject), clause.Span())
		}
		run(0)
	default:
		run(1)
	}
}

func subpatterns(n syntax.Node) []syntax.Node {
	return slices.DeleteFunc(slices.Collect(n.Named()), func(part syntax.Node) bool { return part.Kind() != "case_pattern" })
}

// matchGroup matches patterns that are a sequence only if a comma stands among them.
func (m *Machine) matchGroup(n syntax.Node, v Value, s *Scope) (bool, *value.Unknown) {
	if parts := subpatterns(n); len(parts) == 1 && !n.Child(",").Exists() {
		return m.match(parts[0], v, s)
	}
	return m.matchSequence(subpatterns(n), v, s)
}

// match tests a value against a pattern, and binds its names.
func (m *Machine) match(pattern syntax.Node, v Value, s *Scope) (bool, *value.Unknown) {
	switch pattern.Kind() {
	case "_":
		return true, nil
	case "case_pattern":
		return m.match(pattern.First(), v, s)
	case "as_pattern":
		m.setName(pattern.First().NextNamed(), v, s)
		return m.match(pattern.First(), v, s)
	case "splat_pattern":
		if name := pattern.FirstNamed(); name.Exists() {
			m.setName(name, v, s)
		}
		return true, nil
	case "union_pattern":
		var unknown *value.Unknown
		for option := range pattern.Children() {
			if option.Kind() == "|" || isNegated(option) {
				continue
			}
			matches, unless := m.match(option, v, s)
			if matches {
				return true, nil
			}
			unknown = cmp.Or(unknown, unless)
		}
		return false, unknown
	case "tuple_pattern":
		return m.matchGroup(pattern, v, s)
	case "list_pattern":
		return m.matchSequence(subpatterns(pattern), v, s)
	case "dict_pattern":
		return m.matchMapping(pattern, v, s)
	case "class_pattern":
		return m.matchClass(pattern, v, s)
	case "none", "true", "false":
		return m.identical(v, m.eval(pattern, s))
	case "dotted_name":
		if pattern.NamedCount() == 1 {
			m.setName(pattern.First(), v, s)
			return true, nil
		}
	}
	return m.Equal(v, m.patternValue(pattern, s))
}

// isNegated reports whether a minus sign stands before a number in a pattern.
func isNegated(n syntax.Node) bool {
	at := n.Span()
	return at.Start > 0 && at.File.Text[at.Start-1] == '-'
}

func (m *Machine) patternValue(n syntax.Node, s *Scope) Value {
	switch n.Kind() {
	case "-":
		return m.unary("-", m.eval(n.Next(), s))
	case "dotted_name":
		v := m.eval(n.First(), s)
		for name := n.First().NextNamed(); name.Exists(); name = name.NextNamed() {
			v = m.GetAttr(v, name.Text())
		}
		return v
	}
	return m.eval(n, s)
}

func (m *Machine) matchSequence(patterns []syntax.Node, v Value, s *Scope) (bool, *value.Unknown) {
	is, unknown := m.IsInstance(v, m.Tuple(m.Types.List, m.Types.Tuple))
	var parts []Value
	if is {
		var values []Value
		if values, unknown = m.Values(v); unknown == nil {
			parts, is = m.spread(values, len(patterns), slices.IndexFunc(patterns, isSplat))
		}
	}
	return m.matchParts(is, unknown, len(patterns), func(i int) (bool, *value.Unknown) {
		if unknown != nil {
			return m.match(patterns[i], m.PartOf(v, unknown), s)
		}
		return m.match(patterns[i], parts[i], s)
	})
}

// matchParts matches the parts of a value, if it is or may be of the right shape.
func (m *Machine) matchParts(fits bool, unless *value.Unknown, count int, part func(i int) (bool, *value.Unknown)) (bool, *value.Unknown) {
	if !fits && unless == nil {
		return false, nil
	}
	matches, unknown := all(count, part)
	if matches {
		return unless == nil, unless
	}
	return false, unknown
}

// matchFound matches an attribute or entry that may be absent.
func (m *Machine) matchFound(pattern syntax.Node, found Value, s *Scope) (bool, *value.Unknown) {
	is, unknown := IsPresent(found)
	return m.matchParts(is, unknown, 1, func(int) (bool, *value.Unknown) { return m.match(pattern, withoutAbsent(found), s) })
}

func (m *Machine) matchMapping(pattern syntax.Node, v Value, s *Scope) (bool, *value.Unknown) {
	is, unknown := m.IsInstance(v, m.Types.Dict)
	parts, others := subpatterns(pattern), m.Dict()
	var keys []Value
	for n := range pattern.Children() {
		if n.FieldName() == "key" && !isNegated(n) {
			keys = append(keys, m.patternValue(n, s))
		}
	}
	if rest := pattern.Child("splat_pattern"); rest.Exists() && (is || unknown != nil) {
		m.Update(others, v)
		m.match(rest, others, s)
	}
	return m.matchParts(is, unknown, min(len(keys), len(parts)), func(i int) (bool, *value.Unknown) {
		if key, unknown := m.Key(keys[i]); unknown == nil {
			others.Delete(m.Heap, key.Text)
		}
		if unknown != nil {
			return m.match(parts[i], m.PartOf(v, unknown), s)
		}
		return m.matchFound(parts[i], m.CallMethod(v, "get", keys[i], value.Undefined{}), s)
	})
}

func (m *Machine) matchClass(pattern syntax.Node, v Value, s *Scope) (bool, *value.Unknown) {
	class, parts := m.patternValue(pattern.First(), s), subpatterns(pattern)
	is, unknown := m.IsInstance(v, class)
	return m.matchParts(is, unknown, len(parts), func(i int) (bool, *value.Unknown) {
		if keyword := parts[i].First(); keyword.Kind() == "keyword_pattern" {
			return m.matchFound(keyword.First().Next().Next(), m.Attr(v, keyword.First().Text()), s)
		}
		if known := classOf(class); known != nil && known.Convert != nil {
			return m.match(parts[i], v, s)
		}
		name := m.GetItem(m.GetAttr(class, "__match_args__"), m.Int(i))
		if text, ok := name.(value.String); ok {
			return m.matchFound(parts[i], m.Attr(v, text.Text), s)
		}
		return m.matchFound(parts[i], m.MaybeAbsent(m.Unknownf("it is not known what this pattern matches")), s)
	})
}
