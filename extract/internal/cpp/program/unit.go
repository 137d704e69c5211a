package program

import (
	"path"
	"slices"
	"strings"
	"sync"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// Limits on files that are pasted into others, which may include themselves.
const (
	maxSpliceDepth = 16
	maxSplices     = 10_000
)

// Limits on undecided conditions: how deep they nest, and how many meanings they give one macro.
const (
	maxBranchDepth  = 100
	maxAlternatives = 16
)

// A unit is a file with its directives obeyed. A header is one unit, whoever
// includes it; a list that is meant to be pasted in is one for each use.
type unit struct {
	program   *Program
	file      *source.File
	stretches []cppsource.Stretch
	macros    map[string][]*macro
	includes  []*unit
	// splices holds pasted files by the offset after their #include.
	splices map[int]*unit
	// outer is the unit that this one is pasted into, at outerOffset.
	outer       *unit
	outerOffset int
	depth       int

	listed, paired, included bool
	decls                    []*Decl
	err                      error

	mu      sync.Mutex
	reaches map[*unit]bool
}

func (p *Program) load(name string) (*unit, error) {
	if u := p.units[name]; u != nil {
		return u, nil
	}
	file, err := p.files.Read(name)
	if err != nil {
		return nil, err
	}
	u := &unit{program: p, file: file}
	p.units[name] = u
	p.order = append(p.order, u)
	if !cppsource.IsJSONLibrary(file) {
		u.stretches = cppsource.Select(file, u)
	}
	// In a cycle, what was worked out meanwhile is incomplete.
	u.reaches = nil
	return u, u.err
}

// Obey implements cppsource.Preprocessor.
func (u *unit) Obey(d cppsource.Directive, in *cppsource.Branch) {
	switch d.Name {
	case "define", "undef":
		m := parseMacro(d)
		m.unit, m.branch = u, in
		if u.macros == nil {
			u.macros = map[string][]*macro{}
		}
		u.program.macroNames.add(m.name)
		u.macros[m.name] = append(u.macros[m.name], m)
		u.program.macros[m.name] = append(u.program.macros[m.name], m)
	case "include":
		if u.err == nil {
			u.err = u.include(d, in)
		}
	}
}

func (u *unit) include(d cppsource.Directive, in *cppsource.Branch) error {
	name, ok := u.program.includes.Find(d)
	if !ok {
		return nil
	}
	file, err := u.program.files.Read(name)
	if err != nil {
		return err
	}
	if u.pastes(d, file) {
		return u.splice(d, in, file)
	}
	target, err := u.program.load(name)
	if err == nil {
		u.includes, u.reaches, target.included = append(u.includes, target), nil, true
	}
	return err
}

// pastes reports whether an included file's meaning depends on where it is included.
func (u *unit) pastes(d cppsource.Directive, file *source.File) bool {
	directives := cppsource.Directives(file)
	for i, own := range directives[:min(len(directives), 3)] {
		guard := cppsource.IsGuard(directives[i:]) && len(directives[i+1].Tokens()) <= 2
		if guard || own.Name == "pragma" && own.Subject() == "once" {
			return false
		}
	}
	for name := range u.macros {
		if hasWord(file.Text, name) {
			return true
		}
	}
	extension := strings.ToLower(path.Ext(file.Path))
	return d.Depth > 0 || isHeader(file.Path) && !strings.HasPrefix(extension, ".h")
}

func (u *unit) splice(d cppsource.Directive, in *cppsource.Branch, file *source.File) error {
	if u.program.splices++; u.depth >= maxSpliceDepth || u.program.splices > maxSplices {
		return fault.At(d.At.Position(), "%s is included too deeply or too often; if it includes itself, give it an include guard", file.Path)
	}
	inner := &unit{program: u.program, file: file, outer: u, outerOffset: int(d.At.Start), depth: u.depth + 1}
	inner.stretches = cppsource.Select(file, inner)
	for i, stretch := range inner.stretches {
		switch {
		case stretch.Branch == nil:
			inner.stretches[i].Branch = in
		case stretch.Branch.Group.Parent == nil:
			stretch.Branch.Group.Parent = in
		}
	}
	if u.splices == nil {
		u.splices = map[int]*unit{}
	}
	u.splices[int(d.At.End)] = inner
	u.program.spliced[file] = true
	u.includes, u.reaches = append(u.includes, inner), nil
	return inner.err
}

// sees reports whether a unit includes another, directly or not.
func (u *unit) sees(other *unit) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.reaches == nil {
		u.reaches = map[*unit]bool{u: true}
		for pending := slices.Clone(u.includes); len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; !u.reaches[next] {
				u.reaches[next] = true
				pending = append(pending, next.includes...)
			}
		}
	}
	return u.reaches[other]
}

