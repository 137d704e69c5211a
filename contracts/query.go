package contracts

import (
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"

	"audit/contracts/internal/decls"
	"audit/internal/fault"
	"audit/internal/source"
	"audit/internal/syntax"
	"audit/rules"
)

// A query is one entry of a contract's `query`.
type query struct {
	text     string
	at       rules.Position
	required bool
}

func (c *contract) queries() []query {
	if c.Query == nil {
		return nil
	}
	var all []query
	for i, text := range c.Query.Require {
		all = append(all, query{text, c.Query.ItemsAt("require")(i), true})
	}
	for i, text := range c.Query.Forbid {
		all = append(all, query{text, c.Query.ItemsAt("forbid")(i), false})
	}
	return all
}

func (q query) dialect(language *syntax.Language) dialect {
	how := dialect{language: language}
	how.verbatim = language == syntax.CPP && strings.Contains(q.text, "preproc_") || how.isTypeScript() && strings.Contains(q.text, "non_null_expression")
	return how
}

// A querySet is all the queries on one dialect, which are compiled and run together.
type querySet struct {
	texts   []string
	places  []rules.Position
	compile func() (*syntax.Query, error)
}

func (r *run) planQueries() {
	r.queries = map[dialect]*querySet{}
	for _, c := range r.contracts {
		for _, q := range c.queries() {
			for _, path := range c.paths {
				if language := syntax.LanguageOf(path); language != nil {
					r.planQuery(q, q.dialect(language))
				}
			}
		}
	}
}

func (r *run) planQuery(q query, how dialect) {
	set := r.queries[how]
	if set == nil {
		set = &querySet{}
		set.compile = sync.OnceValues(func() (*syntax.Query, error) {
			compiled, err := how.language.NewQuery(set.texts)
			if cause, ok := errors.AsType[*syntax.QueryError](err); ok {
				return nil, fault.At(set.places[cause.Source], "cannot use the query: %w", err)
			}
			return compiled, err
		})
		r.queries[how] = set
	}
	if !slices.Contains(set.texts, q.text) {
		set.texts, set.places = append(set.texts, q.text), append(set.places, q.at)
	}
}

func (v *visit) checkQueries(doc *document, scopes []scope) error {
	for _, q := range v.queries() {
		if len(scopes) == 0 {
			break
		}
		matches, gaps, err := v.search(doc, q)
		if err != nil {
			return err
		}
		if q.required {
			v.requireMatch(q, scopes, matches, gaps)
		} else {
			v.forbidMatches(q, areaOf(scopes), matches, gaps)
		}
	}
	return nil
}

// search returns a query's matches, and the syntax errors that may hide one.
func (v *visit) search(doc *document, q query) ([]source.Span, []decls.Gap, error) {
	language := syntax.LanguageOf(doc.Path)
	if language == nil {
		return nil, nil, v.noGrammar(doc.Path, q.at)
	}
	set := v.run.queries[q.dialect(language)]
	compiled, err := set.compile()
	index := slices.Index(set.texts, q.text)
	if err != nil || !compiled.MayMatch(index, doc.Text) {
		return nil, nil, err
	}
	p, err := doc.parse(q.dialect(language))
	if err != nil {
		return nil, nil, err
	}
	gaps := slices.DeleteFunc(slices.Clone(p.unread()), func(gap decls.Gap) bool { return !compiled.MayMatch(index, gap.Span.Text()) })
	return p.matches[index], gaps, nil
}

const hiddenFromQuery = "what the query would match"

func (v *visit) requireMatch(q query, scopes []scope, matches []source.Span, gaps []decls.Gap) {
	for _, s := range scopes {
		first := sort.Search(len(matches), func(i int) bool { return int(matches[i].Start) >= s.Start })
		last := sort.Search(len(matches), func(i int) bool { return int(matches[i].Start) > s.End })
		if slices.ContainsFunc(matches[first:last], s.holds) {
			continue
		}
		if i := slices.IndexFunc(gaps, func(gap decls.Gap) bool { return s.overlaps(gap.Span) }); i >= 0 {
			v.reportGap(gaps[i], hiddenFromQuery)
		} else {
			v.report(v.finding(s.at.Position(), s.subject(), excerpt(q.text), "nothing in %s matches the query %s", s, excerpt(q.text)))
		}
	}
}

func (v *visit) forbidMatches(q query, within area, matches []source.Span, gaps []decls.Gap) {
	for _, gap := range gaps {
		if within.overlaps(gap.Span) {
			v.reportGap(gap, hiddenFromQuery)
		}
	}
	shown := excerpt(q.text)
	for _, at := range matches {
		if within.holds(at) {
			firstLine, _, _ := strings.Cut(at.Text()[:min(len(at.Text()), maxExcerptLength)], "\n")
			v.report(v.finding(at.Position(), shown, excerpt(firstLine), "%q matches a forbidden query", excerpt(firstLine)))
		}
	}
}
