package program

import (
	"slices"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
)

// A cursor is a place in a unit, from which text is read up to end.
type cursor struct {
	unit              *unit
	stretch, pos, end int
}

// A reader yields the tokens of a unit, with macros expanded and lists pasted in.
type reader struct {
	// cursors has one for each pasted file that is being read, above the unit's own.
	cursors []cursor
	// pending holds tokens to yield first, the next one last.
	pending     []token
	inCondition bool

	made, depth int
	err         error
}

func (r *reader) top() *cursor { return &r.cursors[len(r.cursors)-1] }

func (r *reader) push(tokens ...token) {
	for _, t := range slices.Backward(tokens) {
		r.pending = append(r.pending, t)
	}
}

// raw returns the next token without expanding it.
func (r *reader) raw() token {
	if last := len(r.pending) - 1; last >= 0 && r.err == nil {
		t := r.pending[last]
		r.pending = r.pending[:last]
		return t
	}
	for r.err == nil {
		c := r.top()
		if c.pos >= c.end || c.stretch >= len(c.unit.stretches) {
			if len(r.cursors) == 1 {
				break
			}
			r.cursors = r.cursors[:len(r.cursors)-1]
			continue
		}
		lexer := c.lexer()
		t := lexer.Next()
		c.pos = lexer.Pos
		if t.Kind != cppsource.End {
			return token{kind: t.Kind, text: t.Text, at: c.unit.file.Span(t.Start, t.End()), branch: c.unit.stretches[c.stretch].Branch}
		}
		if c.advance() && c.pos <= c.end {
			if inner := c.unit.splices[c.pos]; inner != nil {
				r.cursors = append(r.cursors, inner.start())
			}
		}
	}
	return token{}
}

func (u *unit) start() cursor { return cursor{unit: u, end: len(u.file.Text) + 1} }

func (c *cursor) lexer() cppsource.Lexer {
	return cppsource.Lexer{Text: c.unit.file.Text[:min(c.unit.stretches[c.stretch].End, c.end)], Pos: c.pos}
}

// advance moves to the next stretch, if there is one.
func (c *cursor) advance() bool {
	if c.stretch++; c.stretch >= len(c.unit.stretches) {
		return false
	}
	c.pos = c.unit.stretches[c.stretch].Start
	return true
}

// block returns the tokens after an opening brace, up to and with the closing
// one. Where it can, it leaves them unread, as a single token.
func (r *reader) block(open token) []token {
	c := r.top()
	if len(r.pending) > 0 || open.at.File != c.unit.file || int(open.at.End) != c.pos || c.stretch >= len(c.unit.stretches) {
		return r.rest(r.next)
	}
	inside := *c
	for depth := 1; ; {
		lexer := c.lexer()
		depth = lexer.SkipBraces(depth)
		if c.pos = lexer.Pos; depth == 0 || !c.advance() {
			break
		}
	}
	inside.end = c.pos
	return []token{{kind: cppsource.Punct, text: "}", at: c.unit.file.Span(c.pos-1, c.pos), block: &inside}}
}

// rest returns the tokens after an opening bracket, up to and with the closing one.
func (r *reader) rest(next func() token) []token { return r.appendRest(nil, next) }

func (r *reader) appendRest(tokens []token, next func() token) []token {
	for depth := 1; depth > 0; {
		t := next()
		if t.kind == cppsource.End {
			break
		}
		depth += nesting(t.text)
		tokens = r.collect(tokens, t)
	}
	return tokens
}

// accept reads the next token if it is the given one.
func (r *reader) accept(text string) bool {
	t := r.raw()
	if t.text != text && t.kind != cppsource.End {
		r.push(t)
	}
	return t.text == text
}

// appendAll appends the tokens that are left.
func (r *reader) appendAll(tokens []token) []token {
	for t := r.next(); t.kind != cppsource.End; t = r.next() {
		tokens = r.collect(tokens, t)
	}
	return tokens
}

// maxTokens bounds one declaration. A generated table of several megabytes is within it.
const maxTokens = 1_500_000

// collect is append, within the limit.
func (r *reader) collect(tokens []token, t token) []token {
	if len(tokens) >= maxTokens && r.err == nil {
		r.err = fault.At(t.at.Position(), "this declaration is over the limit of %d tokens; split it or exclude the file", maxTokens)
	}
	return append(tokens, t)
}
