// Package cppsource reads C++ text without a compiler: its tokens, its
// directives and the code that they select, and a text that the grammar can parse.
package cppsource

import (
	"strings"

	"audit/internal/source"
)

// noMacros decides only the conditions that hold no name.
type noMacros struct{}

func (noMacros) Obey(Directive, *Branch) {}

func (noMacros) Decide(d Directive, _ *Branch) Truth {
	var texts []string
	for _, token := range d.Tokens() {
		texts = append(texts, token.Text)
	}
	return Condition(texts)
}

// Code returns the tokens of a file outside directives and code under `#if 0`.
func Code(file *source.File) []Token {
	var tokens []Token
	for _, stretch := range Select(file, noMacros{}) {
		tokens = append(tokens, Tokens(file.Text, stretch.Start, stretch.End)...)
	}
	return tokens
}

// Omitted returns the branches of an #if that Readable leaves out because their brackets do not pair up.
func Omitted(file *source.File) []source.Span {
	var spans []source.Span
	stretches := Select(file, noMacros{})
	for i, kept := range stretches[:max(len(stretches)-1, 0)] {
		if next := stretches[i+1]; kept.Branch != nil && kept.Branch.Group.Partial && next.Branch == kept.Branch.Group.Parent {
			spans = append(spans, file.Span(kept.End, next.Start))
		}
	}
	return spans
}

// Readable returns a file's text with what the grammar cannot read overwritten
// at equal length, so positions hold: directives, code under `#if 0`, and Unreal's
// reflection macros. Both branches of any other #if are kept, unless their
// brackets do not pair up.
func Readable(file *source.File) string {
	r := &rewriter{text: []byte(file.Text)}
	end := 0
	for _, stretch := range Select(file, noMacros{}) {
		r.blank(end, stretch.Start)
		end = stretch.End
	}
	r.blank(end, len(file.Text))
	for tokens := Code(file); len(tokens) > 0; {
		used := r.rewrite(tokens)
		r.previous, tokens = tokens[used-1].Text, tokens[used:]
	}
	return string(r.text)
}

type rewriter struct {
	text     []byte
	previous string
}

func (r *rewriter) blank(start, end int) {
	for i := start; i < end; i++ {
		if r.text[i] != '\n' {
			r.text[i] = ' '
		}
	}
}

// rewrite overwrites the construct that tokens begin with, if need be, and returns how many it covered.
func (r *rewriter) rewrite(tokens []Token) int {
	first := tokens[0]
	switch {
	case first.Text == "=" && matches(tokens, "=", "{", "}") && (matches(tokens[3:], ")") || matches(tokens[3:], ",")):
		r.text[tokens[1].Start], r.text[tokens[2].Start] = '0', ' '
		return 3
	case first.Kind != Word:
	case first.Text == "ON_SCOPE_EXIT" || IsSpecifierMacro(first.Text) && matches(tokens[1:], "}") && strings.HasPrefix(first.Text, "PRAGMA_"),
		IsSpecifierMacro(first.Text) && len(tokens) > 1 && tokens[1].Kind == Word:
		r.blank(first.Start, first.End())
	case isText(tokens):
		return r.joinTexts(tokens)
	case IsAnnotationMacro(first.Text) && matches(tokens[1:], "("):
		used := 1 + Closer(tokens[1:]) + 1
		if first.Text == "SLATE_BEGIN_ARGS" {
			for used < len(tokens) && tokens[used-1].Text != "}" {
				used++ // the initializers and the empty body
			}
		}
		if matches(tokens[used:], ";") {
			used++
		}
		r.blank(first.Start, tokens[used-1].End())
		return used
	}
	return 1
}

// joinTexts leaves only the literals of TEXT("a") TEXT("b").
func (r *rewriter) joinTexts(tokens []Token) int {
	const length = 4
	rest := tokens[length:]
	if isText(rest) || len(rest) > 0 && rest[0].Kind == String || r.previous == ")" && r.joined(tokens[0].Start) {
		r.blank(tokens[0].Start, tokens[1].End())
		r.blank(tokens[3].Start, tokens[3].End())
	}
	return length
}

// joined reports whether a string literal is all that is left before an offset.
func (r *rewriter) joined(offset int) bool {
	for offset--; offset > 0 && r.text[offset] <= ' '; {
		offset--
	}
	return r.text[offset] == '"'
}

func isText(tokens []Token) bool {
	return matches(tokens, "TEXT", "(") && len(tokens) > 3 && tokens[2].Kind == String && tokens[3].Text == ")"
}

func matches(tokens []Token, texts ...string) bool {
	for i, text := range texts {
		if i >= len(tokens) || tokens[i].Text != text {
			return false
		}
	}
	return true
}

// Closer returns the index of the bracket that closes the first token, or else of the last token.
func Closer(tokens []Token) int {
	depth := 0
	for i, token := range tokens {
		switch token.Text {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

// IsSpecifierMacro reports whether a word is, by convention, a macro for linkage or inlining.
func IsSpecifierMacro(word string) bool {
	return IsMacroName(word) && (strings.HasSuffix(word, "_API") || strings.HasSuffix(word, "_EXPORT") ||
		strings.HasPrefix(word, "FORCEINLINE") || word == "FORCENOINLINE" || strings.HasPrefix(word, "PRAGMA_") ||
		strings.HasPrefix(word, "THIRD_PARTY_INCLUDES_") || word == "UE_NODISCARD")
}

// IsAnnotationMacro reports whether a word is one of Unreal's macros that stand
// where a declaration or attribute would, and take arguments that are not C++.
func IsAnnotationMacro(word string) bool {
	switch word {
	case "UCLASS", "USTRUCT", "UENUM", "UINTERFACE", "UPROPERTY", "UFUNCTION", "UDELEGATE", "UMETA", "UPARAM",
		"UE_DEPRECATED", "ENUM_CLASS_FLAGS", "IMPLEMENT_MODULE", "IMPLEMENT_PRIMARY_GAME_MODULE":
		return true
	}
	return strings.HasPrefix(word, "GENERATED_") || strings.HasPrefix(word, "DECLARE_") ||
		strings.HasPrefix(word, "DEFINE_LOG_CATEGORY") || strings.HasPrefix(word, "SLATE_")
}
