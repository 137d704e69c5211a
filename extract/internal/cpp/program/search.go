package program

import (
	"slices"

	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Mentioning returns the functions, variables and invocations whose code has a word, outside comments and strings.
func (p *Program) Mentioning(word string) []*Decl {
	spellings := p.spellings(word)
	found, _ := parallel.Map(p.sortedUnits(), func(u *unit) ([]*Decl, error) {
		if u.splices == nil && !hasAnyWord(u.file.Text, spellings) {
			return nil, nil
		}
		var decls []*Decl
		for _, d := range u.decls {
			if (d.Kind == Function || d.Kind == Variable || d.Kind == Invocation) && d.mentions(word, spellings) {
				decls = append(decls, d)
			}
		}
		return decls, nil
	})
	return slices.Concat(found...)
}

// spellings returns a word, and the macros that may expand to it.
func (p *Program) spellings(word string) []string {
	words := []string{word}
	for i := 0; i < len(words); i++ {
		uses := func(t token) bool { return t.text == words[i] || i == 0 && t.text == "##" }
		for name, definitions := range p.macros {
			if slices.ContainsFunc(definitions, func(m *macro) bool { return slices.ContainsFunc(m.body, uses) }) && !slices.Contains(words, name) {
				words = append(words, name)
			}
		}
	}
	return words
}

func hasAnyWord(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return hasWord(text, word) })
}

// LoadUsers loads the project's other C++ files that have all of some words.
func (p *Program) LoadUsers(words ...string) error {
	paths, err := p.files.Paths()
	if err != nil {
		return err
	}
	var others []string
	for _, name := range paths {
		if p.units[name] == nil && syntax.LanguageOf(name) == syntax.CPP {
			others = append(others, name)
		}
	}
	users, _ := parallel.Map(others, func(name string) (string, error) {
		file, err := p.files.Read(name)
		if err != nil || slices.ContainsFunc(words, func(word string) bool { return !hasWord(file.Text, word) }) {
			return "", nil
		}
		return name, nil
	})
	return p.add(slices.DeleteFunc(users, func(name string) bool { return name == "" }), false)
}

// Enclosing returns the function or variable whose text holds a place, or nil.
func (p *Program) Enclosing(at source.Span) *Decl {
	if at.File == nil || p.units[at.File.Path] == nil {
		return nil
	}
	decls := p.units[at.File.Path].decls
	if i := slices.IndexFunc(decls, func(d *Decl) bool { return d.Covers(at) }); i >= 0 {
		return decls[i]
	}
	return nil
}

// IsMacro reports whether some file defines a macro.
func (p *Program) IsMacro(name string) bool { return len(p.macros[name]) > 0 }
