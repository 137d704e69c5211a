package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// changedFromOutside returns an unknown if a module outside the surface's files would change an exported list. Whether
// that module runs is not known. That it hands the list to unknown code does not count: `export` is the way around that.
func changedFromOutside(m *interp.Machine, holders []*interp.Module, list *jsontree.Node, compute func() *jsontree.Node) *jsontree.Unknown {
	sources := map[string]bool{}
	for _, mod := range holders {
		sources[mod.File.Path] = true
	}
	for _, tool := range list.Items {
		for _, part := range []*jsontree.Node{tool, tool.Get("inputSchema")} {
			if part != nil && part.At.File != nil {
				sources[part.At.File.Path] = true
			}
		}
	}
	for _, i := range importsOf(m, sources) {
		if !m.MayChange(i.At.File, sources) {
			continue
		}
		skipped := len(m.Skipped())
		if mod := m.Load(i.At.File.Path); mod.Err != nil {
			return &jsontree.Unknown{At: i.At, Reason: "this module may change the list, and cannot be read: " + mod.Failure.Reason}
		}
		switch changed := compute(); {
		case changed.Unknown != nil && changed.Unknown.Origin.Has(jsontree.UncalledWrite):
			return changed.Unknown
		case len(m.Skipped()) > skipped && (changed.Unknown != nil || unknownTools(changed) > unknownTools(list)):
			return value.Because(i.At, "this module may change the list, and was not evaluated whole: ", m.Skipped()[skipped].Cause).Export()
		case changed.Unknown == nil && unknownTools(changed) == unknownTools(list) && !slices.EqualFunc(changed.Items, list.Items, isSameTool):
			return &jsontree.Unknown{At: i.At, Reason: "this module changes the list, and is not among `files`; add it there if the server loads it"}
		}
	}
	return nil
}

func isSameTool(a, b *jsontree.Node) bool {
	return !slices.ContainsFunc([]string{"name", "inputSchema", "outputSchema"}, func(key string) bool {
		return a.Get(key).FirstUnknown() == nil && b.Get(key).FirstUnknown() == nil && !jsontree.Equal(a.Get(key), b.Get(key))
	})
}

// importsOf returns the imports of some modules by the project's own scripts that have not run. It adds the modules that export those again.
func importsOf(m *interp.Machine, modules map[string]bool) (found []tssource.Import) {
	paths, _ := m.Files.Paths()
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !isProductCode(name) || lang.RoleOf(name) != lang.Product })
	loaded := map[string]bool{}
	for _, mod := range m.Modules() {
		loaded[mod.File.Path] = true
	}
	for wave := slices.Sorted(maps.Keys(modules)); len(wave) > 0; {
		byFile, _ := parallel.Map(paths, func(name string) ([]tssource.Import, error) {
			if file, err := m.Files.Read(name); err == nil {
				return importsAmong(m.Resolver, file, wave), nil
			}
			return nil, nil
		})
		wave = nil
		for _, i := range slices.Concat(byFile...) {
			if name := i.At.File.Path; i.IsExport && !modules[name] {
				modules[name], wave = true, append(wave, name)
			} else if !i.IsExport && !loaded[name] {
				found = append(found, i)
			}
		}
	}
	return found
}

// importsAmong returns a file's imports of some modules. It scans only a file that spells one of their names.
func importsAmong(resolver *tssource.Resolver, file *source.File, modules []string) []tssource.Import {
	isNamed := slices.ContainsFunc(modules, func(name string) bool {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return stem == "index" || strings.Contains(file.Text, stem)
	})
	if !isNamed {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(tssource.Imports(file)), func(i tssource.Import) bool {
		return i.IsTypeOnly || !slices.Contains(modules, resolver.Resolve(file.Path, i.Specifier, i.Kind).Path)
	})
}
