package lang

import (
	"path"
	"slices"
	"strings"
)

// A Role says what a file is to its project, from the nearest to the farthest.
type Role uint8

// The roles.
const (
	// Product is the project's own code.
	Product Role = iota
	// Accessory is an example, a script or the like.
	Accessory
	Test
	// Foreign is the code of others, or the output of a build.
	Foreign
)

// The names of folders that mean the same in every language, in lower case.
var (
	dependencyFolders = []string{"node_modules", "site-packages", "vendor", "third_party", "thirdparty", "third-party"}
	buildFolders      = []string{"dist", "coverage", "intermediate", "binaries"}
	sourceFolders     = []string{"src", "source", "lib", "tools"}
	accessoryFolders  = []string{"example", "examples", "sample", "samples", "demo", "demos", "docs", "scripts", "benchmarks", "templates"}
	testFolders       = []string{
		"test", "tests", "__tests__", "__mocks__", "fixtures", "__fixtures__", "testdata", "e2e",
		"testhelpers", "test-helpers", "test-utils",
	}
)

// RoleOf judges a file by its name and its folders. A path that ends in a slash is a folder.
func RoleOf(name string) Role { return Of(name).RoleOf(name) }

// RoleOf judges a file, or a folder with a final slash, as a project in this language would.
// The language may be nil.
func (l *Language) RoleOf(name string) Role {
	role, inSource := Product, false
	for _, folder := range foldersOf(name) {
		switch {
		case strings.HasPrefix(folder, "."), slices.Contains(dependencyFolders, folder):
			return Foreign
		case inSource:
			// Here a name such as "docs" or "coverage" is more likely the topic of some tools.
		case slices.Contains(buildFolders, folder), l != nil && slices.Contains(l.BuildFolders, folder):
			return Foreign
		case slices.Contains(accessoryFolders, folder):
			role = Accessory
		}
		inSource = inSource || slices.Contains(sourceFolders, folder)
	}
	if IsTest(name) {
		return Test
	}
	return role
}

// IsTest reports whether a file is a test or lies in a folder of tests.
func IsTest(name string) bool {
	if language := Of(name); language != nil && matchesAny(language.Tests, strings.ToLower(path.Base(name))) {
		return true
	}
	return slices.ContainsFunc(foldersOf(name), func(folder string) bool {
		return slices.Contains(testFolders, folder) || strings.HasSuffix(folder, "-tests") || strings.HasSuffix(folder, "_tests")
	})
}

func foldersOf(name string) []string {
	parts := strings.Split(strings.ToLower(name), "/")
	return parts[:len(parts)-1]
}
