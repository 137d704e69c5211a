package contracts

import (
	"slices"
	"sync"

	"audit/contracts/internal/decls"
	"audit/internal/fault"
	"audit/internal/lang/cppsource"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
	"audit/rules"
)

// A dialect is a way to parse a file.
type dialect struct {
	language *syntax.Language
	// verbatim keeps what is otherwise blanked for a truer tree: the
	// preprocessor lines of C++, and the non-null assertions of TypeScript.
	verbatim bool
}

func (how dialect) isTypeScript() bool {
	return how.language == syntax.TypeScript || how.language == syntax.TSX
}

// text returns what the grammar is given of a file.
func (how dialect) text(file *source.File) string {
	switch {
	case how.verbatim:
	case how.language == syntax.CPP:
		return cppsource.Readable(file)
	case how.isTypeScript():
		return tssource.WithoutAssertions(file.Text)
	}
	return file.Text
}

// omitted returns the branches of an #if that the tree lacks.
func (how dialect) omitted(file *source.File) []source.Span {
	if how.language != syntax.CPP || how.verbatim {
		return nil
	}
	return cppsource.Omitted(file)
}

// A parse is a file's tree, with the matches of all queries.
type parse struct {
	// tree is nil when only queries asked for it, and it has no errors.
	tree    *syntax.Tree
	matches map[int][]source.Span
	// unread returns the code that the tree does not show as it is.
	unread func() []decls.Gap
}

func hasGrammar(path string) bool { return syntax.LanguageOf(path) != nil }

func (c *contract) noGrammar(path string, askedAt rules.Position) error {
	return fault.At(askedAt, "contract %q needs the syntax of %s, but audit parses only C, C++, C#, Go, JavaScript, TypeScript and Python; "+
		"exclude the file", c.ID, path)
}

// parse parses the file once, or twice if its first tree has errors that can be repaired.
func (d *document) parse(how dialect) (*parse, error) {
	if p := d.parses[how]; p != nil {
		return p, nil
	}
	text := how.text(d.File)
	p, err := d.parseText(how, text)
	if err == nil && how.isTypeScript() && p.tree != nil && p.tree.Root().HasError() {
		if repaired := tssource.Repaired(text); repaired != text {
			p, err = d.parseText(how, repaired)
		}
	}
	if err != nil {
		return nil, err
	}
	p.unread = sync.OnceValue(func() (gaps []decls.Gap) {
		if p.tree != nil {
			gaps = decls.Errors(p.tree)
		}
		for _, branch := range how.omitted(d.File) {
			gaps = append(gaps, decls.Gap{Error: branch, Span: branch})
		}
		return gaps
	})
	d.parses[how] = p
	return p, nil
}

// parseText also runs the queries, if any contract has one, since they need the live tree.
func (d *document) parseText(how dialect, text string) (*parse, error) {
	queries := d.run.queries[how]
	if queries == nil || !slices.ContainsFunc(d.visits, func(v *visit) bool { return v.Query != nil }) {
		tree, err := how.language.Parse(d.File, text)
		return &parse{tree: tree}, err
	}
	compiled, err := queries.compile()
	if err != nil {
		return nil, err
	}
	tree, matches, err := compiled.Search(d.File, text, slices.ContainsFunc(d.visits, (*visit).needsDeclarations))
	return &parse{tree: tree, matches: matches}, err
}

func (v *visit) needsDeclarations() bool {
	return v.Within != nil && len(v.Within.Between) == 0 || v.MaxLines != nil && v.MaxLines.Per == "function"
}

// declarationsOf returns a file's declarations, which the config asks for at a place.
func (c *contract) declarationsOf(doc *document, askedAt rules.Position) (decls.Index, error) {
	language := syntax.LanguageOf(doc.Path)
	if language == nil {
		return decls.Index{}, c.noGrammar(doc.Path, askedAt)
	}
	if doc.declarations == nil {
		how := dialect{language: language}
		p, err := doc.parse(how)
		if err != nil {
			return decls.Index{}, err
		}
		doc.declarations = new(decls.Of(p.tree, language))
		doc.declarations.AddOmitted(how.omitted(doc.File))
	}
	return *doc.declarations, nil
}
