package program

import (
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// EachToken visits the declaration's tokens, with macros expanded. It parses nothing, and is safe for concurrent use.
func (d *Decl) EachToken(visit func(kind cppsource.Kind, text string, at source.Span, branch *cppsource.Branch)) error {
	if d.code == nil {
		return nil
	}
	for _, t := range d.code.tokens {
		if t.block == nil {
			visit(t.kind, t.text, t.at, t.branch)
			continue
		}
		r := &reader{cursors: []cursor{*t.block}}
		for t := r.next(); t.kind != cppsource.End; t = r.next() {
			visit(t.kind, t.text, t.at, t.branch)
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// EstimateTokens returns a count that EachToken seldom passes.
func (d *Decl) EstimateTokens() (count int) {
	const bytesPerToken = 6
	if d.code == nil {
		return 0
	}
	for _, t := range d.code.tokens {
		if count++; t.block != nil {
			count += (t.block.end - t.block.pos) / bytesPerToken
		}
	}
	return count
}
