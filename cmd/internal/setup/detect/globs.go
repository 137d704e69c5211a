package detect

import (
	"path"
	"slices"
	"strings"

	"audit/internal/parallel"
	"audit/internal/source"
)

// Escape returns the glob of a path. A backslash is a separator in a config, so brackets do the quoting.
func Escape(name string) string {
	return strings.NewReplacer("[", "[[]", "{", "[{]", "}", "[}]", "*", "[*]", "?", "[?]").Replace(name)
}

// tree returns the glob of the files below a folder that have one of the extensions of some files.
func tree(folder string, like []string) string {
	var extensions []string
	for _, name := range like {
		extensions = append(extensions, strings.TrimPrefix(path.Ext(name), "."))
	}
	slices.Sort(extensions)
	pattern := strings.Join(slices.Compact(extensions), ",")
	if strings.Contains(pattern, ",") {
		pattern = "{" + pattern + "}"
	}
	return path.Join(Escape(folder), "**", "*."+pattern)
}

// Holding returns those of the paths whose text has one of the markers. A file that cannot be read has none.
func Holding(files *source.Set, paths []string, markers ...string) []string {
	found, _ := parallel.Map(paths, func(name string) (string, error) {
		file, err := files.Read(name)
		if err == nil && slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(file.Text, marker) }) {
			return name, nil
		}
		return "", nil
	})
	return slices.DeleteFunc(found, func(name string) bool { return name == "" })
}

// WithExtension returns those of the paths that end in one of the extensions.
func WithExtension(paths []string, extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !slices.Contains(extensions, path.Ext(name)) })
}

// within returns those of the paths that lie below a folder.
func within(folder string, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return folder != "." && !strings.HasPrefix(name, folder+"/") })
}
