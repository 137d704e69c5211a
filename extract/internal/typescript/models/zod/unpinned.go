package zod

import (
	"cmp"
	"path"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// An Unpinned is a package whose users may get zod 3 or zod 4.
type Unpinned struct {
	// At is where package.json gives zod a range, or should.
	At source.Span
	// Used is the major version that the lock file or the range gives, and Other the other one.
	Used, Other int
}

// FindUnpinned reports whether the package around a folder leaves the major version of zod to the installer.
func FindUnpinned(files *source.Set, dir string) (Unpinned, bool) {
	dir = files.NearestWith(dir, "package.json")
	file, err := files.Read(path.Join(dir, "package.json"))
	if err != nil {
		return Unpinned{}, false
	}
	manifest, err := jsontree.Parse(file)
	// npm publishes no lock file but a shrinkwrap, and a private package is not published at all.
	if err != nil || files.Has(path.Join(dir, "npm-shrinkwrap.json")) || manifest.Get("private").IsTrue() && isLocked(files, dir) {
		return Unpinned{}, false
	}
	// What only devDependencies name is bundled, or not shipped.
	shipped := func(name string) string {
		return cmp.Or(manifest.Get("dependencies", name), manifest.Get("peerDependencies", name)).Str()
	}
	if named, _ := declared(files, dir, "zod"); named == "" {
		// It then gets the zod of the SDK, which allows either from 1.23 on.
		const firstWithZod4 version = 1_23_00
		if newestAllowed(shipped("@modelcontextprotocol/sdk")) < firstWithZod4 {
			return Unpinned{}, false
		}
	} else if wanted := shipped("zod"); strings.Contains(wanted, ":") || parseVersion(wanted) >= zod4 || newestAllowed(wanted) < zod4 {
		return Unpinned{}, false
	}
	u := Unpinned{At: manifest.At, Used: 3, Other: 4}
	if dependencies, ok := manifest.Member("dependencies"); ok {
		u.At = dependencies.At
		if own := dependencies.Value.Get("zod"); own != nil {
			u.At = own.At
		}
	}
	used := installed(files, dir, "zod")
	if used >= zod4 {
		u.Used, u.Other = u.Other, u.Used
	}
	return u, used != 0
}

func isLocked(files *source.Set, dir string) bool {
	for ; locked(files, dir, lockQuery{name: "zod", importer: "."}) == 0; dir = path.Dir(dir) {
		if dir == path.Dir(dir) {
			return false
		}
	}
	return true
}
