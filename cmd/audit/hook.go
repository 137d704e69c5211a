package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/cmd/internal/setup/hook"
	"audit/internal/spell"
)

// A hookResult is what `audit hook` prints as JSON.
type hookResult struct {
	File      string `json:"file"`
	Installed bool   `json:"installed"`
	Changed   bool   `json:"changed"`
	// Warning says why merges are not checked, if they are not.
	Warning string `json:"warning,omitempty"`
}

func newHookCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hook",
		Short:   "Install or remove the git hooks",
		Example: "  audit hook install\n  audit hook uninstall",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say `audit hook install` or `audit hook uninstall`")
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Run `audit check --staged` before every commit and merge",
		Long: `Make git run "audit check --staged" before every commit and merge. A shell script that is
already the hook keeps running, after audit. Where husky, lefthook or pre-commit
owns the hooks, nothing is changed, and the command says what to add.`,
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE:    g.installHook,
	}, &cobra.Command{
		Use:     "uninstall",
		Short:   "Take audit out of the git hooks, and leave the rest",
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE:    g.uninstallHook,
	})
	return cmd
}

func (g *globals) installHook(cmd *cobra.Command, _ []string) error {
	p, err := g.open()
	if err != nil {
		return err
	}
	h, err := hook.For(p.Root, p.ConfigFile)
	if err != nil {
		return err
	}
	if p.Config.Path == "" {
		return errors.New("without a config the hook would refuse every commit; run `audit init` first")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := checkNotHook(g.output, h); err != nil {
		return err
	}
	changed, warning, err := h.Install(program)
	if err != nil {
		return err
	}
	sentence := "%s now runs `%s`.\n%s\n"
	if !changed {
		sentence = "%s already runs `%s`.\n%s\n"
	}
	return answer(g, cmd, hookResult{h.Path, true, changed, warning}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, sentence, spell.Plain(h.Path), spell.Plain(h.Command()), spell.Plain(cmp.Or(warning, "So does pre-merge-commit.")))
		return err
	})
}

// uninstallHook does not read the config, so that a broken one cannot keep the hook in place.
func (g *globals) uninstallHook(cmd *cobra.Command, _ []string) error {
	location, err := project.Locate(g.root, g.config)
	if err != nil {
		return err
	}
	h, err := hook.For(location.Root, location.ConfigFile)
	if err != nil {
		return err
	}
	if err := checkNotHook(g.output, h); err != nil {
		return err
	}
	changed, err := h.Uninstall()
	if err != nil {
		return err
	}
	sentence := "Removed audit from %s.\n"
	if !changed {
		sentence = "%s has no block of audit for this project; nothing was changed.\n"
	}
	return answer(g, cmd, hookResult{h.Path, false, changed, ""}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, sentence, spell.Plain(h.Path))
		return err
	})
}

func checkNotHook(output string, h *hook.Hook) error {
	if isSameFile(output, h.Path) || isSameFile(output, h.MergePath()) {
		return overwritesInput(output)
	}
	return nil
}
