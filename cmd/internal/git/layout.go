package git

import (
	"errors"
	"path/filepath"
	"strings"
)

// A Layout tells where the parts of a repository lie.
type Layout struct {
	// Top is the absolute path of the work tree.
	Top string
	// Prefix leads from Top to the folder that was asked about. It is empty or ends in a slash.
	Prefix string
	// Hooks is the absolute path of the folder whose hooks git runs.
	Hooks string
	// SharedHooks is true when other repositories run the same hooks.
	SharedHooks bool
}

// LayoutOf returns the layout of the repository that holds a folder.
func LayoutOf(dir string) (Layout, error) {
	repo := at(dir)
	answer, err := repo.output("rev-parse", "--show-toplevel", "--show-prefix", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return Layout{}, err
	}
	lines := strings.Split(answer, "\n")
	if len(lines) != 3 {
		return Layout{}, errors.New("cannot tell where the repository's hooks lie; this needs git 2.31 or later")
	}
	setting, _ := repo.output("config", "--show-scope", "--type=path", "core.hooksPath")
	scope, path, _ := strings.Cut(setting, "\t")
	return Layout{
		Top:         filepath.FromSlash(lines[0]),
		Prefix:      lines[1],
		Hooks:       filepath.FromSlash(lines[2]),
		SharedHooks: (scope == "global" || scope == "system") && filepath.IsAbs(path),
	}, nil
}
