package contracts

import (
	"cmp"
	"sort"

	"audit/contracts/internal/decls"
	"audit/internal/pattern"
	"audit/internal/source"
)

// A scope is a part of a file that a contract looks at.
type scope struct {
	pattern.Range
	// at is where a finding about the whole scope lies.
	at source.Span
	// kind is "" for the whole file, which has no name.
	kind, name string
}

func declared(d decls.Declaration) scope {
	return scope{pattern.Range{Start: int(d.Span.Start), End: int(d.Span.End)}, d.At, string(d.Kind), d.Name}
}

// String names the scope in a message.
func (s scope) String() string {
	switch {
	case s.kind == "":
		return "the file"
	case s.name == "":
		return "this " + s.kind
	}
	return s.kind + " " + s.name
}

func (s scope) subject() string { return cmp.Or(s.name, s.at.File.Path) }

func (s scope) holds(span source.Span) bool {
	return int(span.Start) >= s.Start && int(span.End) <= s.End
}

func (s scope) overlaps(span source.Span) bool {
	return int(span.Start) <= s.End && int(span.End) >= s.Start
}

// An area is the text of some scopes: those that lie in no other, in order.
type area []scope

func areaOf(scopes []scope) (a area) {
	for _, s := range scopes {
		if len(a) == 0 || s.Start >= a[len(a)-1].End {
			a = append(a, s)
		}
	}
	return a
}

// near returns the first scope that does not end before an offset.
func (a area) near(offset int32) (scope, bool) {
	i := sort.Search(len(a), func(i int) bool { return a[i].End >= int(offset) })
	if i == len(a) {
		return scope{}, false
	}
	return a[i], true
}

func (a area) holds(span source.Span) bool {
	s, ok := a.near(span.End)
	return ok && s.holds(span)
}

func (a area) overlaps(span source.Span) bool {
	s, ok := a.near(span.Start)
	return ok && s.overlaps(span)
}
