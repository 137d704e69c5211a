package analyzers

import (
	"errors"
	"fmt"
	"path/filepath"

	"audit/contracts"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/gate"
	"audit/internal/source"
	"audit/rules"
)

// A project is the work tree around a package, with its config.
type project struct {
	root   string
	tree   *source.WorkTree
	files  *source.Set
	config *config.Config
}

func openProject(names []string) (*project, error) {
	for _, name := range names {
		root, ok := source.FindUpward(filepath.Dir(name), config.FileName)
		if !ok {
			continue
		}
		tree, err := source.OpenWorkTree(root)
		if err != nil {
			return nil, err
		}
		p := &project{root: root, tree: tree, files: source.Wrap(tree)}
		file, err := p.files.Read(config.FileName)
		if err == nil {
			p.config, err = config.Parse(file)
		}
		if err != nil {
			return nil, errors.Join(err, tree.Close())
		}
		return p, nil
	}
	return nil, fmt.Errorf("there is no %s in %s or above it, so nothing was checked; run `audit init`", config.FileName, filepath.Dir(names[0]))
}

// check returns the findings of the contracts that pass the gate.
func (p *project) check(options contracts.Options) ([]rules.Finding, error) {
	baseline, err := gate.ReadBaseline(p.files)
	if err != nil {
		return nil, err
	}
	result, err := contracts.Check(p.files, p.config, options)
	if err != nil {
		return nil, err
	}
	r := &checkrun.Report{Checks: []checkrun.Check{{Findings: result.Findings, Files: result.Read}}}
	// One package never shows that an ignore or a baseline entry is unused.
	settled := func(string) bool { return false }
	gate.ApplyComments(r, p.files, p.config, settled)
	gate.ApplyConfig(r, p.config, settled)
	baseline.Apply(r, gate.Run{Files: p.files, Checked: func(_, _, _ string) bool { return false }})
	return r.Findings(), nil
}
