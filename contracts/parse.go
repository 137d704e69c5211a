package contracts

import (
	"slices"
	"sync"

	"audit/contracts/internal/outline"
	"audit/internal/cppsource"
	"audit/internal/fault"
	"audit/internal/source"
	"audit/internal/syntax"
	"audit/rules"
)

// A dialect is a way to parse a file.
type dialect struct {
	language *syntax.Language
	// directives keeps the preprocessor lines of C++, which are otherwise blanked for a cleaner tree.
	directives bool
}

// A parse is a file's tree, with the matches of all queries.
type parse struct {
	// tree is nil when only queries asked for it, and it has no errors.
	tree    *syntax.Tree
	matches map[int][]source.Span
	// unread returns the code that the tree does not show as it is.
	unread func() []outline.Doubt
}

func hasGrammar(path string) bool { return syntax.LanguageOf(path) != nil }

func (c *contract) noGrammar(path string, askedAt rules.Position) error {
	return fault.At(askedAt, "contract %q needs the syntax of %s, but audit parses only C, C++, C#, Go, JavaScript, TypeScript and Python; exclude the file", c.ID, path)
}

// parse parses the file once. Queries need the live tree, so they run now if any contract has one.
func (d *document) parse(how dialect) (p *parse, err error) {
	if p = d.parses[how]; p != nil {
		return p, nil
	}
	p, text := &parse{}, d.Text
	isRewritten := how.language == syntax.CPP && !how.directives
	if isRewritten {
		text = cppsource.Readable(d.File)
	}
	p.unread = sync.OnceValue(func() []outline.Doubt {
		var doubts []outline.Doubt
		if p.tree != nil {
			doubts = outline.Errors(p.tree)
		}
		if isRewritten {
			for _, branch := range cppsource.Omitted(d.File) {
				doubts = append(doubts, outline.Doubt{Error: branch, Span: branch})
			}
		}
		return doubts
	})
	if queries := d.run.queries[how]; queries != nil && slices.ContainsFunc(d.visits, func(v *visit) bool { return v.Query != nil }) {
		var compiled *syntax.Query
		if compiled, err = queries.compile(); err == nil {
			p.tree, p.matches, err = compiled.Search(d.File, text, slices.ContainsFunc(d.visits, (*visit).needsOutline))
		}
	} else {
		p.tree, err = how.language.Parse(d.File, text)
	}
	if err == nil {
		d.parses[how] = p
	}
	return p, err
}

func (v *visit) needsOutline() bool {
	return v.Within != nil && len(v.Within.Between) == 0 || v.MaxLines != nil && v.MaxLines.Per == "function"
}

// outlineOf returns a file's declarations, which the config asks for at a place.
func (c *contract) outlineOf(doc *document, askedAt rules.Position) (outline.Outline, error) {
	language := syntax.LanguageOf(doc.Path)
	if language == nil {
		return outline.Outline{}, c.noGrammar(doc.Path, askedAt)
	}
	if doc.outline == nil {
		p, err := doc.parse(dialect{language: language})
		if err != nil {
			return outline.Outline{}, err
		}
		doc.outline = new(outline.Of(p.tree, language))
	}
	return *doc.outline, nil
}
