// Package mask finds the comments and string literals of a source file without
// parsing it, and gives views of the file in which they are blank.
package mask

import (
	"path"
	"strings"
	"unsafe"

	"audit/internal/lang"
	"audit/internal/source"
)

// A Language is a family of files that write comments and strings alike.
// Its values are the lexers that the table in package lang names.
type Language string

// The languages. Other has neither comments nor strings.
const (
	Other      Language = ""
	C          Language = "c"
	CSharp     Language = "csharp"
	Java       Language = "java"
	Go         Language = "go"
	Rust       Language = "rust"
	JavaScript Language = "javascript" // and TypeScript
	JSX        Language = "jsx"
	Python     Language = "python"
	Shell      Language = "shell"
	YAML       Language = "yaml"
)

// LanguageOf tells a file's language by its name.
func LanguageOf(name string) Language { return Language(lang.TypeOf(name).Lexer) }

// languageOfFile also knows a script by its first line.
func languageOfFile(file *source.File) Language {
	language := LanguageOf(file.Path)
	if language != Other || !strings.HasPrefix(file.Text, "#!") {
		return language
	}
	line, _, _ := strings.Cut(file.Text, "\n")
	for word := range strings.FieldsSeq(line) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "bash", "dash", "zsh":
			return Shell
		case "python":
			return Python
		case "node":
			return JavaScript
		}
	}
	return Other
}

// A Region is a comment with its delimiters, or the text inside a literal's
// quotes. The code that is interpolated into a string is no part of it.
type Region struct {
	Start, End int32
	IsComment  bool
}

var regions = source.Derive(func(file *source.File) ([]Region, error) {
	return scan(languageOfFile(file), file.Text), nil
})

// Regions returns a file's comments and literals, in order.
func Regions(file *source.File) []Region {
	found, _ := regions.Of(file)
	return found
}

// A View says what of a file is blank.
type View string

// The views, as the config spells them.
const (
	Raw        View = "raw"
	NoComments View = "no-comments"
	Code       View = "code"
)

// Of returns a file's text with spaces for what the view hides. Offsets and lines stay as they are.
func (v View) Of(file *source.File) string {
	return v.Into(new([]byte), file)
}

// Into is like Of, but reuses a buffer. The text is valid until the buffer is used again.
func (v View) Into(buffer *[]byte, file *source.File) string {
	if v == Raw || len(Regions(file)) == 0 {
		return file.Text
	}
	*buffer = append((*buffer)[:0], file.Text...)
	text := *buffer
	for _, region := range Regions(file) {
		if region.IsComment || v == Code {
			blank(text[region.Start:region.End])
		}
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func blank(text []byte) {
	const spaces = "                                                                "
	for len(text) > 0 {
		line := text
		if length := strings.IndexByte(unsafe.String(unsafe.SliceData(text), len(text)), '\n'); length >= 0 {
			line, text = text[:length], text[length+1:]
		} else {
			text = nil
		}
		for len(line) > 0 {
			line = line[copy(line, spaces):]
		}
	}
}
