package zod

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Release is a package's major and minor version: 403 is 4.3. The zero Release is not known.
type Release int

// A version also has the patch, in which zod has changed its output too: 4_01_13 is 4.1.13.
type version int

const (
	// oldest and newest bound the releases of zod that the model was checked against.
	oldest version = 3_22_00
	zod3   version = 3_25_76
	zod4   version = 4_00_00
	newest version = 4_06_99
	// firstWithStandardJSON is the release from which a schema converts itself for any library.
	firstWithStandardJSON version = 4_02_00

	// These stand for the last that a range allows.
	anyPatch   version = 99
	anyMinor   version = 99_99
	anyVersion version = 99_99_99
)

func (v version) major() version { return v / 1_00_00 * 1_00_00 }

func (v version) String() string { return fmt.Sprintf("%d.%d", v/1_00_00, v/100%100) }

// parseVersion reads the first version in a text such as "^4.3.6".
func parseVersion(text string) (v version) {
	numbers := append(strings.Split(strings.TrimLeftFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "."), "", "")
	for _, digits := range numbers[:3] {
		var number uint
		_, _ = fmt.Sscanf(digits, "%d", &number) // as in "4.x", no number is zero
		v = 100*v + version(min(number, 99))
	}
	return v
}

// Releases finds the releases of npm packages, and remembers them. Its zero value is ready for use.
type Releases struct {
	known map[[2]string]version
}

// Of returns the release of a package that code in a folder gets: from the
// nearest lock file upward, or else the newest that package.json allows.
func (r *Releases) Of(files *source.Set, dir, name string) Release {
	return Release(r.versionOf(files, dir, name) / 100)
}

func (r *Releases) versionOf(files *source.Set, dir, name string) version {
	dir = files.NearestWith(dir, "package.json")
	key := [2]string{dir, name}
	if _, ok := r.known[key]; !ok {
		if r.known == nil {
			r.known = map[[2]string]version{}
		}
		r.known[key] = installed(files, dir, name)
	}
	return r.known[key]
}

func installed(files *source.Set, dir, name string) version {
	wanted, owner := declared(files, dir, name)
	for at := dir; ; at = path.Dir(at) {
		importer := "."
		if owner != at && (at == "." || strings.HasPrefix(owner, at+"/")) {
			importer = strings.TrimPrefix(owner, at+"/")
		}
		if release := locked(files, at, lockQuery{name: name, wanted: wanted, importer: importer}); release != 0 {
			return release
		}
		if at == path.Dir(at) {
			return newestAllowed(wanted)
		}
	}
}

// declared returns the range that the nearest package.json gives a package, and that file's folder.
func declared(files *source.Set, dir, name string) (wanted, owner string) {
	for ; ; dir = path.Dir(dir) {
		if file, err := files.Read(path.Join(dir, "package.json")); err == nil {
			manifest, _ := jsontree.Parse(file) // a broken one names no version
			for _, section := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
				if wanted := manifest.Get(section, name).Str(); wanted != "" {
					return wanted, dir
				}
			}
		}
		if dir == path.Dir(dir) {
			return "", dir
		}
	}
}

func newestAllowed(wanted string) version {
	alternatives := strings.Split(wanted, "||")
	last := strings.TrimSpace(alternatives[len(alternatives)-1])
	release := parseVersion(last)
	_, below, capped := strings.Cut(last, "<")
	switch {
	case capped:
		return max(parseVersion(below)-1, 0)
	case last == "*" || last == "latest" || strings.HasPrefix(last, ">"):
		return anyVersion
	case release.major() > 0 && (strings.Contains(last, "^") || !strings.Contains(last, ".") ||
		strings.Contains(last, ".x") && strings.Index(last, ".x") == strings.Index(last, ".")):
		return release.major() + anyMinor
	case release > 0 && (strings.ContainsAny(last, "~^x*") || strings.Count(last, ".") < 2):
		return release/100*100 + anyPatch
	}
	return release
}

