package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"audit/cmd/internal/git"
	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/parity"
	"audit/rules"
)

// DiffOptions are the choices of one diff. The zero value follows the config.
type DiffOptions struct {
	Surfaces, Tools []string
	// Against is the earlier state: a surface, a JSON file or a git revision, tried in that order.
	Against string
}

// Diff tells what changed for the callers of some surfaces.
func (p *Project) Diff(options DiffOptions) (checkrun.Check, error) {
	check := checkrun.Check{Name: "diff", Narrowed: options.Against != "" || len(options.Tools) > 0}
	against, names, written := options.Against, options.Surfaces, rules.Position{}
	fromBase := false
	if settings := p.Config.Diff; settings != nil {
		if against == "" {
			against, written, fromBase = cmp.Or(settings.Against, settings.Base), settings.At("against"), settings.Base != ""
		}
		if len(names) == 0 {
			names = settings.Surface
		}
	}
	if against == "" {
		return check, errors.New("say what to compare with: pass --against with a git revision, a JSON file or a surface, or set `diff` in the config")
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(p.Config.StaticSurfaceNames(), func(name string) bool { return name == against })
	}
	if len(names) == 0 || slices.Contains(names, against) {
		return check, fault.At(written, "there is no surface to compare with %q; name another one, or add one to the config", against)
	}
	check.Narrowed = check.Narrowed || len(options.Surfaces) > 0
	current, err := p.Surfaces(names...)
	if err != nil {
		return check, err
	}
	var earlier []*extract.Surface
	var gone []detect.Server
	if fromBase {
		earlier = p.baseSurfaces(&check, current)
	} else if earlier, gone, err = p.earlierSurfaces(against, written, names); err != nil {
		return check, err
	}
	isNil := func(surface *extract.Surface) bool { return surface == nil }
	if err := CheckToolNames(options.Tools, slices.DeleteFunc(slices.Concat(current, earlier), isNil)...); err != nil {
		return check, err
	}
	var checked []string
	for i, surface := range current {
		if earlier[i] == nil {
			checked = append(checked, surface.Name+" (NOT compared: no earlier state)")
			continue
		}
		tools, some := toolsAmong(options.Tools, earlier[i], surface)
		if !some {
			continue
		}
		findings := parity.Diff(earlier[i], surface, p.Comparison(tools))
		for j := range findings {
			// Twin servers often change alike, and each change must say whose it is.
			if len(current) > 1 && strings.HasPrefix(findings[j].Rule, "diff/") {
				findings[j].Message = "in " + surface.Name + ", " + findings[j].Message
			}
		}
		check.Findings = append(check.Findings, findings...)
		check.Tables = append(check.Tables, sizeChanges(earlier[i], surface, tools)...)
		checked = append(checked, fmt.Sprintf("%s of %s", countTools(tools, surface), surface.Name))
	}
	check.Findings = append(check.Findings, removedWith(gone, against, options.Tools)...)
	if options.Against == "" {
		p.explainAccepting(check.Findings)
	}
	check.Checked = strings.Join(checked, ", ") + " against " + against
	return check, nil
}

// earlierSurfaces returns the earlier state of each named surface, and the servers that a search finds only there.
// Written is where the config names it, if it does.
func (p *Project) earlierSurfaces(against string, written rules.Position, names []string) ([]*extract.Surface, []detect.Server, error) {
	single, err := p.surfaceOrSnapshot(against, written.File != "")
	switch {
	case err != nil:
		return nil, nil, err
	case single != nil && len(names) > 1:
		return nil, nil, fault.At(written, "%q is one tool list; name the one surface to compare with it: %s", against, spell.List(names, 24))
	case single != nil:
		return []*extract.Surface{single}, nil, nil
	}
	tree, err := git.Revision(p.Root, against)
	if errors.Is(err, git.ErrNoRevision) {
		return nil, nil, fault.At(written, "%q is no surface and no file, and as a revision: %w", against, err)
	} else if err != nil {
		return nil, nil, err
	}
	defer tree.Close()
	earlier := New(p.Location, p.Config, tree)
	var paired map[string]*extract.Surface
	var gone []detect.Server
	if p.search != nil {
		if paired, gone, err = p.search.pair(earlier, names); err != nil {
			return nil, nil, err
		}
	}
	surfaces, err := parallel.Map(names, func(name string) (surface *extract.Surface, err error) {
		if surface = paired[name]; surface == nil {
			surface, err = earlier.movedSurface(name)
		}
		// The search shows that the folder had nothing then, so all its tools are new.
		if err != nil && len(paired) > 0 && !hasFilesIn(earlier, p.search.servers[name].Folder) {
			surface, err = &extract.Surface{}, nil
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read surface %q as it was at %s: %w", name, against, err)
		}
		renamed := *surface
		renamed.Name = against
		return &renamed, nil
	})
	return surfaces, gone, err
}

func hasFilesIn(p *Project, folder string) bool {
	files, _ := p.Files.Glob(detect.Escape(folder), nil)
	return len(files) > 0
}

// surfaceOrSnapshot returns nil when the name is neither. The config's paths are
// relative to the root, and the command line's to the current folder.
func (p *Project) surfaceOrSnapshot(name string, fromConfig bool) (*extract.Surface, error) {
	if p.Config.Surfaces[name] != nil {
		return p.Surface(name)
	}
	inTree := source.Clean(name)
	if info, err := os.Stat(name); !fromConfig && err == nil && !info.IsDir() {
		var within bool
		if inTree, within = p.Relative(name); !within || !p.Files.Has(inTree) {
			file, err := source.Load(os.DirFS(filepath.Dir(name)), filepath.Base(name), name)
			if err != nil {
				return nil, err
			}
			return extract.Decode(filepath.ToSlash(name), []byte(file.Text))
		}
	}
	if !p.Files.Has(inTree) {
		return nil, nil
	}
	return extract.Read(p.Files, extract.Spec{Name: inTree, Language: "json", Files: []string{inTree}})
}

// movedSurface reads a surface from an old revision, whose files may lie where only its own config knows.
func (p *Project) movedSurface(name string) (*extract.Surface, error) {
	surface, err := p.Surface(name)
	if err == nil {
		return surface, nil
	}
	if own, loadErr := Load(p.Location, p.Files); loadErr == nil {
		if surface, ownErr := own.Surface(name); ownErr == nil {
			return surface, nil
		}
	}
	return nil, err
}
