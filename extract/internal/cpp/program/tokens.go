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
		for t := r.nextInBody(); t.kind != cppsource.End; t = r.nextInBody() {
			visit(t.kind, t.text, t.at, t.branch)
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// nextInBody is next, with a short cut for TEXT("..."), which is nine in ten of an Unreal plugin's macros.
func (r *reader) nextInBody() token {
	for {
		t := r.raw()
		if t.text == "TEXT" && r.top().unit.program.macros["TEXT"] == nil {
			open, literal, end := r.raw(), r.raw(), r.raw()
			if open.text == "(" && literal.kind == cppsource.String && end.text == ")" {
				return literal
			}
			r.push(open, literal, end)
		}
		if t.text == "[" {
			r.push(t)
			return r.next()
		}
		if t.kind != cppsource.Word || !r.expand(t) {
			return t
		}
	}
}