// A lockQuery asks for the version of a package that the folder importer, relative to the lock file, gets for a range.
type lockQuery struct{ name, wanted, importer string }

// locked searches the text of a lock file, which is too large to be worth parsing.
func locked(files *source.Set, dir string, q lockQuery) version {
	for _, lock := range []struct {
		name string
		find func([]byte) []byte
	}{
		{"package-lock.json", q.npm}, {"npm-shrinkwrap.json", q.npm}, {"pnpm-lock.yaml", q.pnpm}, {"yarn.lock", q.yarn}, {"bun.lock", q.bun},
		{"bun.lockb", q.bunBinary},
	} {
		if text, err := fs.ReadFile(files.FS, path.Join(dir, lock.name)); err == nil {
			line, _, _ := bytes.Cut(lock.find(text), []byte("\n"))
			if release := parseVersion(string(line)); release != 0 {
				return release
			}
		}
	}
	return 0
}

// after returns the text behind a run of markers, each found after the one before, or nil.
func after(text []byte, markers ...string) []byte {
	for _, marker := range markers {
		var found bool
		if _, text, found = bytes.Cut(text, []byte(marker)); !found {
			return nil
		}
	}
	return text
}

func firstOf(texts ...[]byte) []byte {
	for _, text := range texts {
		if text != nil {
			return text
		}
	}
	return nil
}

func (q lockQuery) npm(text []byte) []byte {
	installed := "node_modules/" + q.name + `":`
	return firstOf(
		after(text, `"`+q.importer+"/"+installed, `"version"`),
		after(text, `"`+installed, `"version"`),
		after(text, "\n    \""+q.name+`": {`, `"version"`), // lockfileVersion 1
	)
}

func (q lockQuery) pnpm(text []byte) []byte {
	key := q.name
	if strings.HasPrefix(key, "@") {
		key = "'" + key + "'"
	}
	if q.wanted != "" {
		if found := firstOf(
			after(text, "\nimporters:", "\n  "+q.importer+":", "\n      "+key+":", " version:"),
			after(text, "\ndependencies:", "\n  "+key+":", " version:"),
		); found != nil {
			return found
		}
	}
	packages := after(text, "\npackages:")
	return firstOf(after(packages, "\n  "+q.name+"@"), after(packages, "\n  '"+q.name+"@"), after(packages, "\n  /"+q.name+"@"),
		after(packages, "\n  /"+q.name+"/"))
}

func (q lockQuery) yarn(text []byte) []byte {
	var first []byte
	for rest := text; len(rest) > 0; {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		if !bytes.HasPrefix(bytes.TrimPrefix(line, []byte(`"`)), []byte(q.name+"@")) {
			continue
		}
		number := after(rest, "version")
		for entry := range strings.SplitSeq(string(line), ", ") {
			if wanted := strings.TrimPrefix(strings.Trim(entry, "\":\r"), q.name+"@"); strings.TrimPrefix(wanted, "npm:") == q.wanted {
				return number
			}
		}
		first = firstOf(first, number)
	}
	return first
}

func (q lockQuery) bun(text []byte) []byte {
	entry := q.name + `": ["` + q.name + "@"
	workspace, _, _ := bytes.Cut(after(text, `"`+q.importer+`": {`, `"name": "`), []byte(`"`))
	return firstOf(after(text, `"`+string(workspace)+"/"+entry), after(text, `"`+entry))
}

// bunBinary finds the address of the package's archive. Of several versions it takes one with the range's major.
func (q lockQuery) bunBinary(text []byte) (found []byte) {
	marker := "/" + q.name + "/-/" + path.Base(q.name) + "-"
	for rest := after(text, marker); rest != nil; rest = after(rest, marker) {
		number, _, _ := bytes.Cut(rest, []byte(".tgz"))
		if found == nil || parseVersion(string(number)).major() == parseVersion(q.wanted).major() {
			found = number
		}
	}
	return found
}
