// Package syntax parses source with tree-sitter into flat, immutable trees.
//
// A tree is copied to Go memory in one cgo call. The copy is several times
// cheaper to walk than tree-sitter's own nodes, and safe to share.
package syntax

/*
#include <stdlib.h>
#include "arena.h"
#include "flatten.h"
#include "query.h"
*/
import "C"

import (
	"slices"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"audit/internal/fault"
	"audit/internal/source"
)

// Limits of one parse. Real source needs a small fraction of them.
const (
	parseBaseTime      = 5 * time.Second
	parseTimePerByte   = 2 * time.Microsecond
	parseBaseMemory    = 64 << 20
	parseMemoryPerByte = 150
	parseMaxMemory     = 640 << 20
)

func init() { C.arena_install() }

// A Language is a tree-sitter grammar.
type Language struct {
	Name string

	grammar *sitter.Language
	names   func() *names
}

// names holds a grammar's node kinds and field names by their ids.
type names struct {
	kinds, fields []string
	symbols       map[string]uint16
	// opaque is the symbol of a script's plain string. Its quotes and text would be
	// a quarter of all nodes, and nothing reads them. Elsewhere it is 0, which no node has.
	opaque uint16
}

func newLanguage(name string, grammar *sitter.Language) *Language {
	language := &Language{Name: name, grammar: grammar}
	language.names = sync.OnceValue(language.loadNames)
	return language
}

// pointer returns the C grammar, which is the one field of a sitter.Language.
func (l *Language) pointer() unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(l.grammar))
}

func (l *Language) loadNames() *names {
	n := &names{
		symbols: map[string]uint16{},
		kinds:   make([]string, l.grammar.SymbolCount()),
		fields:  make([]string, C.ts_language_field_count(l.pointer())+1),
	}
	for id := range n.kinds {
		n.kinds[id] = l.grammar.SymbolName(sitter.Symbol(id))
		n.symbols[n.kinds[id]] = uint16(id)
	}
	if slices.Contains([]string{"javascript", "typescript", "tsx"}, l.Name) {
		const kind = "string"
		n.opaque = uint16(C.ts_language_symbol_for_name(l.pointer(), (*C.char)(unsafe.Pointer(unsafe.StringData(kind))), C.uint32_t(len(kind)), true))
	}
	for id := 1; id < len(n.fields); id++ {
		n.fields[id] = C.GoString(C.ts_language_field_name_for_id(l.pointer(), C.uint16_t(id)))
	}
	return n
}

// Parse parses text as the content of file. The text is file.Text, or a copy of
// the same length in which what the grammar cannot read has been overwritten.
// To parse a file only once in a run, call it through source.Derive.
func (l *Language) Parse(file *source.File, text string) (*Tree, error) {
	return l.parse(file, text, nil)
}

func (l *Language) parse(file *source.File, text string, search *C.struct_Search) (*Tree, error) {
	if len(text) != len(file.Text) {
		panic("syntax: the text to parse must keep the file's length")
	}
	maxTime := parseBaseTime + time.Duration(len(text))*parseTimePerByte
	maxMemory := min(parseBaseMemory+int64(len(text))*parseMemoryPerByte, parseMaxMemory)
	flat := C.flat_parse(l.pointer(), C.uint16_t(l.names().opaque), (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		C.uint64_t(maxTime.Microseconds()), C.size_t(maxMemory), search)
	defer C.free(unsafe.Pointer(flat.nodes))

	const remedy = "split the file, simplify its deepest expression, or exclude it"
	switch flat.status {
	case C.FLAT_TOO_SLOW:
		return nil, fault.At(file.Span(0, 0).Position(), "parsing took over %s; %s", maxTime.Round(time.Second), remedy)
	case C.FLAT_TOO_LARGE:
		return nil, fault.At(file.Span(0, 0).Position(), "parsing needs over %d MiB, or more than the process may use; %s", maxMemory>>20, remedy)
	}
	nodes := slices.Clone(unsafe.Slice((*flatNode)(unsafe.Pointer(flat.nodes)), flat.count))
	return &Tree{File: file, text: text, nodes: nodes, names: l.names()}, nil
}
