package syntax

/*
#include <stdlib.h>
#include "query.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"audit/internal/fault"
	"audit/internal/source"
	"audit/internal/spell"
)

// A Query is several tree-sitter queries, compiled as one: compiling and running
// cost about the same however many there are. It is safe for concurrent use.
type Query struct {
	language *Language
	compiled *C.TSQuery
	patterns []queryPattern
	captures []string // their names, by id
}

// A queryPattern is one of the outermost forms of a query.
type queryPattern struct {
	source     int
	predicates []predicate
	// keyword is a word that every match holds, or "".
	keyword string
}

// A QueryError says what is wrong with one of the sources of a Query.
type QueryError struct {
	Source int
	Err    error
}

func (e *QueryError) Error() string { return e.Err.Error() }

// capture mirrors Capture in query.h.
type capture struct {
	match, pattern, name uint32
	start, end           uint32
}

// NewQuery compiles queries. Its error is a *QueryError.
func (l *Language) NewQuery(sources []string) (*Query, error) {
	var text strings.Builder
	var ends []int
	for i, source := range sources {
		prepared, err := prepareQuery(source)
		if err != nil {
			return nil, &QueryError{i, err}
		}
		text.WriteString(prepared)
		ends = append(ends, text.Len())
	}
	sourceAt := func(offset C.uint32_t) int {
		index, _ := slices.BinarySearch(ends, int(offset)+1)
		return min(index, len(ends)-1)
	}
	var offset C.uint32_t
	var kind C.int
	all := text.String()
	q := &Query{language: l}
	q.compiled = C.ts_query_new(l.pointer(), (*C.char)(unsafe.Pointer(unsafe.StringData(all))), C.uint32_t(len(all)), &offset, &kind)
	if q.compiled == nil {
		index := sourceAt(offset)
		return nil, &QueryError{index, l.queryFault(int(kind), all[min(int(offset), ends[index]):ends[index]])}
	}
	runtime.AddCleanup(q, func(compiled *C.TSQuery) { C.ts_query_delete(compiled) }, q.compiled)
	for id := range C.ts_query_capture_count(q.compiled) {
		var length C.uint32_t
		name := C.ts_query_capture_name_for_id(q.compiled, id, &length)
		q.captures = append(q.captures, C.GoStringN(name, C.int(length)))
	}
	for i := range C.ts_query_pattern_count(q.compiled) {
		start := C.ts_query_start_byte_for_pattern(q.compiled, i)
		pattern := queryPattern{source: sourceAt(start)}
		pattern.keyword = keywordOf(all[start:ends[pattern.source]])
		var err error
		if pattern.predicates, err = q.predicatesOf(i); err != nil {
			return nil, &QueryError{pattern.source, err}
		}
		q.patterns = append(q.patterns, pattern)
	}
	return q, nil
}

// queryFault words tree-sitter's complaint about the rest of a query.
func (l *Language) queryFault(kind int, rest string) error {
	const nodeType, field, captureName, structure = 2, 3, 4, 5
	word := rest[:max(strings.IndexAny(rest, " \t\n()[]:\""), 0)]
	rest, _, _ = strings.Cut(rest, "\n")
	hint := func(valid []string) string {
		if near, ok := spell.Nearest(word, valid); ok {
			return fmt.Sprintf("did you mean %q?", near)
		}
		return "see the node types of the tree-sitter grammar"
	}
	switch kind {
	case nodeType:
		return fmt.Errorf("%s has no node %q; %s", l.Name, word, hint(l.names().kinds))
	case field:
		return fmt.Errorf("%s has no field %q; %s", l.Name, word, hint(l.names().fields))
	case captureName:
		return fmt.Errorf("nothing is captured as @%s; capture it before the predicate", word)
	case structure:
		return fmt.Errorf("%s never has `%s` in that place; check the nesting and the order of the fields", l.Name, rest)
	}
	return fmt.Errorf("there is a syntax error at `%s`; a query looks like (call_expression function: (identifier) @name)", rest)
}

func (q *Query) predicatesOf(pattern C.uint32_t) ([]predicate, error) {
	const done, captureStep, one, oneOrMore = 0, 1, 3, 4
	var count C.uint32_t
	steps := C.ts_query_predicates_for_pattern(q.compiled, pattern, &count)
	var predicates []predicate
	var arguments []argument
	for _, step := range unsafe.Slice(steps, count) {
		switch step._type {
		case done:
			p, err := newPredicate(arguments)
			if err != nil {
				return nil, err
			}
			predicates, arguments = append(predicates, p), nil
		case captureStep:
			quantifier := C.ts_query_capture_quantifier_for_id(q.compiled, pattern, step.value_id)
			arguments = append(arguments, argument{isCapture: true, name: uint32(step.value_id), certain: quantifier == one || quantifier == oneOrMore})
		default:
			var length C.uint32_t
			text := C.ts_query_string_value_for_id(q.compiled, step.value_id, &length)
			arguments = append(arguments, argument{text: C.GoStringN(text, C.int(length))})
		}
	}
	return predicates, nil
}

// MayMatch reports whether a text has the words that a match of a source must hold.
func (q *Query) MayMatch(source int, text string) bool {
	return slices.ContainsFunc(q.patterns, func(pattern queryPattern) bool {
		return pattern.source == source && strings.Contains(text, pattern.keyword) &&
			!slices.ContainsFunc(pattern.predicates, func(p predicate) bool { return !p.mayHold(text) })
	})
}

// Search parses a file as Language.Parse does. It also returns the matches of
// each source, in order: the node captured as @match, or else the first one.
// Unless the tree is wanted or has errors, it is nil, which saves its copy.
func (q *Query) Search(file *source.File, text string, wantsTree bool) (*Tree, map[int][]source.Span, error) {
	search := C.Search{query: q.compiled, wants_tree: C.bool(wantsTree)}
	tree, err := q.language.parse(file, text, &search)
	defer C.free(unsafe.Pointer(search.captures))
	runtime.KeepAlive(q)
	if err == nil && search.overflowed {
		err = fault.At(file.Span(0, 0).Position(), "%w", errTooManyMatches)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(tree.nodes) == 0 {
		tree = nil
	}
	matches := map[int][]source.Span{}
	for captures := unsafe.Slice((*capture)(unsafe.Pointer(search.captures)), search.count); len(captures) > 0; {
		length := 1
		for length < len(captures) && captures[length].match == captures[0].match {
			length++
		}
		match, pattern := captures[:length], q.patterns[captures[0].pattern]
		if !slices.ContainsFunc(pattern.predicates, func(p predicate) bool { return !p.holds(match, file.Text) }) {
			shown := q.shown(match)
			matches[pattern.source] = append(matches[pattern.source], file.Span(int(shown.start), int(shown.end)))
		}
		captures = captures[length:]
	}
	for index, spans := range matches {
		slices.SortStableFunc(spans, func(a, b source.Span) int { return int(a.Start - b.Start) })
		matches[index] = slices.Compact(spans)
	}
	return tree, matches, nil
}

var errTooManyMatches = errors.New("a query has too many partial matches here to follow them all; make it more specific, or exclude the file")

func (q *Query) shown(match []capture) capture {
	if i := slices.IndexFunc(match, func(c capture) bool { return q.captures[c.name] == "match" }); i >= 0 {
		return match[i]
	}
	return match[0]
}
