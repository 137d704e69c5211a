package interp

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/lang/mask"
	"audit/internal/syntax"
)

// A Skip is code that should have run but did not, or not to its end.
type Skip struct {
	Unknown *value.Unknown
	// Code is what was skipped, if that is in the project's source.
	Code syntax.Node
	// IsWhole is set when nothing can be told of what the code would have done.
	IsWhole bool
}

func (m *Machine) noteSpentBudget() {
	if spent := m.Heap.Budget.Spent(); spent != nil {
		m.Skipped = append(m.Skipped, Skip{Unknown: spent, IsWhole: true})
	}
}

func syntaxErrorAt(n syntax.Node) *value.Unknown {
	return value.Unknownf(n.Span(), "there is a syntax error here, or syntax that the parser does not know")
}

// isInBody reports whether an error is in a function's body, although the parser has put it beside that.
func isInBody(n syntax.Node) bool {
	colon := n.Parent().Child(":")
	return n.Parent().Kind() == "function_definition" && colon.Exists() && n.Span().Start > colon.Span().Start
}

// swallowsWhatFollows reports whether the parser, to recover from an error, has taken code after a function into its body.
func swallowsWhatFollows(function syntax.Node) bool {
	at := function.Span()
	margin := int(at.Start) - strings.LastIndexByte(at.File.Text[:at.Start], '\n') - 1
	_, body, _ := strings.Cut(at.Text(), "\n")
	for line := range strings.Lines(body) {
		if code := strings.TrimLeft(line, " \t"); code != "" && len(line)-len(code) <= margin && (code[0] == '@' || mask.IsWordByte(code[0])) {
			return true
		}
	}
	return false
}

// syntaxError returns the error in a statement, or nil. It leaves out the parts that are checked when they are evaluated.
func syntaxError(root syntax.Node) *value.Unknown {
	if !root.HasError() {
		return nil
	}
	var found syntax.Node
	root.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		switch {
		case found.Exists(), kind == "ERROR" && isInBody(n):
			return false
		case kind == "ERROR" || n.IsMissing():
			found = n
		case kind == "function_definition" && n.HasError() && swallowsWhatFollows(n):
			found = n.FirstError()
		}
		return !found.Exists() && n.HasError() && (n == root || kind != "block" && kind != "string" && kind != "type")
	})
	if !found.Exists() {
		return nil
	}
	return syntaxErrorAt(found)
}

// Words yields the identifiers in a text, and whatever looks like one in its strings and comments, each with the text after it.
func Words(text string) iter.Seq2[string, string] {
	return func(yield func(word, after string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && (mask.IsWordByte(text[i]) || text[i] >= utf8.RuneSelf) {
				continue
			}
			if i > start && !yield(text[start:i], text[i:]) {
				return
			}
			start = i + 1
		}
	}
}

func mentions(text, word string) bool {
	for other := range Words(text) {
		if other == word {
			return true
		}
	}
	return false
}

// SkipCall accounts for a call that is not run, and returns its result.
func (m *Machine) SkipCall(f *Function, args []Value, unknown *value.Unknown) Value {
	for _, arg := range args {
		m.Escape(arg, unknown)
	}
	m.escapeNamed(f.Node.Field("body").Text(), f.Scope, unknown, map[Value]bool{f: true})
	m.MayRaise(unknown)
	return unknown
}

// onlyReadsAttribute reports whether the text after a name reads an attribute of it, as ".debug" does.
func onlyReadsAttribute(after string) bool {
	if !strings.HasPrefix(after, ".") {
		return false
	}
	for _, rest := range Words(after) {
		method, isCalled := strings.CutPrefix(rest, ".")
		for name := range Words(method) {
			isCalled = isCalled && !isPureMethod(name)
			break
		}
		return !isCalled && !strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, " = ") && !strings.HasPrefix(rest, " += ")
	}
	return false
}

