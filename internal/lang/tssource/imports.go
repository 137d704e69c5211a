package tssource

import (
	"slices"
	"strings"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// An ImportKind says how a module is asked for.
type ImportKind uint8

// The kinds of import.
const (
	// Static is an import statement, or an export statement that names a module.
	Static ImportKind = iota
	// Require is a call of require, also in TypeScript's "import a = require(...)".
	Require
	// Dynamic is a call of import, or a type that is written like one.
	Dynamic
)

// An Import is one place where a script names a module with a literal.
type Import struct {
	Specifier string
	// At is the text between the quotes.
	At   source.Span
	Kind ImportKind
	// IsTypeOnly says that it is "import type", "export type" or "typeof import", which no build keeps.
	IsTypeOnly bool
	// IsBare says that a statement has no clause, and is there for the module's side effects.
	IsBare bool
	// IsExport says that it is an export statement.
	IsExport bool
	// Names are the names that the statement declares or exports, without those marked "type".
	// "export * from" has the one name "*".
	Names []string
}

// Imports returns the imports of a TypeScript or JavaScript file, in order, without parsing it.
func Imports(file *source.File) []Import {
	found, _ := imports.Of(file)
	return found
}

var imports = source.Derive(func(file *source.File) ([]Import, error) {
	var found []Import
	code := mask.Code.Of(file)
	// "port" is the rarest part of both "import" and "export".
	for _, marker := range []struct {
		text string
		skip int
	}{{"port", len("im")}, {"require", 0}} {
		for offset := 0; ; offset += len(marker.text) {
			distance := strings.Index(code[offset:], marker.text)
			if distance < 0 {
				break
			}
			offset += distance
			if start := offset - marker.skip; startsName(code, start) {
				if i, ok := (&importReader{file: file, code: code, offset: start}).read(); ok {
					found = append(found, i)
				}
			}
		}
	}
	// "import a = require(...)" is found twice, first as the statement.
	slices.SortStableFunc(found, func(a, b Import) int { return int(a.At.Start - b.At.Start) })
	return slices.CompactFunc(found, func(a, b Import) bool { return a.At == b.At }), nil
})

func isNameByte(c byte) bool { return mask.IsWordByte(c) || c == '$' || c == '#' }

// startsName reports whether a name begins at an offset, and is not that of a member.
func startsName(code string, offset int) bool {
	if offset < 0 || offset > 0 && isNameByte(code[offset-1]) {
		return false
	}
	before := strings.TrimRight(code[:offset], " \t\n")
	return !strings.HasSuffix(before, ".") || strings.HasSuffix(before, "...")
}

// An importReader reads tokens from a file's code, in which comments and the text of strings are blank.
type importReader struct {
	file   *source.File
	code   string
	offset int
}

// next returns a name, a string with its quotes, one other byte, or "" at the end.
func (r *importReader) next() string {
	rest := strings.TrimLeft(r.code[r.offset:], " \t\n\r\f\v")
	length := min(1, len(rest))
	if isString(rest) {
		if blank := strings.TrimLeft(rest[1:], " "); strings.HasPrefix(blank, rest[:1]) {
			length = len(rest) - len(blank) + 1
		}
	}
	for length < len(rest) && isNameByte(rest[0]) && isNameByte(rest[length]) {
		length++
	}
	r.offset = len(r.code) - len(rest) + length
	return rest[:length]
}

func (r *importReader) peek() string {
	ahead := *r
	return ahead.next()
}

func (r *importReader) accept(token string) bool {
	matches := r.peek() == token
	if matches {
		r.next()
	}
	return matches
}

func isString(token string) bool { return len(token) > 1 && strings.IndexByte("\"'`", token[0]) >= 0 }

func isName(token string) bool { return token != "" && isNameByte(token[0]) }

func (r *importReader) read() (Import, bool) {
	before := strings.TrimRight(r.code[:r.offset], " \t\n")
	switch keyword := r.next(); {
	case keyword == "require" && r.accept("("):
		return r.argument(Import{Kind: Require})
	case keyword == "import" && r.accept("("):
		return r.argument(Import{Kind: Dynamic, IsTypeOnly: strings.HasSuffix(before, "typeof")})
	case keyword == "import" && isString(r.peek()):
		return r.specifier(Import{IsBare: true})
	case keyword == "import" || keyword == "export":
		return r.clause(Import{IsExport: keyword == "export"})
	}
	return Import{}, false
}

func (r *importReader) argument(i Import) (Import, bool) {
	i, ok := r.specifier(i)
	return i, ok && (r.accept(")") || r.accept(","))
}

func (r *importReader) specifier(i Import) (Import, bool) {
	token := r.next()
	if !isString(token) {
		return i, false
	}
	i.At = r.file.Span(r.offset-len(token)+1, r.offset-1)
	i.Specifier = i.At.Text()
	return i, true
}

// clause reads what stands between the keyword of a statement and its specifier.
func (r *importReader) clause(i Import) (Import, bool) {
	// "type" and "defer" may also be the name of a default import.
	if ahead := *r; ahead.accept("type") || ahead.accept("defer") {
		after := ahead.next()
		if after != "," && after != "=" && (after != "from" || !isString(ahead.next())) {
			i.IsTypeOnly = r.next() == "type"
		}
	}
	if !i.IsExport && isName(r.peek()) {
		i.Names = append(i.Names, r.next())
		if r.accept("=") && r.accept("require") && r.accept("(") {
			i.Kind = Require
			return r.argument(i)
		}
		r.accept(",")
	}
	if r.accept("*") {
		name := "*"
		if r.accept("as") {
			name = r.next()
		}
		i.Names = append(i.Names, name)
	} else if r.accept("{") {
		i.Names = append(i.Names, r.namedList()...)
	}
	if !r.accept("from") {
		return i, false
	}
	return r.specifier(i)
}

// namedList reads up to a closing brace, and returns the names that are not marked "type".
func (r *importReader) namedList() (names []string) {
	for {
		var words []string
		token := r.next()
		for ; isName(token) || isString(token); token = r.next() {
			words = append(words, token)
		}
		// "a" and "a as b" are odd in length, and "type" makes them even.
		if len(words)%2 == 1 {
			names = append(names, words[len(words)-1])
		}
		if token != "," {
			return names
		}
	}
}
