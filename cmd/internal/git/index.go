package git

import (
	"fmt"
	"maps"
	"strings"
)

// Index returns the files below root as the next commit would have them.
func Index(root string) (*Tree, error) {
	repo := at(root)
	listing, err := repo.output("ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	emptyTree := ""
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 || fields[2] != "0" {
			return nil, fmt.Errorf("%s has a merge conflict; resolve it and run `git add`", path)
		}
		entries[path] = entry{mode: fields[0], object: fields[1]}
		if emptyTree == "" && fields[1] == objectID("blob", nil, len(fields[1])) {
			emptyTree = objectID("tree", nil, len(fields[1]))
		}
	}
	if emptyTree != "" {
		if err := repo.dropIntended(entries, emptyTree); err != nil {
			return nil, err
		}
	}
	return newTree(repo, entries)
}

// dropIntended removes what `git add -N` announced. The index lists it as an empty file, but no commit would have it.
func (r repository) dropIntended(entries map[string]entry, emptyTree string) error {
	listing, err := r.output("diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none",
		"--relative", "--name-only", "-z", emptyTree)
	if err != nil {
		return err
	}
	staged := map[string]bool{}
	for _, path := range records(listing) {
		staged[path] = true
	}
	maps.DeleteFunc(entries, func(path string, _ entry) bool { return !staged[path] })
	return nil
}
