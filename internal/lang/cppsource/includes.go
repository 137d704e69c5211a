package cppsource

import (
	"path"
	"strings"
	"sync"

	"audit/internal/lang"
	"audit/internal/source"
)

// Includes finds included files without knowing the build's include paths. It is safe for concurrent use.
type Includes struct {
	files  *source.Set
	byStem func() map[string][]string
}

// NewIncludes returns the finder for a project.
func NewIncludes(files *source.Set) *Includes {
	return &Includes{files: files, byStem: sync.OnceValue(func() map[string][]string {
		byStem := map[string][]string{}
		paths, _ := files.Paths()
		for _, name := range paths {
			byStem[stem(name)] = append(byStem[stem(name)], name)
		}
		return byStem
	})}
}

func stem(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(base))
}

// Find returns the file that a directive includes: the one beside the including
// file, or else the nearest whose path ends in the name. A name in angle brackets
// is only looked for in folders called "include".
func (x *Includes) Find(d Directive) (string, bool) {
	name, quoted := d.Include()
	if name == "" {
		return "", false
	}
	from := d.At.File.Path
	if found, ok := ResolveInclude(x.files, from, name, nil); ok && quoted {
		return found, true
	}
	suffix := "/" + strings.TrimLeft(source.Clean(name), "./")
	if !quoted {
		suffix = "/include" + suffix
	}
	nearest, most := "", -1
	for _, candidate := range x.byStem()[stem(suffix)] {
		if shared := sharedFolders(from, candidate); shared > most && strings.HasSuffix("/"+candidate, suffix) {
			nearest, most = candidate, shared
		}
	}
	return nearest, nearest != ""
}

func sharedFolders(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return strings.Count(a[:length], "/")
}

// Of returns the project's files that a file includes, on any condition.
func (x *Includes) Of(name string) []string {
	file, err := x.files.Read(name)
	if err != nil || IsJSONLibrary(file) {
		return nil
	}
	var found []string
	for _, d := range Directives(file) {
		if target, ok := x.Find(d); ok {
			found = append(found, target)
		}
	}
	return found
}

// Sources returns the other C++ files that have a file's name, with any extension.
func (x *Includes) Sources(header string) []string {
	var found []string
	for _, name := range x.byStem()[stem(header)] {
		if name != header && lang.Of(name) == lang.CPP {
			found = append(found, name)
		}
	}
	return found
}

// IsJSONLibrary reports whether a file is a copy of nlohmann::json, which is modelled rather than read.
func IsJSONLibrary(file *source.File) bool {
	const headLength = 4096
	head := file.Text[:min(len(file.Text), headLength)]
	return strings.Contains("/"+file.Path, "/nlohmann/") ||
		strings.Contains(head, "#define INCLUDE_NLOHMANN_JSON") || strings.Contains(head, "#define NLOHMANN_JSON_HPP")
}
