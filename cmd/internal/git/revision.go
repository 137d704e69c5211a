package git

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNoRevision is the cause of an error for a name that git cannot resolve.
var ErrNoRevision = errors.New("git knows no such revision")

// Revision returns the files below root as they are in a commit. Root may be any folder of the repository.
func Revision(root, rev string) (*Tree, error) {
	repo := at(root)
	commit, err := repo.commit(rev)
	if err != nil {
		return nil, err
	}
	return repo.revision(commit)
}

func (r repository) revision(commit string) (*Tree, error) {
	listing, err := r.output("ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			entries[path] = entry{mode: fields[0], object: fields[2]}
		}
	}
	return newTree(r, entries)
}

// commit returns the id of the commit that a revision names.
func (r repository) commit(rev string) (string, error) {
	id, err := r.output("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	switch {
	case errors.Is(err, ErrNoRepository):
		return "", fmt.Errorf("%q: %w, since %w", rev, ErrNoRevision, err)
	case errors.Is(err, errNoAnswer) && r.isShallow():
		return "", fmt.Errorf("%q: %w; %s", rev, ErrNoRevision, deepen)
	case errors.Is(err, errNoAnswer):
		return "", fmt.Errorf("%q: %w; correct the name, or fetch it", rev, ErrNoRevision)
	}
	return id, err
}

const deepen = "this clone is shallow, so run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, " +
	"or check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"

func (r repository) isShallow() bool {
	answer, _ := r.output("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// MergeBase returns the id of the latest commit that HEAD shares with a revision.
func MergeBase(root, rev string) (string, error) {
	repo := at(root)
	commit, err := repo.commit(rev)
	if err != nil {
		return "", err
	}
	head, err := repo.commit("HEAD")
	if err != nil {
		return "", err
	}
	base, err := repo.output("merge-base", commit, head)
	switch {
	case errors.Is(err, errNoAnswer) && repo.isShallow():
		return "", fmt.Errorf("cannot find where HEAD branched from %q; %s", rev, deepen)
	case errors.Is(err, errNoAnswer):
		return "", fmt.Errorf("HEAD and %q have no commit in common; name a revision of the same history", rev)
	}
	return base, err
}

// LastText returns what a deleted file below root held in the last commit that had it.
func LastText(root, path string) (string, bool) {
	repo := at(root)
	text, err := repo.output("cat-file", "blob", "HEAD:./"+path)
	if err != nil {
		deletion, _ := repo.output("rev-list", "-1", "HEAD", "--", ":(literal)"+path)
		text, err = repo.output("cat-file", "blob", deletion+"^:./"+path)
	}
	return text, err == nil
}
