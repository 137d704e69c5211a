package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/project"
	"audit/cmd/internal/setup/scaffold"
	"audit/internal/config"
	"audit/internal/source"
	"audit/internal/spell"
)

// An initResult is what `audit init` prints as JSON.
type initResult struct {
	File    string   `json:"file"`
	Found   []string `json:"found"`
	Missing []string `json:"missing"`
	Skipped []string `json:"skipped,omitempty"`
}

func newInitCommand(g *globals) *cobra.Command {
	var force, dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a config for this repository",
		Long: `Look for servers and test suites, and write a ` + config.FileName + ` that works as it stands.
Each guess is tried before it is written.`,
		Example: `  audit init
  audit init --dry-run
  audit init --root packages/mixer`,
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE:    func(cmd *cobra.Command, _ []string) error { return g.initialize(cmd, force, dryRun) },
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace a config that is already there")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the config instead of writing it")
	return cmd
}

func (g *globals) initialize(cmd *cobra.Command, force, dryRun bool) error {
	location, err := project.Locate(g.root, g.config)
	if err != nil {
		return err
	}
	file := cmp.Or(g.config, filepath.Join(location.Root, config.FileName))
	if _, err := os.Lstat(file); err == nil && !force && !dryRun {
		return fmt.Errorf("%s is already there; pass --force to replace it, or --dry-run to see what would be written", file)
	}
	draft, err := proposeConfig(cmd, location)
	if err != nil {
		return err
	}
	if dryRun {
		return answer(g, cmd, map[string]string{"config": draft.Text}, func(w io.Writer) error {
			_, err := io.WriteString(w, draft.Text)
			return err
		})
	}
	if err := atomicfile.Write(file, []byte(draft.Text), 0o666); err != nil {
		return err
	}
	result := initResult{file, append([]string{}, draft.Found...), append([]string{}, draft.Missing...), draft.Skipped}
	return answer(g, cmd, result, result.writeText)
}

// proposeConfig does not read the present config, which may be the reason for starting again.
func proposeConfig(cmd *cobra.Command, location project.Location) (scaffold.Draft, error) {
	tree, err := source.OpenWorkTree(location.Root)
	if err != nil {
		return scaffold.Draft{}, err
	}
	defer tree.Close()
	defer showProgress(cmd)()
	return scaffold.Propose(project.New(location, config.Default(), tree))
}

func (r initResult) writeText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "Wrote %s.\n", spell.Plain(r.File))
	for _, part := range []struct {
		title     string
		sentences []string
	}{{"Found", r.Found}, {"Not found", r.Missing}, {"Left out", r.Skipped}} {
		if len(part.sentences) > 0 {
			fmt.Fprintf(out, "\n%s:\n", part.title)
		}
		for _, sentence := range part.sentences {
			fmt.Fprintf(out, "  %s\n", spell.Plain(sentence))
		}
	}
	fmt.Fprint(out, `
Next:
  audit check          see the findings
  audit baseline       accept today's, so that only new ones fail
  audit hook install   check every commit
`)
	return out.Flush()
}
