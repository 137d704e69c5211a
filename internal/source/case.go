package source

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// withCaseOnDisk respells a path below a root as its folders list it, on the systems that ignore case.
func withCaseOnDisk(root, relative string) string {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" || !filepath.IsLocal(relative) {
		return relative
	}
	parts := strings.Split(relative, string(filepath.Separator))
	for i, part := range parts {
		if _, err := os.Lstat(filepath.Join(root, part)); err != nil {
			break
		}
		entries, _ := os.ReadDir(root)
		isExact := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == part })
		if j := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), part) }); j >= 0 && !isExact {
			parts[i] = entries[j].Name()
		}
		root = filepath.Join(root, parts[i])
	}
	return filepath.Join(parts...)
}
