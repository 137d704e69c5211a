// Package hook puts `audit check --staged` in a repository's pre-commit and
// pre-merge-commit hooks, as a marked block that can be taken out again without a trace.
package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"audit/cmd/internal/dirlock"
	"audit/cmd/internal/git"
	"audit/internal/config"
)

// A Hook is one project's part of the hooks.
type Hook struct {
	// Path is the file of the pre-commit hook.
	Path   string
	layout git.Layout
	// args are audit's arguments, quoted for a shell. Git runs hooks at the top of the work tree.
	args string
	// config is the config's path from the top, or "" if it lies outside the repository.
	config string
}

// For returns the hook of the project in root. ConfigFile is "" for the root's own config.
func For(root, configFile string) (*Hook, error) {
	layout, err := git.LayoutOf(root)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, fmt.Errorf("%w, so it has no hooks; run `git init` first", err)
	}
	if err != nil {
		return nil, err
	}
	h := &Hook{Path: filepath.Join(layout.Hooks, "pre-commit"), layout: layout, args: "check --staged", config: layout.Prefix + config.FileName}
	if layout.Prefix != "" {
		h.args += " --root " + quoted(path.Clean(layout.Prefix))
	}
	if configFile != "" {
		if configFile, err = filepath.Abs(configFile); err != nil {
			return nil, err
		}
		h.config = ""
		if relative, err := filepath.Rel(layout.Top, configFile); err == nil && filepath.IsLocal(relative) {
			configFile, h.config = relative, filepath.ToSlash(relative)
		}
		h.args += " --config " + quoted(filepath.ToSlash(configFile))
	}
	return h, nil
}

// MergePath returns the file of the hook that git runs instead for a merge without conflicts.
func (h *Hook) MergePath() string { return filepath.Join(h.layout.Hooks, "pre-merge-commit") }

// Command returns what the hook runs.
func (h *Hook) Command() string { return "audit " + h.args }

func quoted(word string) string {
	if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_./-") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

const (
	// emptyScript is what a hook that we made holds beside our blocks.
	emptyScript = "#!/bin/sh\n# Written by `audit hook install`.\n"
	endMarker   = "# <<< audit\n"
)

// startMarker names the root, since each project of a monorepo has a block of its own.
func (h *Hook) startMarker() string {
	return fmt.Sprintf("# >>> audit in %q (`audit hook uninstall` removes this block)\n", path.Clean(h.layout.Prefix))
}

// block prefers the program that installed it: graphical clients have a short PATH, and macOS has an `audit` of its own.
func (h *Hook) block(program string) string {
	lines := []string{
		"audit_program=" + quoted(filepath.ToSlash(program)),
		`[ -x "$audit_program" ] || audit_program=audit`,
		`"$audit_program" ` + h.args + " || exit",
	}
	if h.config == "" {
		return h.startMarker() + strings.Join(lines, "\n") + "\n" + endMarker
	}
	// All branches share the hooks. One that is older than the config has nothing to check, but a commit that deletes it is refused.
	return h.startMarker() +
		"audit_config=" + quoted("./"+h.config) + "\n" +
		`if [ -e "$audit_config" ] || git cat-file -e ":$audit_config" 2>/dev/null || git cat-file -e "HEAD:$audit_config" 2>/dev/null; then` + "\n" +
		"\t" + strings.Join(lines, "\n\t") + "\n" +
		"else\n" +
		"\t" + `echo "audit: this branch has no $audit_config, so nothing was checked" >&2` + "\n" +
		"fi\n" + endMarker
}

// Install makes the hooks run a program, which is audit. A shell script that is already there keeps running, after audit.
// A merge hook that cannot be edited gives only a warning.
func (h *Hook) Install(program string) (changed bool, warning string, err error) {
	// Before the lock, whose folder must not be made where another program owns the hooks.
	if s, err := h.read(h.Path); err != nil {
		return false, "", err
	} else if !s.hasBlock {
		if err := h.checkOwner(s.text); err != nil {
			return false, "", err
		}
	}
	if err := os.MkdirAll(h.layout.Hooks, 0o777); err != nil {
		return false, "", err
	}
	release, err := h.lock()
	if err != nil {
		return false, "", err
	}
	defer release()
	if changed, err = h.installIn(h.Path, program); err != nil {
		return false, "", err
	}
	mergeChanged, err := h.installIn(h.MergePath(), program)
	if err != nil {
		warning = "Merges are not checked: " + err.Error() + "."
	}
	return changed || mergeChanged, warning, nil
}

// lock keeps other projects of the repository from editing the scripts at the same time.
func (h *Hook) lock() (release func(), err error) {
	if release, err = dirlock.Wait(h.layout.Hooks, 10*time.Second); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w; try again", h.layout.Hooks, err)
	}
	return release, nil
}

func (h *Hook) installIn(file, program string) (changed bool, err error) {
	s, err := h.read(file)
	if err != nil || strings.Contains(s.text, h.block(program)) && !isDisabled(file) {
		return false, err
	}
	if err := h.checkEditable(file, s.text); err != nil {
		return false, err
	}
	switch {
	case s.hasBlock:
	case s.text == "":
		s.before = emptyScript
	default:
		// At the top, since the script may end in `exit` or `exec`.
		s.before, s.after, _ = strings.Cut(s.text, "\n")
		s.before += "\n"
	}
	return true, s.write(file, s.before+h.block(program)+s.after)
}

// Uninstall takes the blocks out, and removes a hook that held nothing else.
func (h *Hook) Uninstall() (changed bool, err error) {
	if _, err := os.Stat(h.layout.Hooks); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	release, err := h.lock()
	if err != nil {
		return false, err
	}
	defer release()
	for _, file := range []string{h.Path, h.MergePath()} {
		s, err := h.read(file)
		switch {
		case !s.hasBlock:
		case s.before+s.after == emptyScript:
			err = os.Remove(file)
		default:
			err = s.write(file, s.before+s.after)
		}
		if changed = changed || s.hasBlock; err != nil {
			return changed, err
		}
	}
	return changed, nil
}
