package walk

import (
	"slices"

	"audit/internal/lang/cppsource"
)

// The tokens that markArms puts around the arms of an undecided #if.
const (
	armsStart = "#if"
	armsNext  = "#else"
	// armsEnd follows arms of which one is compiled, and armsMayEnd the others.
	armsEnd    = "#endif"
	armsMayEnd = "#endif?"
)

// markArms marks the arms of each undecided #if that holds whole statements.
// Of arms that lie within an expression, it keeps the first.
func markArms(s *scratch) []Token {
	tokens := s.tokens
	if len(tokens) == 0 || !slices.ContainsFunc(tokens, func(t Token) bool { return t.Branch != tokens[0].Branch }) {
		return tokens
	}
	s.marked = appendArms(slices.Grow(s.marked[:0], len(tokens)+len(tokens)/32), tokens, tokens[len(tokens)-1].Branch)
	return s.marked
}

// armOf returns the arm directly within outer that a token lies in, or nil.
func armOf(t Token, outer *cppsource.Branch) *cppsource.Branch {
	for b := t.Branch; b != nil && b != outer; b = b.Group.Parent {
		if b.Group.Parent == outer {
			return b
		}
	}
	return nil
}

func appendArms(out, tokens []Token, outer *cppsource.Branch) []Token {
	for i := 0; i < len(tokens); {
		first := armOf(tokens[i], outer)
		if first == nil {
			start := i
			for i < len(tokens) && tokens[i].Branch == tokens[start].Branch {
				i++
			}
			out = append(out, tokens[start:i]...)
			continue
		}
		var arms [][]Token
		for i < len(tokens) {
			arm, start := armOf(tokens[i], outer), i
			if arm == nil || arm.Group != first.Group {
				break
			}
			for i < len(tokens) && (tokens[i].Branch == arm || armOf(tokens[i], outer) == arm) {
				i++
			}
			arms = append(arms, tokens[start:i])
		}
		areStatements := len(out) > 0 && endsStatement(out[len(out)-1].Text) && (i == len(tokens) || tokens[i].Text != "else") &&
			!slices.ContainsFunc(arms, func(arm []Token) bool { return !isStatements(arm) })
		mark := Token{Kind: cppsource.Punct, Text: armsStart, At: arms[0][0].At}
		for index, arm := range arms {
			if areStatements {
				out, mark.Text = append(out, mark), armsNext
			} else if index > 0 && !continuesStatement(arm[0].Text) {
				continue
			}
			out = appendArms(out, arm, armOf(arm[0], outer))
		}
		if mark.Text = armsMayEnd; first.Group.Exhaustive && len(arms) == first.Group.Branches {
			mark.Text = armsEnd
		}
		if areStatements {
			out = append(out, mark)
		}
	}
	return out
}

func endsStatement(text string) bool {
	return text == ";" || text == "{" || text == "}" || text == ":" || text != "" && text[0] == '#'
}

// continuesStatement reports whether an arm can simply follow the one before it.
func continuesStatement(text string) bool {
	return text == "else" || text == "case" || text == "default" || text == "catch"
}

func isStatements(tokens []Token) bool {
	depth := 0
	for _, t := range tokens {
		switch t.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			if depth--; depth < 0 {
				return false
			}
		case "case":
			if depth == 0 {
				return false
			}
		}
	}
	last := tokens[len(tokens)-1].Text
	return depth == 0 && !continuesStatement(tokens[0].Text) && (last == ";" || last == "}")
}
