package contracts

import (
	"cmp"
	"strings"
	"sync"

	"audit/contracts/internal/decls"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/pattern"
	"audit/internal/source"
)

// A document is a file while its contracts check it. It computes what they
// need once, when the first asks, and lets go of it afterwards.
type document struct {
	*source.File
	run    *run
	visits []*visit

	hits         *pattern.Hits
	views        map[mask.View]string
	buffers      []*[]byte
	parses       map[dialect]*parse
	declarations *decls.Index
	// unsearched says why a search of the file is incomplete.
	unsearched error
}

// viewBuffers spare each file the cost of fresh memory for its views.
var viewBuffers = sync.Pool{New: func() any { return new(make([]byte, 0, 1<<18)) }}

func (r *run) open(file *source.File, visits []*visit) *document {
	return &document{File: file, run: r, visits: visits, views: map[mask.View]string{}, parses: map[dialect]*parse{}}
}

func (d *document) close() {
	for _, buffer := range d.buffers {
		viewBuffers.Put(buffer)
	}
}

// view returns the file's text in a view. No part of it may outlive the document.
func (d *document) view(view mask.View) string {
	text, ok := d.views[view]
	if !ok {
		buffer, _ := viewBuffers.Get().(*[]byte)
		text = view.Into(buffer, d.File)
		d.views[view], d.buffers = text, append(d.buffers, buffer)
	}
	return text
}

// A match is where a pattern was found.
type match struct {
	source.Span
	// text is what the view has there, and value what the pattern captures.
	text  string
	value value
}

// find returns the matches of one of the contracts' patterns in a part of the file.
func (d *document) find(p *config.Pattern, view mask.View, part pattern.Range) []match {
	if d.hits == nil {
		d.hits = d.run.patterns.Scan(d.Text)
	}
	// Most files have none of a pattern's literals, and need no view for it.
	if !d.hits.MayHold(p.Compiled) {
		return nil
	}
	matches, err := search(d.hits, p, d.File, d.view(view), part)
	d.unsearched = cmp.Or(d.unsearched, err)
	return matches
}

func search(hits *pattern.Hits, p *config.Pattern, file *source.File, view string, part pattern.Range) ([]match, error) {
	found := hits.Find(p.Compiled, view, part)
	if len(found) > pattern.MostMatches {
		return nil, fault.At(p.At(""), "%s has over %d matches in %s; make it more specific, or exclude the file", p.Compiled, pattern.MostMatches, file.Path)
	}
	matches := make([]match, 0, len(found))
	for _, m := range found {
		text := strings.Clone(view[m.Start:m.End])
		// A regex that begins with \s* takes in the blank lines before the code that it means.
		start := m.Start
		if trimmed := strings.TrimLeft(text, " \t\n"); trimmed != "" {
			start = m.End - len(trimmed)
		} else if text != file.Text[m.Start:m.End] {
			continue // a hidden comment is not white space
		}
		captured := value{text[m.Value.Start-m.Start : m.Value.End-m.Start], file.Span(m.Value.Start, m.Value.End)}
		matches = append(matches, match{file.Span(start, m.End), text, captured})
	}
	return matches, nil
}

func (d *document) whole() pattern.Range { return pattern.Range{End: len(d.Text)} }

// maxExcerptLength is the number of bytes that an excerpt looks at.
const maxExcerptLength = 1000

// excerpt gives source as one short line, for a message or a baseline key.
func excerpt(text string) string {
	const width = 80
	text = strings.Join(strings.Fields(text[:min(len(text), maxExcerptLength)]), " ")
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width]) + "..."
	}
	return strings.ToValidUTF8(text, "")
}
