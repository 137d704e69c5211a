package project

import (
	"fmt"
	"slices"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/rules"
)

// A search is how some surfaces were found without a config.
type search struct {
	scope   string
	servers map[string]detect.Server
}

// pair runs the search on an earlier state of the project too, where the servers may lie elsewhere. It returns
// the earlier surface for each name that has one, and the earlier servers that are gone.
func (s *search) pair(earlier *Project, names []string) (paired map[string]*extract.Surface, gone []detect.Server, err error) {
	found, err := earlier.Detect(s.scope, detect.ToList)
	isWholeScope := len(found.Servers) > 0
	if !isWholeScope && s.scope != "." {
		found, err = earlier.Detect(".", detect.ToList)
	}
	if err != nil {
		return nil, nil, err
	}
	paired, gone = map[string]*extract.Surface{}, found.Servers
	for _, isSameServer := range []func(now, then detect.Server) bool{
		func(now, then detect.Server) bool {
			return now.Folder == then.Folder && now.Settings.Language == then.Settings.Language
		},
		func(now, then detect.Server) bool {
			return 2*sharedTools(now.Surface, then.Surface) >= len(then.Surface.Tools)
		},
		func(_, _ detect.Server) bool { return isWholeScope && len(names) == 1 && len(found.Servers) == 1 },
	} {
		for _, name := range names {
			now, isFound := s.servers[name]
			if !isFound || paired[name] != nil {
				continue
			}
			if i := slices.IndexFunc(gone, func(then detect.Server) bool { return isSameServer(now, then) }); i >= 0 {
				paired[name], gone = gone[i].Surface, slices.Delete(slices.Clone(gone), i, i+1)
			}
		}
	}
	if !isWholeScope || len(names) < len(s.servers) {
		gone = nil
	}
	return paired, gone, nil
}

func sharedTools(a, b *extract.Surface) int {
	return len(slices.DeleteFunc(a.Names(), func(name string) bool { return b.Tool(name) == nil }))
}

// removedWith reports the tools of the servers that are gone since a revision, or only those among some names.
func removedWith(gone []detect.Server, revision string, only []string) (findings []rules.Finding) {
	for _, server := range gone {
		for _, tool := range server.Surface.Tools {
			if len(only) == 0 || slices.Contains(only, tool.Name) {
				finding := rules.New("diff/tool-removed", tool.Name, tool.At,
					fmt.Sprintf("tool %q was served by %s at %s, and that server is gone or can no longer be read", tool.Name, server.Folder, revision))
				finding.Tool = tool.Name
				findings = append(findings, finding)
			}
		}
	}
	return findings
}
