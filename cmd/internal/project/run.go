package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"audit/cmd/internal/git"
	"audit/cmd/internal/live/runner"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
)

// RunOptions are the choices of one run of suites.
type RunOptions struct {
	Against string
	// Suites are names of suites, or files, folders or globs from the root. With All there are none.
	Suites   []string
	All      bool
	Timeouts Timeouts
	// Progress gets a line for each case, and Warn what the user should know before the first.
	Progress io.Writer
	Warn     func(string)
	// Abort, once closed, ends the teardown too.
	Abort <-chan struct{}
}

// Run runs suites against a running server, and writes their run reports.
func (p *Project) Run(ctx context.Context, options RunOptions) ([]checkrun.Check, error) {
	settings := p.Config.Run
	against := cmp.Or(options.Against, settings.Against)
	var err error
	if against == "" {
		if against, err = p.onlyServer(); err != nil {
			return nil, err
		}
	}
	plan := runner.Plan{
		Setup: settings.Setup, Teardown: settings.Teardown, Outages: settings.Outages,
		Timeout: cmp.Or(options.Timeouts.Forced, settings.Timeout), Progress: options.Progress, Abort: options.Abort,
	}
	if plan.FakeSuccess = settings.FakeSuccess; plan.FakeSuccess == nil && p.Config.Params != nil {
		plan.FakeSuccess = p.Config.Params.FakeSuccess
	}
	if plan.Target, err = p.target(against, options.Timeouts); err != nil {
		return nil, err
	}
	if plan.Suites, err = p.chooseSuites(options); err != nil {
		return nil, err
	}
	release, err := runner.Lock(p.Root)
	if err != nil {
		return nil, err
	}
	defer release()
	reports := p.ReportsFolder()
	if plan.Reports, err = p.makeFolder(reports); err != nil {
		return nil, fmt.Errorf("cannot make the folder for run reports: %w; check `reports` under `params`", err)
	}
	// Outside git there is nothing to warn of.
	if changed, _ := git.Uncommitted(p.Root, reports); changed > 0 {
		options.Warn(fmt.Sprintf("the work tree has uncommitted changes in %s, and suites may change more", spell.Count(changed, "file")))
	}
	return runner.Run(ctx, plan)
}

// ReportsFolder returns the folder of the run reports, from the root.
func (p *Project) ReportsFolder() string {
	if p.Config.Params == nil {
		return config.DefaultReports
	}
	return path.Clean(source.Clean(p.Config.Params.Reports))
}

// makeFolder makes a folder within the root, whatever a symlink says, and returns its path on disk.
func (p *Project) makeFolder(name string) (string, error) {
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	return filepath.Join(p.Root, filepath.FromSlash(name)), root.MkdirAll(filepath.FromSlash(name), 0o777)
}

func (p *Project) chooseSuites(options RunOptions) ([]*suite.Suite, error) {
	if options.All == (len(options.Suites) > 0) {
		return nil, errors.New("suites change things, so name the ones to run, or else pass --all")
	}
	var chosen []*suite.Suite
	load := sync.OnceValues(func() (*extract.Suites, error) { return p.Suites(nil, true) })
	if options.All {
		all, err := load()
		if err != nil {
			return nil, err
		}
		chosen = all.List
	}
	for _, name := range options.Suites {
		named, err := p.suitesNamed(name, load)
		if err != nil {
			return nil, err
		}
		earlier := chosen
		for _, s := range named {
			if !slices.ContainsFunc(earlier, func(other *suite.Suite) bool { return other.Path == s.Path && other.Name == s.Name }) {
				chosen = append(chosen, s)
			}
		}
	}
	if !slices.ContainsFunc(chosen, func(s *suite.Suite) bool { return len(s.Cases) > 0 || s.Unknown != nil }) {
		return nil, errors.New("these suites have no cases, so nothing would be checked")
	}
	return chosen, nil
}

// suitesNamed returns the suites of a file, or the configured ones that have a name or lie in a folder.
func (p *Project) suitesNamed(name string, configured func() (*extract.Suites, error)) ([]*suite.Suite, error) {
	glob := path.Clean(source.Clean(name))
	if glob == "." {
		return nil, errors.New("that is the whole project; name a suite or a folder of them, or else pass --all")
	}
	if info, err := fs.Stat(p.Files.FS, glob); p.Config.Params == nil || err == nil && !info.IsDir() {
		suites, err := p.Suites([]string{glob}, true)
		if err != nil {
			return nil, err
		}
		return suites.List, nil
	}
	all, err := configured()
	if err != nil {
		return nil, err
	}
	var named, within []*suite.Suite
	var names []string
	for _, s := range all.List {
		if names = append(names, s.Name); s.Name == name {
			named = append(named, s)
		} else if source.Match(glob, s.Path) {
			within = append(within, s)
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	if len(within) == 0 {
		return nil, fmt.Errorf("no suite has the name or path %q; %s", name, spell.Hint(name, names))
	}
	return within, nil
}
