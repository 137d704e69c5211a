package cppsource

import (
	"io/fs"
	"path"
	"strings"

	"audit/internal/source"
)

// ResolveInclude returns the file that `#include "name"` means in the file from: the
// one beside it, or else the one below the first of the roots that has it. Case
// counts on every system, and nothing outside the project is ever found.
func ResolveInclude(files *source.Set, from, name string, roots []string) (string, bool) {
	for _, candidate := range includeCandidates(from, name, roots) {
		if files.Has(candidate) {
			return candidate, true
		}
	}
	return "", false
}

// IncludeSpelling returns the file that Include would find if case did not count.
func IncludeSpelling(files *source.Set, from, name string, roots []string) (string, bool) {
	paths, _ := files.Paths()
	for _, candidate := range includeCandidates(from, name, roots) {
		for _, file := range paths {
			if len(file) == len(candidate) && strings.EqualFold(file, candidate) {
				return file, true
			}
		}
	}
	return "", false
}

func includeCandidates(from, name string, roots []string) []string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) {
		return nil
	}
	var candidates []string
	for _, folder := range append([]string{path.Dir(from)}, roots...) {
		if candidate := path.Join(source.Clean(folder), name); fs.ValidPath(candidate) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates
}
