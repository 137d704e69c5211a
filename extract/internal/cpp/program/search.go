package program

import (
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/lang/cppsource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// Mentioning returns the functions, variables and invocations whose code has a word, outside comments and strings.
func (p *Program) Mentioning(word string) []*Decl {
	spellings := p.spellings(word)
	found, _ := parallel.Map(p.unitsWith(spellings), func(u *unit) ([]*Decl, error) {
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

// unitsWith returns the units that may have one of some words, in the order of their paths.
// A few searches are quickest without an index; many would take quadratic time.
func (p *Program) unitsWith(words []string) []*unit {
	const searchesBeforeIndex = 24
	if p.searches++; p.searches < searchesBeforeIndex {
		return sorted(p.order)
	}
	for ; p.wordsIndexed < len(p.order); p.wordsIndexed++ {
		u := p.order[p.wordsIndexed]
		note := func(word string) {
			if units := p.byWord[word]; len(units) == 0 || units[len(units)-1] != u {
				p.byWord[word] = append(units, u)
			}
		}
		for word := range strings.FieldsFuncSeq(u.file.Text, func(r rune) bool { return r < 0x80 && !cppsource.IsWordByte(byte(r)) }) {
			note(word)
		}
		if u.splices != nil {
			note("") // it may have any word
		}
	}
	units := slices.Clone(p.byWord[""])
	for _, word := range words {
		units = append(units, p.byWord[word]...)
	}
	return slices.Compact(sorted(units))
}

// spellings returns a word, and the macros that may expand to it.
func (p *Program) spellings(word string) []string {
	if p.macrosUsing == nil {
		p.macrosUsing = map[string][]string{}
		for name, definitions := range p.macros {
			for _, m := range definitions {
				for _, t := range m.body {
					if users := p.macrosUsing[t.text]; (t.kind == cppsource.Word || t.text == "##") && (len(users) == 0 || users[len(users)-1] != name) {
						p.macrosUsing[t.text] = append(users, name)
					}
				}
			}
		}
	}
	var words []string
	seen := map[string]bool{}
	// A macro that pastes tokens may make any word.
	for pending := append([]string{word}, p.macrosUsing["##"]...); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next], words, pending = true, append(words, next), append(pending, p.macrosUsing[next]...)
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
		if p.units[name] == nil && lang.Of(name) == lang.CPP {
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

// SearchDefinitions loads the files that name both a declaration and its scope, since
// they may define it. It reports whether any was new.
func (p *Program) SearchDefinitions(d *Decl) (bool, error) {
	const mostSearches = 64
	if p.sought[d] || len(p.sought) == mostSearches {
		return false, nil
	}
	p.sought[d] = true
	words, before := []string{d.Name}, len(p.order)
	if d.Owner != nil {
		words = append(words, d.Owner.Name)
	} else if d.Namespace != "" {
		words = append(words, d.Namespace[strings.LastIndexByte(d.Namespace, ':')+1:])
	}
	err := p.LoadUsers(words...)
	return len(p.order) > before, err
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
