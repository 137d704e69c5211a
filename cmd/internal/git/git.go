// Package git offers the index and any revision as an fs.FS, so that no check
// needs to know about git. It only reads, and it never reaches the network.
package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"audit/internal/source"
)

// ErrNoRepository is the cause of an error for a folder that is in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

// A repository is a folder within a work tree, in which git is run.
type repository struct {
	dir string
	env []string
}

func at(dir string) repository { return repository{dir, source.GitEnv()} }

// submodule returns a nested repository, to which the variables of a running hook do not apply.
func (r repository) submodule(path string) repository {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	return repository{filepath.Join(r.dir, filepath.FromSlash(path)), env}
}

func (r repository) command(args ...string) *exec.Cmd {
	// The monitor is a program that the repository's own config names.
	command := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir = r.dir
	command.Env = slices.Concat(r.env, []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1"})
	return command
}

// errNoAnswer is how git's quiet queries say that there is no such thing.
var errNoAnswer = errors.New("git has no answer")

// output runs git and returns what it printed, less the final line end.
func (r repository) output(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return strings.TrimSuffix(string(out), "\n"), nil
	case !exited:
		return "", fmt.Errorf("cannot run git: %w; install it, or put it on the PATH", err)
	case bytes.Contains(exit.Stderr, []byte("not a git repository")):
		return "", fmt.Errorf("%s is %w", r.dir, ErrNoRepository)
	case exit.ExitCode() == 1:
		return "", errNoAnswer
	}
	return "", fmt.Errorf("`git %s` failed: %s", args[0], cmp.Or(string(bytes.TrimSpace(exit.Stderr)), exit.Error()))
}

// records splits the output of a command that was run with -z.
func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
