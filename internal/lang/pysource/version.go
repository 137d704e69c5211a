package pysource

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Version is the first three numbers of a release.
type Version [3]int

// ParseVersion reads as much of a release as is numbers, and returns how many those are.
func ParseVersion(text string) (v Version, parts int) {
	for part := range strings.SplitSeq(strings.TrimSpace(text), ".") {
		number, err := strconv.Atoi(part[:len(part)-len(strings.TrimLeft(part, "0123456789"))])
		if err != nil || parts == len(v) {
			break
		}
		v[parts] = number
		parts++
	}
	return v, parts
}

// Before reports whether v is an earlier release than another.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

// Version returns the release of a dependency that the project gets: the one in its lock file,
// or else the newest that its constraint allows, as a fresh install would pick.
func (p *Project) Version(name string, newest Version) Version {
	for folder := p.Folder; ; folder = path.Dir(folder) {
		for _, lock := range []string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"} {
			if _, after, found := strings.Cut(p.text(folder, lock), "\nname = \""+name+"\"\nversion = \""); found {
				locked, _ := ParseVersion(after[:min(len(after), 20)])
				return locked
			}
		}
		if folder == "." {
			break
		}
	}
	for clause := range strings.SplitSeq(p.Required[name]+","+p.Optional[name], ",") {
		if limit, bounded := upperBound(strings.TrimSpace(clause)); bounded && limit.Before(newest) {
			newest = limit
		}
	}
	return newest
}

// PythonReleases returns the first and the last release of each 3.x that the project allows, of those that the MCP libraries run on.
func (p *Project) PythonReleases() (releases []Version) {
	oldest, newest := Version{3, 10}, Version{3, 14, last}
	for clause := range strings.SplitSeq(p.Required["python"], ",") {
		clause = strings.TrimSpace(clause)
		if limit, bounded := upperBound(clause); bounded && limit[0] == 3 && limit.Before(newest) {
			newest = limit
		}
		if floor, _ := ParseVersion(strings.TrimLeft(clause, ">=~^ ")); floor[0] == 3 && oldest.Before(floor) {
			oldest = floor
		}
	}
	releases = []Version{oldest}
	for minor := oldest[1]; minor < newest[1]; minor++ {
		releases = append(releases, Version{3, minor, last}, Version{3, minor + 1})
	}
	if oldest.Before(newest) {
		releases = append(releases, newest)
	}
	return releases
}

// last stands for the highest number that a part of a release has.
const last = 999

// upperBound returns the last release that one clause of a constraint allows.
func upperBound(clause string) (limit Version, bounded bool) {
	number := strings.TrimLeft(clause, "<>=!~^ ")
	limit, fixed := ParseVersion(number)
	switch operator := strings.TrimSpace(clause[:len(clause)-len(number)]); {
	case fixed == 0, operator == ">", operator == ">=", operator == "!=":
		return limit, false
	case operator == "<":
		for fixed > 1 && limit[fixed-1] == 0 {
			fixed--
		}
		limit[fixed-1]--
	case operator == "~=":
		fixed--
	case operator == "^":
		fixed = 1
	case operator == "~":
		fixed = min(fixed, 2)
	case !strings.HasSuffix(number, "*"):
		fixed = len(limit)
	}
	for i := fixed; i < len(limit); i++ {
		limit[i] = last
	}
	return limit, true
}
