//go:build cgo

package syntax

import (
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"audit/internal/lang"
)

// The grammars.
var (
	CPP        = newLanguage("cpp", cpp.GetLanguage())
	CSharp     = newLanguage("csharp", csharp.GetLanguage())
	Go         = newLanguage("go", golang.GetLanguage())
	JavaScript = newLanguage("javascript", javascript.GetLanguage())
	Python     = newLanguage("python", python.GetLanguage())
	TSX        = newLanguage("tsx", tsx.GetLanguage())
	TypeScript = newLanguage("typescript", typescript.GetLanguage())
)

// LanguageOf returns the grammar for a file name, or nil.
func LanguageOf(name string) *Language {
	name = lang.TypeOf(name).Grammar
	for _, grammar := range [...]*Language{CPP, CSharp, Go, JavaScript, Python, TSX, TypeScript} {
		if grammar.Name == name {
			return grammar
		}
	}
	return nil
}
