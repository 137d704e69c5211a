package imports

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// IsDotted reports whether a file imports names such as a.b.C, and not paths.
func IsDotted(name string) bool {
	language := mask.LanguageOf(name)
	return language == mask.Python || language == mask.Java || language == mask.CSharp
}

// dottedSyntax holds the statements of Python, Java and C# that matter here, for the code view.
var dottedSyntax = sync.OnceValue(func() (s struct{ python, pythonName, java, csharp, declaration *regexp.Regexp }) {
	const name = `[\pL\pN_.]`
	s.python = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]*(` + name + `+)[ \t\\\n]*)?\bimport\b[ \t]*(\([^)]*|(?:\\\n|[^\n;])*)`)
	s.pythonName = regexp.MustCompile(`(` + name + `+|\*)(?:[\s\\]+as[\s\\]+` + name + `+)?`)
	s.java = regexp.MustCompile(`\bimport\s+(?:static\s+)?(` + name + `+?)(?:\.\*)?\s*;`)
	s.csharp = regexp.MustCompile(`\busing\s+(?:static\s+|` + name + `+\s*=\s*)?(?:global::)?(` + name + `+)\s*(?:<[^;=]*>\s*)?;`)
	s.declaration = regexp.MustCompile(`\b(package|namespace|class|struct|interface|enum|record(?:\s+class|\s+struct)?)\s+(` + name + `+)`)
	return s
})

// usings lists the imports of Java or C#.
func usings(file *source.File, statement *regexp.Regexp) []Import {
	var found []Import
	for _, match := range statement.FindAllStringSubmatchIndex(mask.Code.Of(file), -1) {
		at := file.Span(match[2], match[3])
		found = append(found, Import{Path: at.Text(), At: at})
	}
	return found
}

// pythonImports gives `from a import b` as a.b, since b may be a module.
func pythonImports(file *source.File) []Import {
	var found []Import
	code := mask.Code.Of(file)
	for _, statement := range dottedSyntax().python.FindAllStringSubmatchIndex(code, -1) {
		from, names := "", statement[4]
		if statement[2] >= 0 {
			if from = code[statement[2]:statement[3]]; !strings.HasSuffix(from, ".") {
				from += "."
			}
		}
		for _, match := range dottedSyntax().pythonName.FindAllStringSubmatchIndex(code[names:statement[5]], -1) {
			at := file.Span(names+match[2], names+match[3])
			found = append(found, Import{Path: from + at.Text(), At: at, IsLocal: strings.HasPrefix(from, ".")})
		}
	}
	return found
}
