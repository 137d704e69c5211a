package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/config"
	"audit/internal/gate"
)

// checkNotInput refuses an output file that would replace one of the run's inputs.
func (g *globals) checkNotInput(cmd *cobra.Command, output string) error {
	if output == "" || output == "-" {
		return nil
	}
	inputs := []string{g.config, config.PreferencesPath()}
	if location, err := project.Locate(g.root, g.config); err == nil {
		inputs = append(inputs, filepath.Join(location.Root, config.FileName), filepath.Join(location.Root, gate.BaselineFile))
	}
	// A file that does not exist yet was not read.
	if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() && g.project != nil {
		inputs = append(inputs, filesRead(g.project, cmd)...)
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, output) }) {
		return overwritesInput(output)
	}
	return nil
}

func overwritesInput(output string) error {
	return fmt.Errorf("%s is an input of this run, so it was not overwritten; write the output to another file", output)
}

// filesRead returns the paths of what a command has read so far, and of the programs that its servers are.
func filesRead(p *project.Project, cmd *cobra.Command) (paths []string) {
	for _, name := range p.Files.Loaded() {
		paths = append(paths, filepath.Join(p.Root, name))
	}
	if against := cmd.Flags().Lookup("against"); against != nil && p.Config.Surfaces[against.Value.String()] == nil {
		paths = append(paths, against.Value.String())
	}
	for _, surface := range p.Config.Surfaces {
		for _, word := range surface.Command {
			paths = append(paths, filepath.Join(p.Root, surface.Cwd, word))
		}
	}
	return paths
}

// isSameFile compares files that exist by identity, so that links and case do not matter, and others by path.
func isSameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}
