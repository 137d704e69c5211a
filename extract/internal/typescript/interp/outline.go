package interp

import (
	"slices"
	"strings"

	"audit/internal/source"
)

// An outline is what a glance at a file tells, at a small part of the cost of parsing it.
// It relies on top-level statements starting their lines, as formatters leave them.
type outline struct {
	// static lists the specifiers of imports and re-exports, and dynamic those of import() and require().
	static, dynamic []string
	// acts is set when running the file may do more than declare things.
	acts bool
	// calls is set when a declaration calls a function or has a decorator, and collects when one makes an empty container.
	calls, collects bool
}

var outlines = source.Derive(func(file *source.File) (*outline, error) {
	o := &outline{}
	isType, isFirst, inTemplate := false, true, false
	for line := range strings.Lines(file.Text) {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || trimmed[0] == '*' || strings.HasPrefix(trimmed, "//") || strings.HasPrefix(trimmed, "/*") {
			continue
		}
		if line[0] != ' ' && line[0] != '\t' {
			o.acts = o.acts || !inTemplate && lineActs(trimmed)
			o.calls = o.calls || lineCalls(trimmed)
			if line[0] != '}' {
				isType = strings.HasPrefix(line, "import type ") || strings.HasPrefix(line, "export type ")
			}
		} else if isFirst {
			o.acts = true // the file is indented, so nothing can be told
		}
		o.collects = o.collects || lineCollects(line)
		isFirst = false
		if (strings.Count(line, "`")-strings.Count(line, "\\`"))%2 == 1 {
			inTemplate = !inTemplate
		}
		if !isType {
			o.static = quotedAfter(quotedAfter(o.static, line, "from "), line, "import ")
		}
		o.dynamic = quotedAfter(quotedAfter(o.dynamic, line, "import("), line, "require(")
	}
	o.acts = o.acts || inTemplate
	return o, nil
})

// quotedAfter appends the quoted texts that directly follow a marker in a line.
func quotedAfter(found []string, line, marker string) []string {
	for {
		_, after, ok := strings.Cut(line, marker)
		if line = after; !ok || after == "" {
			return found
		}
		if quote := after[:1]; quote == `"` || quote == `'` {
			text, _, _ := strings.Cut(after[1:], quote)
			found = append(found, text)
		}
	}
}

// lineActs reports whether a top-level line may change something outside its file.
func lineActs(line string) bool {
	const longestPlainLine = 400
	if len(line) > longestPlainLine || strings.Contains(strings.TrimRight(line, "; "), "); ") {
		return true // it may hold several statements
	}
	if strings.ContainsAny(line[:1], "})]>|#`'\"") {
		return false
	}
	word, rest, _ := strings.Cut(strings.TrimPrefix(line, "export "), " ")
	switch word {
	case "import":
		return strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, `'`)
	case "const", "let", "var", "default":
		callee, _, calls := strings.Cut(rest[strings.IndexByte(rest, '=')+1:], "(")
		callee = strings.ToLower(callee)
		return calls && slices.ContainsFunc([]string{"regist", "add", "push", ".set", ".use", ".tool", "await"}, func(verb string) bool {
			return strings.Contains(callee, verb)
		})
	case "function", "function*", "async", "class", "abstract", "interface", "type", "enum", "declare", "namespace", "*":
		return false
	}
	return !strings.HasPrefix(line, "export {")
}

// lineCalls reports whether a top-level line is a decorator, or declares the result of a call.
func lineCalls(line string) bool {
	_, initial, declares := strings.Cut(line, " = ")
	if !declares {
		initial, declares = strings.CutPrefix(line, "export default ")
	}
	return line[0] == '@' || declares && strings.IndexByte(initial, '(') > 0 && !strings.Contains(initial[:strings.IndexByte(initial, '(')], "function") && !strings.HasPrefix(initial, "async")
}

// lineCollects reports whether a line makes an empty container that lasts: at the top level, or as a field of a class.
func lineCollects(line string) bool {
	isLocal := line[0] == ' ' || line[0] == '\t'
	if !strings.Contains(line, " = ") && !strings.Contains(line, "=[]") || isLocal && ContainsAny(line, "const ", "let ", "var ") {
		return false
	}
	return ContainsAny(line, "= []", "=[]", "= {}", "= new Map", "= new Set")
}

// enlists reports whether a file may put what it declares into a registry that it imports.
func (m *Machine) enlists(name string) bool {
	o := m.outline(name)
	if m.IsRegistry == nil || !o.calls && !o.acts {
		return false
	}
	return slices.ContainsFunc(o.static, func(specifier string) bool {
		target := m.fileOf(name, specifier)
		if target == "" || !m.outline(target).collects {
			return false
		}
		file, err := m.Files.Read(target)
		return err == nil && m.IsRegistry(file)
	})
}

func (m *Machine) outline(name string) *outline {
	if file, err := m.Files.Read(name); err == nil && !strings.HasSuffix(name, ".json") && m.replacement(name) == nil {
		o, _ := outlines.Of(file)
		return o
	}
	return &outline{}
}

// acting returns the files that act when a file is imported: itself, or else those behind its imports.
func (m *Machine) acting(name string) []string {
	found, known := m.actors[name]
	if known {
		return found
	}
	m.actors[name] = nil
	if o := m.outline(name); m.mayMatter(name, o.acts) || m.enlists(name) {
		found = []string{name}
	} else {
		for _, specifier := range o.static {
			if target := m.fileOf(name, specifier); target != "" {
				found = append(found, m.acting(target)...)
			}
		}
		seen := map[string]bool{}
		found = slices.DeleteFunc(found, func(name string) bool {
			repeated := seen[name]
			seen[name] = true
			return repeated
		})
	}
	m.actors[name] = found
	return found
}

func (m *Machine) mayMatter(name string, acts bool) bool {
	file, err := m.Files.Read(name)
	if err != nil || m.MayMatter == nil || m.replacement(name) != nil {
		return acts
	}
	return m.MayMatter(file, acts)
}

// Acts reports whether running a file may do more than declare things, without parsing it.
func (m *Machine) Acts(name string) bool { return m.outline(name).acts }

// ImportsOf lists the files of the project that a file imports or requires, without parsing it.
func (m *Machine) ImportsOf(name string) (paths []string) {
	o := m.outline(name)
	for _, specifier := range slices.Concat(o.static, o.dynamic) {
		if target := m.fileOf(name, specifier); target != "" {
			paths = append(paths, target)
		}
	}
	return paths
}
