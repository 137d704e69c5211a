// Package detect finds the servers in a file tree that has no config. It guesses
// from the text of files, and keeps only the guesses that evaluate to tools.
package detect

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/rules"
)

// A Reader evaluates a guess.
type Reader func(name string, settings *config.Surface) (*extract.Surface, error)

// A Server is a guess that holds.
type Server struct {
	Name     string
	Settings *config.Surface
	// Folder is the package that the server belongs to; for C++, the name of its plugin or main file.
	Folder string
	// Surface is what the settings gave, perhaps under another name.
	Surface *extract.Surface
	// Untraced is true for a named list that nothing shows to be the one that is served.
	Untraced bool
}

// A Result is what a search found, and what it could not.
type Result struct {
	Servers []Server
	// Misses name the places that looked like a server, with why nothing came of them.
	Misses []string
}

// Failure returns the error for a search that found nothing.
func (r Result) Failure(problem string) error {
	return errors.New(strings.Join(append([]string{problem}, r.Misses...), "\nnot found: "))
}

// A Purpose says what the servers are sought for.
type Purpose uint8

// The purposes.
const (
	// ToList wants what a server would answer, with all that is conditional marked.
	ToList Purpose = iota
	// ToGate wants the declarations that a config should hold to account.
	ToGate
)

// A search is one look at a folder or a file.
type search struct {
	files *source.Set
	// scope is the folder or file to look in, and "." for the whole tree.
	scope   string
	read    Reader
	purpose Purpose
}

// A candidate is a place that looks like a server.
type candidate struct {
	folder string
	// try returns the best settings for the place.
	try func() (Server, error)
}

// errUnrelated ends a candidate that has no tools and never speaks of MCP, and so is not worth a mention.
var errUnrelated = errors.New("it is no MCP server")

// Surfaces finds the servers within a folder, or in one file. Scope is "." for the whole tree.
func Surfaces(files *source.Set, scope string, exclude []string, purpose Purpose, read Reader) (Result, error) {
	paths, err := files.Glob(Escape(scope), exclude)
	if err != nil {
		return Result{}, err
	}
	s := search{files, scope, read, purpose}
	if files.Has(scope) && path.Ext(scope) == ".json" {
		return s.evaluate([]candidate{{scope, func() (Server, error) {
			return s.try("pinned", &config.Surface{Language: "json", Files: []string{Escape(scope)}})
		}}}), nil
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return lang.RoleOf(below(scope, name)) == lang.Foreign })
	// Examples count only in a tree that has nothing else, such as an SDK's.
	main := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return lang.RoleOf(below(scope, name)) != lang.Product })
	result := s.evaluate(slices.Concat(s.typeScript(main), s.cpp(main)))
	if len(result.Servers) == 0 && len(main) < len(paths) {
		paths = slices.DeleteFunc(paths, func(name string) bool { return lang.RoleOf(below(scope, name)) == lang.Test })
		result = s.evaluate(slices.Concat(s.typeScript(paths), s.cpp(paths)))
	}
	return result, nil
}

// below returns a path relative to a folder that holds it.
func below(folder, name string) string {
	if name == folder {
		return ""
	}
	return strings.TrimPrefix(name, folder+"/")
}

func (s search) try(name string, settings *config.Surface) (Server, error) {
	surface, err := s.read(name, settings)
	if err == nil && len(surface.Tools) == 0 {
		reason := "it declares no tools"
		if len(surface.Findings) > 0 {
			reason = surface.Findings[0].Position.String() + ": " + surface.Findings[0].Message
		}
		err = errors.New(reason)
	}
	return Server{Name: name, Settings: settings, Surface: surface}, err
}

func (s search) evaluate(candidates []candidate) Result {
	type outcome struct {
		Server
		err error
	}
	outcomes, _ := parallel.Map(candidates, func(c candidate) (outcome, error) {
		server, err := c.try()
		server.Folder = c.folder
		return outcome{server, err}, nil
	})
	var result Result
	for _, o := range outcomes {
		if o.err == nil {
			result.Servers = append(result.Servers, o.Server)
		} else if !errors.Is(o.err, errUnrelated) {
			result.Misses = append(result.Misses, fmt.Sprintf("the tools of %s, which looks like a server: %v", cmp.Or(below(".", o.Folder), "the root"), o.err))
		}
	}
	result.Servers = withoutParts(result.Servers)
	nameApart(result.Servers)
	return result
}

// withoutParts drops a library whose tools a server of another package serves.
func withoutParts(servers []Server) []Server {
	var whole []Server
	for i, part := range servers {
		served := false
		for j, other := range servers {
			larger := len(other.Surface.Tools) - len(part.Surface.Tools)
			served = served || (larger > 0 || larger == 0 && j < i) && !slices.ContainsFunc(part.Surface.Tools, func(tool *extract.Tool) bool {
				same := other.Surface.Tool(tool.Name)
				return same == nil || same.At != tool.At
			})
		}
		if !served {
			whole = append(whole, part)
		}
	}
	return whole
}

// nameApart names servers after their folders where there are several of a kind.
func nameApart(servers []Server) {
	uses, taken := map[string]int{}, map[string]bool{}
	for _, server := range servers {
		uses[server.Name]++
	}
	for name, count := range uses {
		taken[name] = count == 1
	}
	for i, server := range servers {
		if uses[server.Name] == 1 {
			continue
		}
		base := cmp.Or(slug(path.Base(server.Folder)), server.Name)
		name := base
		if taken[name] {
			name = cmp.Or(slug(server.Folder), base)
		}
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d", base, n)
		}
		servers[i].Name, taken[name] = name, true
	}
}

func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// Unresolved counts the parts of a server that could not be evaluated.
func (s Server) Unresolved() int {
	return len(slices.DeleteFunc(slices.Clone(s.Surface.Findings), func(f rules.Finding) bool { return f.Rule != "extract/unresolved" }))
}

// IsGuessed reports whether the tools were recognised by their shape alone.
func (s Server) IsGuessed() bool {
	return slices.ContainsFunc(s.Surface.Findings, func(f rules.Finding) bool { return f.Rule == "extract/guessed" })
}
