// Package source reads a project's files: it lists, decodes and caches them,
// and turns byte offsets into the lines and columns of a report.
package source

import (
	"math/bits"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"audit/internal/fault"
	"audit/rules"
)

// A File is decoded text: UTF-8 with LF line ends. It is safe for concurrent use.
type File struct {
	Path string
	Text string

	indexOnce  sync.Once
	lineStarts []int32
	// runesBefore counts the characters before each block, so that a column on
	// a generated line of a megabyte costs no more than on any other.
	runesBefore []int32

	mu    sync.Mutex
	memos []memo
}

const blockSize = 512

// NewFile decodes data, which the caller must not change afterwards.
func NewFile(path string, data []byte) (*File, error) {
	text, err := decode(data)
	if err != nil {
		return nil, fault.At(rules.Position{File: path}, "cannot read the file: %w", err)
	}
	return &File{Path: path, Text: unsafe.String(unsafe.SliceData(text), len(text))}, nil
}

// Span returns the span between two byte offsets.
func (f *File) Span(start, end int) Span {
	return Span{File: f, Start: int32(start), End: int32(end)}
}

// Line returns the number of the line that holds a byte offset.
func (f *File) Line(offset int) int {
	f.indexOnce.Do(f.index)
	return sort.Search(len(f.lineStarts), func(i int) bool { return int(f.lineStarts[i]) > offset })
}

// Offset returns the byte offset of a line and column, or of the nearest place that exists.
func (f *File) Offset(line, column int) int {
	f.indexOnce.Do(f.index)
	start, end := f.lineBounds(min(max(line, 1), len(f.lineStarts)))
	want := f.runeIndex(start) + column - 1
	return start + sort.Search(end-start, func(i int) bool { return f.runeIndex(start+i+1) > want })
}

func (f *File) lineBounds(line int) (start, end int) {
	if line < len(f.lineStarts) {
		return int(f.lineStarts[line-1]), int(f.lineStarts[line]) - 1
	}
	return int(f.lineStarts[line-1]), len(f.Text)
}

func (f *File) index() {
	f.lineStarts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
	for offset := 0; ; {
		length := strings.IndexByte(f.Text[offset:], '\n')
		if length < 0 {
			break
		}
		offset += length + 1
		f.lineStarts = append(f.lineStarts, int32(offset))
	}
	f.runesBefore = make([]int32, len(f.Text)/blockSize+1)
	for block := 1; block < len(f.runesBefore); block++ {
		f.runesBefore[block] = f.runesBefore[block-1] + int32(runeStarts(f.Text[(block-1)*blockSize:block*blockSize]))
	}
}

func (f *File) runeIndex(offset int) int {
	return int(f.runesBefore[offset/blockSize]) + runeStarts(f.Text[offset-offset%blockSize:offset])
}

// runeStarts counts the bytes that start a character; text may begin or end inside one.
func runeStarts(text string) int {
	const highBits = 0x8080808080808080
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
			uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
		count -= bits.OnesCount64(word &^ (word << 1) & highBits)
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			count--
		}
	}
	return count
}

// A Span is a run of bytes in a file. The zero Span is no place.
type Span struct {
	File       *File
	Start, End int32
}

// Text returns the source that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Contains reports whether another span lies within one.
func (s Span) Contains(inner Span) bool {
	return s.File != nil && s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Or returns s, or other when s is no place.
func (s Span) Or(other Span) Span {
	if s.File == nil {
		return other
	}
	return s
}

// Position returns the lines and columns at which the span starts and ends.
func (s Span) Position() rules.Position {
	f := s.File
	if f == nil {
		return rules.Position{}
	}
	line := f.Line(int(s.Start))
	start, end := f.lineBounds(line)
	first, last := f.runeIndex(int(s.Start)), f.Line(int(s.End))
	lastStart, _ := f.lineBounds(last)
	return rules.Position{
		File:       f.Path,
		Line:       line,
		Column:     first - f.runeIndex(start) + 1,
		EndLine:    last,
		EndColumn:  f.runeIndex(int(s.End)) - f.runeIndex(lastStart) + 1,
		Width:      f.runeIndex(min(int(s.End), end)) - first,
		SourceLine: f.Text[start:end],
	}
}
