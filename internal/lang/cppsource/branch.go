package cppsource

import (
	"slices"
	"strings"

	"audit/internal/source"
)

// A Group is an #if that could not be decided, with its #elif and #else.
type Group struct {
	At     source.Span
	Parent *Branch
	// Branches counts the branches that may be taken.
	Branches int
	// Exhaustive says that one of them is certain to be.
	Exhaustive bool
	// Partial says that only the first is kept, since their brackets do not pair up.
	Partial bool
}

// A Branch is one arm of a Group. The nil Branch is code that is always compiled.
type Branch struct {
	Group *Group
	Index int
}

// Within reports whether b is compiled only if outer is.
func (b *Branch) Within(outer *Branch) bool {
	for b != outer && b != nil {
		b = b.Group.Parent
	}
	return b == outer
}

// A Stretch is a run of code between directives that is, or may be, compiled.
type Stretch struct {
	Start, End int
	Branch     *Branch
}

// A Preprocessor is what Select needs to know of macros.
type Preprocessor interface {
	// Decide evaluates the condition of an #if, #ifdef, #elif or the like.
	Decide(d Directive, in *Branch) Truth
	// Obey is told of every other directive that is not in dead code.
	Obey(d Directive, in *Branch)
}

// conditional is an #if that is open.
type conditional struct {
	outer     *Branch
	outerLive bool
	taken     bool // an earlier branch was certain
	group     *Group
	depth     int // of brackets, where the group's current branch began
}

// Select returns the stretches of a file that its conditions do not rule out.
// An include guard counts as true.
func Select(file *source.File, macros Preprocessor) []Stretch {
	var stretches []Stretch
	var open []conditional
	var branch *Branch
	all, live, start := Directives(file), true, 0
	for i, d := range all {
		if live {
			stretches = append(stretches, Stretch{start, int(d.At.Start), branch})
		}
		start = int(d.At.End)
		switch {
		case d.Name == "if" || d.Name == "ifdef" || d.Name == "ifndef":
			open = append(open, conditional{outer: branch, outerLive: live})
			fallthrough
		case len(open) > 0 && slices.Contains([]string{"elif", "elifdef", "elifndef", "else"}, d.Name):
			branch, live = open[len(open)-1].enter(all[i:], macros)
		case len(open) > 0 && d.Name == "endif":
			last := open[len(open)-1]
			branch, live, open = last.outer, last.outerLive, open[:len(open)-1]
		case live:
			macros.Obey(d, branch)
		}
	}
	if live {
		stretches = append(stretches, Stretch{start, len(file.Text), branch})
	}
	return stretches
}

// enter begins the branch of the first directive, and reports whether its code is kept.
func (c *conditional) enter(from []Directive, macros Preprocessor) (*Branch, bool) {
	d := from[0]
	if !c.outerLive || c.taken {
		return c.outer, false
	}
	if c.group != nil && d.Depth != c.depth {
		c.group.Partial, c.taken = true, true
		return c.outer, false
	}
	c.depth = d.Depth
	truth := True
	if d.Name != "else" {
		truth = macros.Decide(d, c.outer)
	}
	if truth == Undecided && IsGuard(from) {
		truth = True
	}
	c.taken = truth == True
	if truth == False || c.taken && c.group == nil {
		return c.outer, c.taken
	}
	if c.group == nil {
		c.group = &Group{At: d.At, Parent: c.outer}
	}
	c.group.Branches++
	c.group.Exhaustive = c.taken
	return &Branch{Group: c.group, Index: c.group.Branches - 1}, true
}

// IsGuard reports whether directives begin by defining a macro unless it is defined.
func IsGuard(from []Directive) bool {
	if len(from) < 2 || from[1].Name != "define" {
		return false
	}
	var words strings.Builder
	for _, token := range from[0].Tokens() {
		if token.Text != "(" && token.Text != ")" {
			words.WriteString(token.Text)
		}
	}
	condition, name := words.String(), from[1].Subject()
	return from[0].Name == "ifndef" && condition == name || from[0].Name == "if" && condition == "!defined"+name
}
