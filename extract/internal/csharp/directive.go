package csharp

import "audit/internal/lang/cppsource"

// conditions is the state of the #if directives around the lexer's position.
type conditions struct {
	defines map[string]string
	open    []condition
	// branch is the innermost arm that could not be decided.
	branch *cppsource.Branch
	// depth counts the brackets that are open.
	depth int
}

type condition struct {
	outer *cppsource.Branch
	group *cppsource.Group
	// isTaken says that no later arm counts, and isSkipped that the current one does not.
	isTaken, isSkipped bool
	depth              int
}

func (c *conditions) isSkipping() bool { return len(c.open) > 0 && c.open[len(c.open)-1].isSkipped }

func (l *lexer) directive() {
	start, end := l.pos, l.lineEnd()
	l.pos = end
	words := cppsource.Tokens(l.text, start+1, end)
	if len(words) == 0 {
		return
	}
	name := words[0].Text
	if name == "if" {
		l.open = append(l.open, condition{outer: l.branch, isTaken: l.isSkipping(), depth: l.depth})
	}
	if len(l.open) == 0 {
		return
	}
	switch c := &l.open[len(l.open)-1]; name {
	case "endif":
		l.branch, l.open = c.outer, l.open[:len(l.open)-1]
	case "if", "elif", "else":
		truth := cppsource.True
		if name != "else" {
			truth = l.decide(words[1:])
		}
		// After an arm whose brackets do not pair up, the others would open them again.
		c.isTaken = c.isTaken || l.depth != c.depth
		if l.branch, c.isSkipped = c.outer, c.isTaken || truth == cppsource.False; c.isSkipped {
			return
		}
		if c.isTaken = truth == cppsource.True; c.isTaken && c.group == nil {
			return
		}
		if c.group == nil {
			c.group = &cppsource.Group{At: l.file.Span(start, end), Parent: c.outer}
		}
		l.branch = &cppsource.Branch{Group: c.group, Index: c.group.Branches}
		c.group.Branches, c.group.Exhaustive = c.group.Branches+1, c.isTaken
	}
}

func (l *lexer) decide(words []cppsource.Token) cppsource.Truth {
	texts := make([]string, len(words))
	for i, word := range words {
		switch given, isGiven := l.defines[word.Text]; {
		case word.Text == "false", given == "false":
			texts[i] = "0"
		case word.Text == "true", isGiven:
			texts[i] = "1"
		default:
			texts[i] = word.Text
		}
	}
	return cppsource.Condition(texts)
}