// definitions returns the macros that a name may stand for at an offset. There
// are several when an undecided #if lies between them.
func (u *unit) definitions(name string, offset int, in *cppsource.Branch) []*macro {
	if !u.program.macroNames.mayHave(name) {
		return nil
	}
	all := u.program.macros[name]
	if len(all) > 0 {
		if own := inForce(u.macros[name], offset, in); len(own) > 0 {
			return own
		}
		if u.outer != nil {
			return u.outer.definitions(name, u.outerOffset, in)
		}
		for _, m := range slices.Backward(all) {
			if m.unit != u && u.sees(m.unit) {
				return inForce(m.unit.macros[name], len(m.unit.file.Text), in)
			}
		}
	}
	if m := u.program.given[name]; m != nil {
		return []*macro{m}
	}
	return nil
}

func inForce(history []*macro, offset int, in *cppsource.Branch) []*macro {
	var possible []*macro
	before, _ := slices.BinarySearchFunc(history, offset, func(m *macro, offset int) int { return int(m.at.Start) - offset })
	for i, m := range slices.Backward(history[:before]) {
		if before-i > maxAlternatives {
			return nil
		}
		if m.branch != nil && slices.ContainsFunc(possible, func(later *macro) bool { return later.branch == m.branch }) {
			continue
		}
		if possible = append(possible, m); in.Within(m.branch) {
			break
		}
	}
	return possible
}

// Decide implements cppsource.Preprocessor.
func (u *unit) Decide(d cppsource.Directive, in *cppsource.Branch) cppsource.Truth {
	depth := 0
	for b := in; b != nil; b = b.Group.Parent {
		depth++
	}
	if depth > maxBranchDepth {
		u.err = fault.At(d.At.Position(), "undecided conditions nest deeper than the limit of %d levels here; give their macros under `defines`", maxBranchDepth)
		return cppsource.False
	}
	offset := int(d.At.Start)
	defined := func(name string) string {
		switch found := u.definitions(name, offset, in); {
		case len(found) != 1 || !in.Within(found[0].branch):
			return "undecided"
		case found[0].undefines:
			return "0"
		}
		return "1"
	}
	switch strings.TrimPrefix(d.Name, "el") {
	case "ifdef":
		return cppsource.Condition([]string{defined(d.Subject())})
	case "ifndef":
		return cppsource.Condition([]string{"!", defined(d.Subject())})
	}
	r := &reader{cursors: []cursor{{unit: u, pos: offset}}, inCondition: true}
	r.push(tokensOf(d, in)...)
	var texts []string
	for t := r.next(); t.kind != cppsource.End; t = r.next() {
		if t.text == "defined" {
			if t = r.raw(); t.text == "(" {
				t = r.raw()
				r.raw()
			}
			t.text = defined(t.text)
		} else if t.kind == cppsource.Word && defined(t.text) == "0" {
			t.text = "0"
		}
		texts = append(texts, t.text)
	}
	if r.err != nil {
		return cppsource.Undecided
	}
	return cppsource.Condition(texts)
}
