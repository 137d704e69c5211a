package snippet

import (
	"cmp"
	"slices"
	"strings"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// A list goes on in a new line past a column, unless it is short itself.
const (
	maxLineLength = 120
	shortList     = 60
)

// An Edit replaces a span, which is empty for an insertion. Insertions at one place keep their order.
type Edit struct {
	At   source.Span
	Text string

	// wrapped, if set, stands for Text where that would make the line too long. listed is the length of the list so far.
	wrapped string
	listed  int
}

// Layout returns the edits of one file in order, without those inside another, and with each line wrapped where it must be.
func Layout(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.At.Start, b.At.Start) })
	var laid []Edit
	column, inserted, end := 0, 0, int32(0)
	advance := func(text string) {
		if i := strings.LastIndexByte(text, '\n'); i >= 0 {
			column, text = 0, text[i+1:]
		}
		column += len(text) + 3*strings.Count(text, "\t")
	}
	for _, edit := range edits {
		if edit.At.Start < end {
			continue
		}
		advance(edit.At.File.Text[end:edit.At.Start])
		if edit.At.Start > end {
			inserted = 0
		}
		if edit.wrapped != "" && column+len(edit.Text) > maxLineLength && edit.listed+inserted > shortList {
			edit.Text = edit.wrapped
		}
		edit.wrapped, inserted = "", inserted+len(edit.Text)
		advance(edit.Text)
		laid, end = append(laid, edit), edit.At.End
	}
	return laid
}

// Apply returns the text of a span after the edits within it.
func Apply(within source.Span, edits []Edit) string {
	var text strings.Builder
	done := within.Start
	for _, edit := range Layout(edits) {
		text.WriteString(within.File.Text[done:edit.At.Start] + edit.Text)
		done = edit.At.End
	}
	return text.String() + within.File.Text[done:within.End]
}

// Copy returns a span after some edits, for a line with another indent. Comments are left behind.
func Copy(within source.Span, edits []Edit, indent string) string {
	for _, comment := range commentsIn(within) {
		for comment.Start > within.Start && within.File.Text[comment.Start-1] <= ' ' {
			comment.Start--
		}
		edits = append(slices.Clip(edits), Edit{At: comment})
	}
	return strings.ReplaceAll(Apply(within, edits), "\n"+Indent(within), "\n"+indent)
}

var regions = source.Derive(func(file *source.File) ([]mask.Region, error) { return mask.Regions(file), nil })

func commentsIn(within source.Span) (comments []source.Span) {
	all, _ := regions.Of(within.File)
	first, _ := slices.BinarySearchFunc(all, within.Start, func(r mask.Region, start int32) int { return cmp.Compare(r.Start, start) })
	for _, region := range all[first:] {
		if region.Start >= within.End {
			break
		}
		if region.IsComment {
			comments = append(comments, source.Span{File: within.File, Start: region.Start, End: region.End})
		}
	}
	return comments
}

func point(file *source.File, offset int32) source.Span {
	return source.Span{File: file, Start: offset, End: offset}
}

// newLine returns what begins a further line at the indent of a span, also within a macro.
func newLine(at source.Span) string {
	before := at.File.Text[:int(at.Start)-len(lineBefore(at.File, int(at.Start)))]
	if strings.HasSuffix(before, "\\\n") {
		return " \\\n" + Indent(at)
	}
	return "\n" + Indent(at)
}

// spacing returns the white space that goes before a further unit in the row of one.
func (u Unit) spacing() string {
	template := u
	if next, ok := u.Neighbour(+1); ok && !startsLine(u.Span()) && startsLine(next.Span()) {
		template = next
	}
	if at := template.Span(); u.Kind == Statement && strings.Contains(at.Text(), "\n") && strings.HasSuffix(at.File.Text[:at.Start], "\n\n"+Indent(at)) {
		return "\n" + newLine(at)
	}
	if template.standsAlone() {
		return newLine(template.Span())
	}
	if u.Kind == Link && u.Tokens()[0].is(Punct) {
		return ""
	}
	return " "
}

// standsAlone reports whether a unit begins a line on which no other of its row begins.
func (u Unit) standsAlone() bool {
	next, ok := u.Neighbour(+1)
	return startsLine(u.Span()) && (!ok || startsLine(next.Span()) || u.Kind != Element)
}

// Indent returns the indent of the line on which a further unit in the row would start.
func (u Unit) Indent() string {
	if spacing := u.spacing(); strings.Contains(spacing, "\n") {
		return spacing[strings.LastIndexByte(spacing, '\n')+1:]
	}
	return Indent(u.Span())
}

// Separator returns what goes between two units in the row of one.
func (u Unit) Separator() string {
	if u.Kind == Element {
		return "," + u.spacing()
	}
	return u.spacing()
}

// Before returns the edit that adds a unit in front of one.
func (u Unit) Before(text string) Edit {
	return Edit{At: point(u.Span().File, u.Span().Start), Text: text + u.Separator()}
}

// After returns the edit that adds a unit behind one. A comment at the end of its line stays with it.
func (u Unit) After(text string) Edit {
	at, spacing, before, after := u.Span(), u.spacing(), "", ""
	switch comma := u.group.child(u.last + 1); {
	case u.Kind == Element && comma != nil:
		at.End, after = comma.At.End, ","
	case u.Kind == Element:
		before = ","
	}
	rest := at.File.Span(int(at.End), lineEnd(at.File, int(at.End)))
	if comments := commentsIn(rest); len(comments) == 1 && comments[0].Text() == strings.TrimSpace(rest.Text()) && strings.Contains(spacing, "\n") {
		if before != "" {
			return u.Before(text)
		}
		at.End = comments[0].End
	}
	edit := Edit{At: point(at.File, at.End), Text: before + spacing + text + after}
	if u.Kind == Element && spacing == " " {
		edit.wrapped, edit.listed = before+u.continuation()+text+after, int(at.End-u.Row().Start)
	}
	return edit
}

// continuation returns what begins a further line of a list that has several elements on each.
func (u Unit) continuation() string {
	at := u.Span()
	if at.File.Line(int(at.Start)) > at.File.Line(int(u.group.At.Start)) {
		return newLine(at)
	}
	if strings.Contains(Indent(at), "\t") {
		return newLine(at) + "\t"
	}
	return newLine(at) + "    "
}

// Removal returns the edit that takes a unit out of its row.
func (u Unit) Removal() Edit {
	at := u.Span()
	if previous, ok := u.Neighbour(-1); ok {
		at.Start = previous.Span().End
	} else if next, ok := u.Neighbour(+1); ok && u.Kind != Link {
		at.End = next.Span().Start
	} else if comma := u.group.child(u.last + 1); comma != nil && u.Kind == Element {
		at.End = comma.At.End
	}
	return Edit{At: at}
}

// EmptyRow returns the place between the first pair of brackets within a span that hold nothing.
func EmptyRow(within source.Span) (source.Span, bool) {
	for _, t := range TokensIn(within) {
		if t.Kind == Group && len(t.children) == 0 {
			return point(t.At.File, t.At.Start+1), true
		}
	}
	return source.Span{}, false
}
