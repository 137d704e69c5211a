package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"audit/internal/spell"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value *string
	valid []string
}

// choiceFlag adds such a flag, with its completions. The value's content is the default.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, valid ...string) {
	cmd.Flags().Var(choice{value, valid}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(valid, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.valid, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.valid, word) {
		return errors.New(spell.Hint(word, c.valid))
	}
	*c.value = word
	return nil
}
