package git

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ErrNoCommit says that a repository has no commit yet.
var ErrNoCommit = errors.New("there is no commit yet")

// DefaultBranch returns the branch that origin calls its default, else one with a usual name, else the current one.
func DefaultBranch(root string) (string, error) {
	repo := at(root)
	if target, err := repo.output("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(target, "refs/remotes/origin/"), nil
	} else if !errors.Is(err, errNoAnswer) {
		return "", err
	}
	for _, name := range []string{"main", "master", "trunk", "develop"} {
		if len(repo.copiesOf(name)) > 0 {
			return name, nil
		}
	}
	current, err := repo.output("symbolic-ref", "--quiet", "--short", "HEAD")
	if errors.Is(err, errNoAnswer) {
		return "main", nil
	}
	return current, err
}

// copiesOf returns the refs of a branch: the local one first, and then those of the remotes.
func (r repository) copiesOf(branch string) []string {
	refs, _ := r.output("for-each-ref", "--format=%(refname)", "refs/heads/"+branch, "refs/remotes/*/"+branch, "refs/remotes/"+branch)
	// A pattern also matches the refs below it.
	return slices.DeleteFunc(strings.Fields(refs), func(ref string) bool { return !strings.HasSuffix(ref, "/"+branch) })
}

// BranchPoint returns the latest commit that the work under way shares with any copy of a branch.
// On the branch itself, that is what a remote has, or else the last commit.
func BranchPoint(root, branch string) (string, error) {
	repo := at(root)
	head, err := repo.output("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if errors.Is(err, errNoAnswer) {
		return "", ErrNoCommit
	} else if err != nil {
		return "", err
	}
	copies := repo.copiesOf(branch)
	if current, _ := repo.output("symbolic-ref", "--quiet", "HEAD"); len(copies) > 1 && copies[0] == current {
		copies = copies[1:]
	}
	var bases []string
	heads := append(repo.mergeHeads(), head)
	for _, ref := range copies {
		if base, err := repo.output(append([]string{"merge-base", ref}, heads...)...); err == nil {
			bases = append(bases, base)
		}
	}
	switch {
	case len(bases) > 0:
		latest, err := repo.output(append([]string{"merge-base", "--independent"}, bases...)...)
		first, _, _ := strings.Cut(latest, "\n")
		return first, err
	case repo.isShallow():
		return "", errors.New(deepen)
	case len(copies) == 0:
		return "", fmt.Errorf("this clone has no such branch; run `git fetch origin %[1]s:refs/remotes/origin/%[1]s`, or correct the name", branch)
	}
	return "", errors.New("it has no commit in common with HEAD; name another branch")
}

// mergeHeads returns the commits that are being merged. In the hook of a merge without conflicts, only the environment names them.
func (r repository) mergeHeads() (heads []string) {
	if head, err := r.output("rev-parse", "--verify", "--quiet", "MERGE_HEAD"); err == nil {
		heads = append(heads, head)
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
			if head, err := r.commit(id); err == nil {
				heads = append(heads, head)
			}
		}
	}
	return heads
}