// skip accounts for code that cannot be run: whatever it could reach is no longer known.
func (m *Machine) skip(n syntax.Node, s *Scope, unknown *value.Unknown) Value {
	m.Skipped = append(m.Skipped, Skip{Unknown: unknown, Code: n})
	if !n.Exists() || m.Ended() {
		return unknown
	}
	m.escapeNamed(n.Text(), s, unknown, map[Value]bool{})
	n.Walk(func(part syntax.Node) bool {
		if field := part.FieldName(); part.Kind() == "identifier" && (field == "left" || field == "name" || field == "alias" || part.Parent().Kind() == "ERROR" &&
			(part.Next().Kind() == "=" || s.owner(part.Text()) == nil && IsAbsent(m.Lookup(part.Text(), s)))) && part.Parent().Kind() != "keyword_argument" {
			m.setName(part, unknown, s)
		}
		return true
	})
	if s.kind != functionScope && n.HasError() {
		s.Vars.Open(m.Heap, unknown)
	}
	return unknown
}

// escapeNamed lets the values escape that some code names, and those that the functions among them name.
func (m *Machine) escapeNamed(code string, s *Scope, unknown *value.Unknown, seen map[Value]bool) {
	m.Heap.Budget.Work(len(code) / 32)
	assignsOutward := strings.Contains(code, "global ") || strings.Contains(code, "nonlocal ")
	for word, after := range Words(code) {
		owner := s.owner(word)
		if owner == nil || onlyReadsAttribute(after) {
			continue
		}
		v := m.Read(owner.Vars, word)
		m.Escape(v, unknown)
		switch f, isFunction := v.(*Function); {
		case isFunction && !seen[f] && !f.Scope.Module.IsModel:
			seen[f] = true
			m.escapeNamed(f.Node.Text(), f.Scope, unknown, seen)
		case assignsOutward && value.IsScalar(v) && strings.HasPrefix(after, " ") && strings.Contains(after[:min(len(after), 3)], "="):
			m.Put(owner.Vars, word, unknown)
		}
	}
}

// skipText accounts for a call of eval or exec.
func (m *Machine) skipText(name string, c *Call, s *Scope) Value {
	unknown := m.Unknownf("%s is not evaluated", name)
	code, isKnown := c.Arg(0).(value.String)
	namespaces := slices.Clone(c.Args[min(1, len(c.Args)):])
	if len(namespaces) == 0 {
		namespaces = []Value{s.Vars, s.Module.Scope.Vars}
	}
	for _, namespace := range namespaces {
		vars, ok := namespace.(*value.Object)
		if !ok {
			continue
		}
		for _, entry := range slices.Clone(vars.Entries()) {
			if isKnown && !mentions(code.Text, entry.Key.Text) {
				continue
			}
			if m.Escape(entry.Value, unknown); name == "exec" && value.IsScalar(entry.Value) && !strings.HasPrefix(entry.Key.Text, "__") {
				vars.Set(m.Heap, entry.Key, unknown)
			}
		}
		if name == "exec" {
			vars.Open(m.Heap, unknown)
		}
	}
	return unknown
}

// ClassOfThrown names the class of an exception, or gives "" if that is not known.
func ClassOfThrown(thrown *eval.Exception) string {
	options := value.Options(thrown.Value)
	if instance, ok := options[len(options)-1].(*Instance); ok {
		return instance.Class.Name.Text
	}
	return ""
}

// Describe names an exception for a message. It may be nil, for code that exits.
func (m *Machine) Describe(thrown *eval.Exception) string {
	if thrown == nil {
		return "it exits"
	}
	options := value.Options(thrown.Value)
	instance, ok := options[len(options)-1].(*Instance)
	if !ok {
		return cmp.Or(value.UnknownOf(options[len(options)-1]), m.Nothing()).Reason
	}
	text := instance.Class.Name.Text
	if args, ok := m.Read(instance.Attrs, "args").(*value.Array); ok && len(args.Items()) > 0 {
		switch message := args.Items()[0].Value.(type) {
		case value.String:
			text += ": " + message.Text
		case *value.Unknown:
			text += ": " + message.Reason
		}
	}
	return text
}
