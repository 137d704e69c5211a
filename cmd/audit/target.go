package main

import "audit/internal/project"

// openFor reads the [SURFACE | PATH] argument of a command. It returns the
// project to look at, and the names of the surfaces that are meant.
func (g *globals) openFor(p *project.Project, args []string) (*project.Project, []string, error) {
	if len(args) > 0 {
		return p, args, nil
	}
	names := p.Config.StaticSurfaceNames()
	if len(names) == 0 {
		return nil, nil, p.Config.Lacks("surfaces", "server: {language: typescript, files: [src]}")
	}
	return p, names, nil
}
