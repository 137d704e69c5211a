//go:build cgo

package syntax

import (
	"path"
	"strings"

	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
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
	switch strings.ToLower(path.Ext(name)) {
	case ".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".inc":
		return CPP
	case ".cs":
		return CSharp
	case ".go":
		return Go
	case ".js", ".mjs", ".cjs", ".jsx":
		return JavaScript
	case ".py", ".pyi":
		return Python
	case ".tsx":
		return TSX
	case ".ts", ".mts", ".cts":
		return TypeScript
	}
	return nil
}
