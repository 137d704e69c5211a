// Package lang is the table of the languages that audit knows: which files belong to each,
// how they are read, and how their projects are laid out. The packages below it hold each
// language's lexing and import resolution.
package lang

import (
	"path"
	"slices"
	"strings"
)

// A Language is one row of the table.
type Language struct {
	// Name is how a config spells the language.
	Name      string
	FileTypes []FileType
	// ReadAs is the language whose front end also reads this one, or nil. Their files may import each other.
	ReadAs *Language
	// Tests are patterns for the names of test files, in lower case.
	Tests []string
	// Manifests are patterns for the names of the files that mark the folder of a package.
	Manifests []string
	// BuildFolders are the names, in lower case, of the folders where this language's
	// tools put their output. They hide the files of this language only.
	BuildFolders []string
}

// A FileType is a set of extensions that are read alike.
type FileType struct {
	Extensions []string
	// Lexer names the rules for comments and strings in package mask.
	Lexer string
	// Grammar names the parser in package syntax, and is empty if there is none.
	Grammar string
}

// The languages.
var (
	TypeScript = &Language{
		Name: "typescript",
		FileTypes: []FileType{
			{[]string{".ts", ".mts", ".cts"}, "javascript", "typescript"},
			{[]string{".tsx"}, "jsx", "tsx"},
		},
		Tests:     []string{"*.test.*", "*.spec.*"},
		Manifests: []string{"package.json"},
	}
	JavaScript = &Language{
		Name:      "javascript",
		ReadAs:    TypeScript,
		FileTypes: []FileType{{[]string{".js", ".mjs", ".cjs", ".jsx"}, "jsx", "javascript"}},
		Tests:     []string{"*.test.*", "*.spec.*"},
		Manifests: []string{"package.json"},
	}
	CPP = &Language{
		Name: "cpp",
		FileTypes: []FileType{
			{[]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".inc"}, "c", "cpp"},
			// Modules, CUDA, Objective-C++ and X macros go beyond the grammar.
			{[]string{".cppm", ".ixx", ".cu", ".mm", ".def"}, "c", ""},
		},
		Tests:     []string{"*_test.*", "*_tests.*", "test_*"},
		Manifests: []string{"CMakeLists.txt", "*.uplugin"},
	}
	Python = &Language{
		Name:         "python",
		FileTypes:    []FileType{{[]string{".py", ".pyi"}, "python", "python"}},
		Tests:        []string{"test_*", "*_test.py", "conftest.py"},
		Manifests:    []string{"pyproject.toml", "setup.py", "setup.cfg"},
		BuildFolders: []string{"build", "venv"},
	}
	CSharp = &Language{
		Name:         "csharp",
		FileTypes:    []FileType{{[]string{".cs"}, "csharp", "csharp"}},
		Tests:        []string{"*tests.cs"},
		Manifests:    []string{"*.csproj", "*.asmdef"},
		BuildFolders: []string{"bin", "obj", "packagecache"},
	}
	Go         = &Language{Name: "go", FileTypes: []FileType{{[]string{".go"}, "go", "go"}}, Tests: []string{"*_test.go"}}
	Java       = &Language{Name: "java", FileTypes: []FileType{{[]string{".java"}, "java", ""}}}
	Rust       = &Language{Name: "rust", FileTypes: []FileType{{[]string{".rs"}, "rust", ""}}}
	ObjectiveC = &Language{Name: "objective-c", FileTypes: []FileType{{[]string{".m"}, "c", ""}}}
	HLSL       = &Language{Name: "hlsl", FileTypes: []FileType{{[]string{".usf", ".ush"}, "c", ""}}}
	Shell      = &Language{Name: "shell", FileTypes: []FileType{{[]string{".sh", ".bash", ".zsh"}, "shell", ""}}}
	YAML       = &Language{Name: "yaml", FileTypes: []FileType{{[]string{".yaml", ".yml"}, "yaml", ""}}}
)

// All lists the languages.
var All = []*Language{TypeScript, JavaScript, CPP, Python, CSharp, Go, Java, Rust, ObjectiveC, HLSL, Shell, YAML}

// Of returns the language of a file by its name, or nil.
func Of(name string) *Language {
	language, _ := lookUp(name)
	return language
}

// TypeOf returns how a file is read. It is the zero FileType for a file of no known language.
func TypeOf(name string) FileType {
	_, fileType := lookUp(name)
	return fileType
}

func lookUp(name string) (*Language, FileType) {
	extension := strings.ToLower(path.Ext(name))
	for _, language := range All {
		for _, fileType := range language.FileTypes {
			if slices.Contains(fileType.Extensions, extension) {
				return language, fileType
			}
		}
	}
	return nil, FileType{}
}

// FamilyOf returns the name of the language that one is read as. Any other name stays as it is.
func FamilyOf(name string) string {
	for _, language := range All {
		if language.Name == name && language.ReadAs != nil {
			return language.ReadAs.Name
		}
	}
	return name
}

// IsScript reports whether a file is TypeScript or JavaScript.
func IsScript(name string) bool {
	language := Of(name)
	return language == TypeScript || language == JavaScript
}

// Extensions returns the extensions of some languages.
func Extensions(languages ...*Language) []string {
	var extensions []string
	for _, language := range languages {
		for _, fileType := range language.FileTypes {
			extensions = append(extensions, fileType.Extensions...)
		}
	}
	return extensions
}

// IsManifest reports whether a file marks the folder of a package in this language.
func (l *Language) IsManifest(name string) bool { return matchesAny(l.Manifests, path.Base(name)) }

// FixedManifests returns the names of the manifests that are no patterns, in the order of the table.
func FixedManifests() []string {
	var names []string
	for _, language := range All {
		for _, name := range language.Manifests {
			if !strings.Contains(name, "*") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// Looking for the plain part first is much quicker, and evaluators ask at each call.
		if plain := strings.Trim(pattern, "*"); !strings.ContainsAny(plain, "*?[") && !strings.Contains(name, plain) {
			return false
		}
		matched, _ := path.Match(pattern, name)
		return matched
	})
}
