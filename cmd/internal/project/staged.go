package project

import (
	"fmt"
	"os"
	"path/filepath"

	"audit/cmd/internal/git"
	"audit/internal/gate"
)

// OpenStaged returns the project as the next commit would have it, config and baseline included.
// The caller calls release when it is done with the project.
func OpenStaged(location Location) (p *Project, release func(), err error) {
	index, err := git.Index(location.Root)
	if err != nil {
		return nil, nil, fmt.Errorf("--staged: %w", err)
	}
	p, err = loadStaged(location, index)
	if err != nil {
		index.Close()
		return nil, nil, err
	}
	return p, func() { index.Close() }, nil
}

func loadStaged(location Location, index *git.Tree) (*Project, error) {
	configPath, inTree := location.ConfigInTree()
	if inTree && index.Has(configPath) {
		p, err := Load(location, index)
		if _, absent := os.Stat(filepath.Join(location.Root, gate.BaselineFile)); err == nil && absent == nil && !index.Has(gate.BaselineFile) {
			p.remarks = append(p.remarks, fmt.Sprintf("The baseline is not staged, so it hides nothing; run `git add %s`.", gate.BaselineFile))
		}
		return p, err
	}
	// A config that git does not track is one user's own, and so may the baseline be.
	onDisk, err := Open(location)
	if err != nil {
		return nil, err
	}
	p := New(location, onDisk.Config, index)
	p.baselineOnDisk = true
	if inTree && p.Config.Path != "" {
		p.remarks = append(p.remarks, fmt.Sprintf("Git does not track %s, so it was read from the work tree.", configPath))
	}
	return p, nil
}
