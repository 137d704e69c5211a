// Package hook puts `audit check --staged` in a repository's pre-commit hook,
// as a marked block that can be taken out again without a trace.
package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/git"
)

// A Hook is the pre-commit hook of one project.
type Hook struct {
	// Path is the hook's file.
	Path   string
	layout git.Layout
	// args are audit's arguments, quoted for a shell. Git runs hooks at the top of the work tree.
	args string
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
	h := &Hook{Path: filepath.Join(layout.Hooks, "pre-commit"), layout: layout, args: "check --staged"}
	if layout.Prefix != "" {
		h.args += " --root " + quoted(path.Clean(layout.Prefix))
	}
	if configFile != "" {
		if configFile, err = filepath.Abs(configFile); err != nil {
			return nil, err
		}
		if relative, err := filepath.Rel(layout.Top, configFile); err == nil && filepath.IsLocal(relative) {
			configFile = relative
		}
		h.args += " --config " + quoted(filepath.ToSlash(configFile))
	}
	return h, nil
}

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
	return h.startMarker() +
		"audit_program=" + quoted(filepath.ToSlash(program)) + "\n" +
		`[ -x "$audit_program" ] || audit_program=audit` + "\n" +
		`"$audit_program" ` + h.args + " || exit\n" +
		endMarker
}

// cut splits a script around the block.
func (h *Hook) cut(script string) (before, after string, found bool, err error) {
	before, rest, found := strings.Cut(script, h.startMarker())
	block, after, closed := strings.Cut(rest, endMarker)
	if found && (!closed || strings.Contains(block, "# >>> audit")) {
		return "", "", false, fmt.Errorf("the block of audit in %s has lost its last line, %q; remove the block by hand", h.Path, strings.TrimSpace(endMarker))
	}
	return before, after, found, nil
}

func (h *Hook) read() (string, error) {
	script, err := os.ReadFile(h.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(script), err
}

// Install makes the hook run a program, which is audit. A shell script that is already there keeps running, after audit.
func (h *Hook) Install(program string) (changed bool, err error) {
	script, err := h.read()
	if err != nil {
		return false, err
	}
	before, after, found, err := h.cut(script)
	if err != nil {
		return false, err
	}
	if !found {
		if err := h.checkOwner(script); err != nil {
			return false, err
		}
	}
	if err := h.checkEditable(script); err != nil {
		return false, err
	}
	switch {
	case found:
	case script == "":
		before = emptyScript
	default:
		// At the top, since the script may end in `exit` or `exec`.
		before, after, _ = strings.Cut(script, "\n")
		before += "\n"
	}
	updated := before + h.block(program) + after
	if updated == script {
		return false, nil
	}
	return true, atomicfile.Write(h.Path, []byte(updated), 0o777)
}

// checkEditable refuses a hook that our block would break, or in which it would never run.
func (h *Hook) checkEditable(script string) error {
	info, err := os.Lstat(h.Path)
	switch {
	case err != nil:
		return nil
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symlink, so it was left alone; make its target run `%s`", h.Path, h.Command())
	case info.Mode()&0o100 == 0 && runtime.GOOS != "windows":
		return fmt.Errorf("%s is not executable, so git does not run it; make it executable or remove it, then install again", h.Path)
	case script != "" && !isShellScript(script):
		return fmt.Errorf("%s is no shell script, so it was left alone; make it run `%s` and fail when that fails", h.Path, h.Command())
	}
	return nil
}

func isShellScript(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	interpreter, ok := strings.CutPrefix(first, "#!")
	return ok && slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
}

// Uninstall takes the block out, and removes a hook that held nothing else.
func (h *Hook) Uninstall() (changed bool, err error) {
	script, err := h.read()
	if err != nil {
		return false, err
	}
	before, after, found, err := h.cut(script)
	switch {
	case !found:
		return false, err
	case before+after == emptyScript:
		return true, os.Remove(h.Path)
	}
	return true, atomicfile.Write(h.Path, []byte(before+after), 0o777)
}
