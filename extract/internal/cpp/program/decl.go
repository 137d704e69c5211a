package program

import (
	"slices"
	"sync"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A Kind says what a declaration declares.
type Kind uint8

// The kinds of declaration. An Invocation is the use of a macro that was not expanded.
const (
	Variable Kind = iota
	Function
	Class
	Enum
	Enumerator
	Alias
	Invocation
)

// A Decl is one declared name.
type Decl struct {
	Kind Kind
	Name string
	At   source.Span // of the name
	// Namespace is the one that it is written in, such as "a::b".
	Namespace string
	// Qualifier holds the scopes before the name, as in a method defined outside its class.
	Qualifier []string
	// Owner is the class, enum or function that it is written in.
	Owner  *Decl
	Branch *cppsource.Branch

	Static, Inline, Virtual, Pure, Scoped bool
	// Defined is false for a prototype and for an extern variable.
	Defined bool
	// Exported is set for a function with C linkage, which other programs may call.
	Exported bool
	// Constrained is set for a template that may not take every type.
	Constrained bool
	// Usings lists the names that a class takes over from its bases.
	Usings []string
	// TypeParams names the parameters of a template.
	TypeParams []string
	// Bases holds an Alias for each base of a class.
	Bases   []*Decl
	Members []*Decl

	unit *unit
	// position counts the declarations before it in its unit.
	position int
	// block is where a declaration within a function is in scope.
	block source.Span
	// private says that other translation units cannot name it.
	private bool
	code    *code
	used    usedWords
}

type usedWords struct {
	once  sync.Once
	words []string
	err   error
}

// code is the text of a declaration, which all the names that it declares share.
type code struct {
	tokens []token

	once       sync.Once
	node       *Node
	locals     []*Decl
	size       int
	isBitField bool
}

// Listed reports whether the declaration lies in one of the files that the program was asked to load.
func (d *Decl) Listed() bool { return d.unit.listed }

// Private reports whether only its own source file can name the declaration.
func (d *Decl) Private() bool { return d.private && !isHeader(d.unit.file.Path) }

// Distance ranks how near the declaration is to code in another: 0 in the same
// file, 1 in an included one, 2 elsewhere. It is -1 when that code cannot name it.
func (d *Decl) Distance(from *Decl) int {
	switch {
	case d.unit == from.unit:
		return 0
	case from.unit.sees(d.unit):
		return 1
	case d.Private():
		return -1
	}
	return 2
}

// Covers reports whether a place lies within the declaration's own text.
func (d *Decl) Covers(at source.Span) bool {
	if d.code == nil || len(d.code.tokens) == 0 {
		return false
	}
	first, last := d.code.tokens[0].at, d.code.tokens[len(d.code.tokens)-1].at
	return at.File == first.File && first.File == last.File && first.Start <= at.Start && at.End <= last.End
}

// Syntax returns the declaration's tree, parsing it on first use. It is safe for concurrent use.
func (d *Decl) Syntax() *Node {
	d.code.once.Do(d.parse)
	return d.code.node
}

// Size returns the number of tokens that were parsed for Syntax.
func (d *Decl) Size() int {
	d.Syntax()
	return d.code.size
}

// IsBitField reports whether the declaration gives a width, which its syntax leaves out.
func (d *Decl) IsBitField() bool {
	d.Syntax()
	return d.code.isBitField
}

// Locals returns the types that a function declares within itself.
func (d *Decl) Locals() []*Decl {
	if d.Kind != Function {
		return nil
	}
	d.Syntax()
	return d.code.locals
}

// expanded returns the declaration's tokens, with its unread blocks read.
func (d *Decl) expanded() ([]token, error) {
	var tokens []token
	for _, t := range d.code.tokens {
		if t.block == nil {
			tokens = append(tokens, t)
			continue
		}
		r := &reader{cursors: []cursor{*t.block}}
		const bytesPerToken = 8
		if tokens = r.appendAll(slices.Grow(tokens, min((t.block.end-t.block.pos)/bytesPerToken, maxTokens))); r.err != nil {
			return nil, r.err
		}
	}
	return tokens, nil
}

// mentions reports whether the declaration uses a word other than as its own name.
// Spellings holds the word, and the macros that may expand to it.
func (d *Decl) mentions(word string, spellings []string) bool {
	if d.code == nil {
		return false
	}
	mayUse := func(t token) bool {
		if t.block == nil {
			return t.text == word && d.uses(t)
		}
		return t.block.unit.splices != nil || hasAnyWord(t.at.File.Text[t.block.pos:t.block.end], spellings)
	}
	if !slices.ContainsFunc(d.code.tokens, mayUse) {
		return false
	}
	words, err := d.words()
	return err != nil || slices.Contains(words, word)
}

// words returns the names and literals that the declaration uses. They are kept, as expanding macros is most of a search.
func (d *Decl) words() ([]string, error) {
	d.used.once.Do(func() {
		d.used.err = d.EachToken(func(kind cppsource.Kind, text string, at source.Span, _ *cppsource.Branch) {
			if (kind == cppsource.Word || kind == cppsource.String) && d.uses(token{text: text, at: at}) {
				d.used.words = append(d.used.words, text)
			}
		})
	})
	return d.used.words, d.used.err
}

// Follows reports whether the declaration comes after another in one file, so that the other cannot name it.
func (d *Decl) Follows(other *Decl) bool {
	for other.Owner != nil && len(other.TypeParams) == 0 {
		other = other.Owner
	}
	return d.unit == other.unit && d.position > other.position && len(other.TypeParams) == 0 && d.code != other.code
}

// InScope reports whether a declaration within a function can be named at a place. What a macro wrote has no telling place.
func (d *Decl) InScope(at source.Span) bool {
	return !d.Owner.Covers(at) || !d.Owner.Covers(d.block) || d.block.Start <= at.Start && at.End <= d.block.End
}

// File returns the file that has the declaration, even if a macro from elsewhere wrote it.
func (d *Decl) File() *source.File { return d.unit.file }

// uses reports whether a token is other than the declaration's own name. Pasted tokens may share a place.
func (d *Decl) uses(t token) bool { return t.at != d.At || t.text != d.Name || d.Kind == Invocation }
