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
	// Untraced is true for a named list that no server in view uses.
	Untraced bool
	// Alternative, if set, is a list with the tools of a server that could not be read whole. The server may change it.
	Alternative *Server

	isProgram bool
}

// A Result is what a search found, and what it could not.
type Result struct {
	Servers []Server
	Misses  []Miss
}

// A Miss is a package that has to do with MCP, and of which no surface came.
type Miss struct {
	Folder string
	// At shows what it has to do with MCP, if that is known.
	At  rules.Position
	Err error
}

func (m Miss) place() string { return cmp.Or(below(".", m.Folder), "the root") }

func (m Miss) String() string { return fmt.Sprintf("the tools of %s: %v", m.place(), m.Err) }

// Finding returns the miss as a finding, for a search that found other servers.
func (m Miss) Finding() rules.Finding {
	finding := rules.New("extract/unread-package", m.Folder, cmp.Or(m.At, rules.Position{File: m.Folder}),
		fmt.Sprintf("%s was not checked: %v; to check it, pass its path or list it under `surfaces`", m.place(), m.Err))
	if errors.Is(m.Err, errNoServer) {
		finding.Severity = rules.Note
	}
	return finding
}

// Failure returns the error for a search that found nothing.
func (r Result) Failure(problem string) error {
	for _, miss := range r.Misses {
		problem += "\nnot found: " + miss.String()
	}
	return errors.New(problem)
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

// finders has a row per language. Each returns the candidates among some files.
func finders() []func(search, []string) []candidate {
	return []func(search, []string) []candidate{search.typeScript, search.python, search.cpp}
}

// A candidate is a place that looks like a server.
type candidate struct {
	folder string
	// at shows what it has to do with MCP. It may be empty.
	at rules.Position
	// try returns the best settings for the place.
	try func() (Server, error)
	// isProgram is set for one that is started by itself, and so counts even if another server has all its tools.
	isProgram bool
	// partOf holds the folders of other candidates that stand for this one. It is tried only if none of those is a server.
	partOf []string
	// ifSkipped, if set, says what is then left unchecked.
	ifSkipped error
}

var (
	// errUnrelated ends a candidate that has no tools and never speaks of MCP, and so is not worth a mention.
	errUnrelated = errors.New("it is no MCP server")
	// errNoServer ends one that uses an MCP library in another way, as a client does.
	errNoServer = errors.New("it uses an MCP library, but shows no sign of serving tools")
)

// Surfaces finds the servers within a folder, or in one file. Scope is "." for the whole tree.
func Surfaces(files *source.Set, scope string, exclude []string, purpose Purpose, read Reader) (Result, error) {
	paths, err := files.Glob(Escape(scope), exclude)
	if err != nil {
		return Result{}, err
	}
	s := search{files, scope, read, purpose}
	if files.Has(scope) && path.Ext(scope) == ".json" {
		return s.evaluate([]candidate{{folder: scope, try: func() (Server, error) {
			return s.try("pinned", &config.Surface{Language: "json", Files: []string{Escape(scope)}})
		}}}), nil
	}
	paths = OwnFiles(files, scope, paths)
	// Examples count only in a tree that has nothing else, such as an SDK's.
	main := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return lang.RoleOf(below(scope, name)) != lang.Product })
	result := s.evaluate(s.candidates(main))
	if len(result.Servers) == 0 && len(main) < len(paths) {
		paths = slices.DeleteFunc(paths, func(name string) bool { return lang.RoleOf(below(scope, name)) == lang.Test })
		result = s.evaluate(s.candidates(paths))
	}
	return result, nil
}

func (s search) candidates(paths []string) (all []candidate) {
	for _, find := range finders() {
		all = append(all, find(s, paths)...)
	}
	return all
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

// evaluate tries the candidates that stand by themselves, and then those of the others that no server stands for.
func (s search) evaluate(candidates []candidate) Result {
	type outcome struct {
		Server
		err error
	}
	outcomes, found := make([]outcome, len(candidates)), map[string]bool{}
	for _, isFirstRound := range []bool{true, false} {
		var due []int
		for i, c := range candidates {
			if isFirstRound == (len(c.partOf) == 0) {
				due = append(due, i)
			}
		}
		_, _ = parallel.Map(due, func(i int) (bool, error) {
			if c := candidates[i]; slices.ContainsFunc(c.partOf, func(folder string) bool { return found[folder] }) {
				outcomes[i].err = cmp.Or(c.ifSkipped, errUnrelated)
			} else {
				outcomes[i].Server, outcomes[i].err = c.try()
			}
			return true, nil
		})
		for _, i := range due {
			found[candidates[i].folder] = found[candidates[i].folder] || outcomes[i].err == nil
		}
	}
	var result Result
	for i, o := range outcomes {
		if o.Folder, o.isProgram = candidates[i].folder, candidates[i].isProgram; o.err == nil {
			result.Servers = append(result.Servers, o.Server)
		} else if !errors.Is(o.err, errUnrelated) {
			result.Misses = append(result.Misses, Miss{o.Folder, candidates[i].at, o.err})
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
			served = served || (larger > 0 || larger == 0 && (j < i || other.isProgram)) &&
				!slices.ContainsFunc(part.Surface.Tools, func(tool *extract.Tool) bool {
					same := other.Surface.Tool(tool.Name)
					return same == nil || same.At != tool.At
				})
		}
		if !served || part.isProgram {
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
