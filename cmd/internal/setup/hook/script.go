package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"audit/cmd/internal/atomicfile"
)

// A script is the text of a hook, split around the project's block.
type script struct {
	text, before, after string
	hasBlock            bool
	// hasCRLF is for a hook that Git for Windows has checked out. The texts above have LF all the same.
	hasCRLF bool
}

// write replaces the hook's text, and keeps its kind of line ends.
func (s script) write(file, text string) error {
	if s.hasCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return atomicfile.Write(file, []byte(text), 0o777)
}

// read returns an empty script for a hook that does not exist.
func (h *Hook) read(file string) (script, error) {
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return script{}, err
	}
	text := string(content)
	hasCRLF := strings.Contains(text, "\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n")
	if hasCRLF {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	before, rest, found := strings.Cut(text, h.startMarker())
	block, after, closed := strings.Cut(rest, endMarker)
	if found && (!closed || strings.Contains(block, "# >>> audit")) {
		return script{}, fmt.Errorf("the block of audit in %s has lost its last line, %q; remove the block by hand", file, strings.TrimSpace(endMarker))
	}
	return script{text, before, after, found, hasCRLF}, nil
}

// checkEditable refuses a hook that our block would break, or in which it would never run.
func (h *Hook) checkEditable(file, text string) error {
	info, err := os.Lstat(file)
	switch {
	case err != nil:
		return nil
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symlink, so it was left alone; make its target run `%s`", file, h.Command())
	case isDisabled(file):
		return fmt.Errorf("%s is not executable, so git does not run it; make it executable or remove it, then install again", file)
	case text != "" && !isShellScript(text):
		return fmt.Errorf("%s is not a shell script, so it was left alone; make it run `%s` and fail when that fails", file, h.Command())
	}
	return nil
}

func isDisabled(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode()&0o100 == 0 && runtime.GOOS != "windows"
}

func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	interpreter, ok := strings.CutPrefix(first, "#!")
	return ok && slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, strings.TrimSuffix(path.Base(word), ".exe"))
	})
}
