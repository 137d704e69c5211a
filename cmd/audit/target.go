package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
)

// followPath runs before a command that takes [SURFACE | PATH]. A path into another project moves the root there.
func (g *globals) followPath(_ *cobra.Command, args []string) {
	if expanded := expandWildcards(args); len(expanded) == len(args) {
		copy(args, expanded)
	}
	if len(args) == 0 || g.root != "" || !exists(args[0]) {
		return
	}
	if p, err := g.open(); err == nil && p.Config.Surfaces[args[0]] != nil {
		return
	}
	g.root = project.RootOf(args[0])
}

// openFor reads the [SURFACE | PATH] argument of a command. It returns the
// project to look at, and the names of the surfaces that are meant.
func (g *globals) openFor(p *project.Project, args []string) (*project.Project, []string, error) {
	if len(args) == 0 && g.root == "" {
		return p.FindHere()
	}
	if len(args) == 0 {
		return p.Find(".")
	}
	target := args[0]
	if p.Config.Surfaces[target] != nil {
		return p, args, nil
	}
	for _, path := range []string{target, filepath.Join(p.Root, target)} {
		if scope, inRoot := p.Relative(path); inRoot && exists(path) {
			return p.Find(scope)
		}
	}
	if exists(target) {
		return nil, nil, fmt.Errorf("%s lies outside the root %s; leave out --root, or pass one that holds it", target, p.Root)
	}
	if strings.ContainsAny(target, `/\.`) {
		return nil, nil, fmt.Errorf("there is no file or folder %q; pass the path of a server, or the name of a surface", target)
	}
	if len(p.Config.Surfaces) == 0 {
		// The names that a run without an argument shows are good here too.
		found, _, err := g.openFor(p, nil)
		return found, args, err
	}
	return p, args, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
