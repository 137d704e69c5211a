package program

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"audit/internal/lang"
	"audit/internal/lang/cppsource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// Mentioning returns the functions, variables and invocations whose code has a word or a literal, outside comments.
func (p *Program) Mentioning(word string) []*Decl {
	// A few searches are quickest without an index; many would take quadratic time.
	const searchesBeforeIndex = 24
	var spellings []string
	if p.searches < searchesBeforeIndex {
		spellings = p.spellings(word)
	}
	if p.searches += 1 + len(spellings)/4; p.searches >= searchesBeforeIndex {
		p.indexWords()
		return slices.Clone(p.byWord[word])
	}
	found, _ := parallel.Map(sorted(p.order), func(u *unit) ([]*Decl, error) {
		if u.splices == nil && !hasAnyWord(u.file.Text, spellings) {
			return nil, nil
		}
		return slices.DeleteFunc(slices.Clone(u.decls), func(d *Decl) bool { return !d.isCode() || !d.mentions(word, spellings) }), nil
	})
	return slices.Concat(found...)
}

func (d *Decl) isCode() bool { return d.Kind == Function || d.Kind == Variable || d.Kind == Invocation }

// indexWords brings byWord up to date.
func (p *Program) indexWords() {
	var fresh []*Decl
	for _, u := range sorted(p.order[p.wordsIndexed:]) {
		fresh = append(fresh, u.decls...)
	}
	p.wordsIndexed = len(p.order)
	words, _ := parallel.Map(fresh, func(d *Decl) (words []string, _ error) {
		if d.isCode() {
			words, _ = d.words()
		}
		return words, nil
	})
	for i, d := range fresh {
		for _, word := range words[i] {
			if users := p.byWord[word]; len(users) == 0 || users[len(users)-1] != d {
				p.byWord[word] = append(users, d)
			}
		}
	}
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
	users, err := p.others(func(file *source.File) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !hasWord(file.Text, word) })
	})
	return cmp.Or(err, p.add(users, false))
}

// LoadCallers loads the other files of the product itself that have one of some words. It reports whether there were any.
func (p *Program) LoadCallers(words map[string]bool) (bool, error) {
	users, err := p.others(func(file *source.File) bool { return isProductWith(file, words) })
	return len(users) > 0, cmp.Or(err, p.add(users, false))
}

// UsedElsewhere returns those of some words that the product's other files use, and whether
// one of those files defines a function with the name of an entry point. It loads nothing.
func (p *Program) UsedElsewhere(words map[string]bool, entries []string) (used map[string]bool, hasEntry bool, err error) {
	var mu sync.Mutex
	used, words = map[string]bool{}, maps.Clone(words)
	for _, name := range entries {
		words[name] = true
	}
	_, err = p.others(func(file *source.File) bool {
		if !isProductWith(file, words) {
			return false
		}
		tokens := cppsource.Code(file)
		mu.Lock()
		defer mu.Unlock()
		for i, t := range tokens {
			switch {
			case !words[t.Text] || i == 0:
			case i+1 < len(tokens) && tokens[i+1].Text == "(" && cppsource.IsDeclaration(tokens[:i]):
				hasEntry = hasEntry || slices.Contains(entries, t.Text)
			default:
				used[t.Text] = true
			}
		}
		return false
	})
	return used, hasEntry, err
}

func isProductWith(file *source.File, words map[string]bool) bool {
	if lang.RoleOf(file.Path) == lang.Product {
		for word := range strings.FieldsFuncSeq(file.Text, func(r rune) bool { return r < 0x80 && !cppsource.IsWordByte(byte(r)) }) {
			if words[word] {
				return true
			}
		}
	}
	return false
}

// others returns the C++ files that are not loaded, and pass a test.
func (p *Program) others(wanted func(*source.File) bool) ([]string, error) {
	paths, err := p.files.Paths()
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return p.units[name] != nil || lang.Of(name) != lang.CPP })
	users, _ := parallel.Map(others, func(name string) (string, error) {
		if file, err := p.files.Read(name); err != nil || !wanted(file) {
			return "", nil
		}
		return name, nil
	})
	return slices.DeleteFunc(users, func(name string) bool { return name == "" }), nil
}

// SearchDefinitions loads the files that name both a declaration and its scope, since
// they may define it. It reports whether any was new.
func (p *Program) SearchDefinitions(d *Decl) (bool, error) {
	const maxSearches = 64
	if p.sought[d] || len(p.sought) == maxSearches {
		return false, nil
	}
	p.sought[d] = true
	words, before := []string{d.Name}, len(p.order)
	if d.Owner != nil {
		words = append(words, d.Owner.Name)
	} else if d.Namespace != "" {
		words = append(words, innermost(d.Namespace))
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
