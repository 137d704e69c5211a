package node

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/internal/syntax"
)

func (h Host) fsPackage(_ *interp.Machine, from interp.Import) value.Value {
	promises := h.fs(func(name string) (string, bool) { return name, true }, builtin.Async)
	if from.Subpath == "/promises" {
		return promises
	}
	module := h.fs(func(name string) (string, bool) { return strings.CutSuffix(name, "Sync") }, interp.Func)
	module.Members = members{"promises": promises}
	return module
}

// fs makes one flavour of the module. operation tells the plain name of a member, and whether it returns its result.
func (h Host) fs(operation func(name string) (string, bool), wrap func(func(*call) value.Value) value.Value) *interp.Namespace {
	return &interp.Namespace{Name: "fs", Other: func(key value.String) value.Value {
		switch name, returns := operation(key.Text); {
		case isWrite(name):
			return wrap(func(c *call) value.Value { return h.write(c, key.Text) })
		case returns && name == "readFile":
			return wrap(h.reading(readFile))
		case returns && name == "readdir":
			return wrap(h.reading(readDir))
		case returns && (name == "stat" || name == "lstat"):
			return wrap(h.reading(stat))
		case returns && name == "exists":
			return wrap(h.exists)
		}
		return nil
	}}
}

func isWrite(operation string) bool {
	return slices.Contains([]string{
		"writeFile", "appendFile", "mkdir", "mkdtemp", "rm", "rmdir", "unlink", "rename", "copyFile", "cp",
		"symlink", "link", "chmod", "truncate", "utimes", "createWriteStream",
	}, operation)
}

func (h Host) write(c *call, name string) value.Value {
	if h.OnWrite != nil {
		h.OnWrite(c.At, "fs."+name)
	}
	h.InRoot = true // a relative path may well lie in the project
	// The second argument is the target of a copy, a move or a link.
	for i := range min(len(c.Args), 2) {
		isPath := i == 0 && !source.ContainsAny(name, "mkd", "copyFile", "cp") || i == 1 && source.ContainsAny(name, "rename", "copyFile", "cp", "link")
		if target, ok := h.inProject(c, i); ok && isPath {
			h.written[target] = c.Unknownf("it depends on a file that the program changes here")
		}
	}
	switch {
	case strings.HasPrefix(name, "mkdtemp"):
		return c.M.Binary("+", c.Arg(0), h.random(c, func() string { return randomHex(3) }), c.At)
	case name == "createWriteStream":
		return c.Unknownf("streams are not modelled")
	}
	return c.Undefined()
}

// inProject returns the path that an argument has in the project, if it lies there.
func (h Host) inProject(c *call, i int) (string, bool) {
	name, isURL := filePath(c, c.Arg(i))
	if !isURL {
		name = c.Text(i)
	}
	full, _ := h.resolve(c, []string{name}).(value.String)
	inside, ok := strings.CutPrefix(full.Text+"/", c.M.Root+"/")
	return path.Clean(inside), ok && name != ""
}

// WriteTo returns the write that may have changed a file or a folder above it, or nil. Like tsc, it takes a.js for a.ts.
func (h Host) WriteTo(name string) *value.Unknown {
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, target := range slices.Sorted(maps.Keys(h.written)) {
		if strings.HasPrefix(name+"/", target+"/") || lang.IsScript(name) && target == stem+".js" {
			return h.written[target]
		}
	}
	return nil
}

// changed returns the write that may have changed a file or folder, or nil. That may be to a folder above it, or a file in it.
func (h Host) changed(c *call, name string) *value.Unknown {
	c.M.Heap.Budget.Work(len(h.written))
	for _, target := range slices.Sorted(maps.Keys(h.written)) {
		if strings.HasPrefix(name+"/", target+"/") || path.Dir(target) == name {
			return h.written[target]
		}
	}
	return nil
}

// reading returns an operation that reads the project. Whatever else is there when the code runs is not known.
func (h Host) reading(read func(c *call, name string) value.Value) func(*call) value.Value {
	return func(c *call) value.Value {
		if name, ok := h.inProject(c, 0); ok {
			if unknown := h.changed(c, name); unknown != nil {
				c.M.MayThrow(unknown)
				return unknown
			}
			if result := read(c, name); result != nil {
				return result
			}
		}
		unknown := c.Unknownf("it depends on a file that is not part of the project")
		c.M.MayThrow(unknown)
		return unknown
	}
}

func (h Host) exists(c *call) value.Value {
	name, ok := h.inProject(c, 0)
	switch {
	case ok && h.changed(c, name) != nil:
		return h.changed(c, name)
	case ok && (c.M.Files.Has(name) || len(children(c, name)) > 0):
		return c.Bool(true)
	case h.Real: // to a run, as to every command, only the project's files are visible
		return c.Bool(false)
	}
	return c.Unknownf("it depends on a file that is not part of the project")
}

func readFile(c *call, name string) value.Value {
	if !c.M.Files.Has(name) {
		return nil
	}
	file, err := c.M.Files.Read(name)
	if err != nil {
		return nil
	}
	text := value.String{Text: file.Text, At: file.Span(0, len(file.Text))}
	if c.Has(1) {
		return text
	}
	return newBuffer(c, text)
}

func readDir(c *call, name string) value.Value {
	names := children(c, name)
	var withTypes bool
	if options, ok := c.Arg(1).(*value.Object); ok {
		var unknown *value.Unknown
		if withTypes, unknown = interp.Truth(c.Get(options, "withFileTypes")); unknown != nil || !interp.IsNullish(c.Get(options, "recursive")) {
			return nil
		}
	}
	if len(names) == 0 {
		return nil
	}
	list := c.Array()
	if expectsBuild(c.At.File) {
		names = builtNames(names)
	}
	for _, child := range names {
		item := c.String(child)
		if withTypes {
			entry := fileStatus(c, path.Join(name, child))
			entry.Members["name"], item = item, entry
		}
		list.Append(c.M.Heap, value.Item{Value: item})
	}
	return list
}

func stat(c *call, name string) value.Value {
	if !c.M.Files.Has(name) && len(children(c, name)) == 0 {
		return nil
	}
	return fileStatus(c, name)
}

// fileStatus tells a file of the project from a folder.
func fileStatus(c *call, name string) *interp.Namespace {
	isFolder := len(children(c, name)) > 0
	return interp.NewNamespace("the status of a file", members{
		"isDirectory": interp.Func(func(c *call) value.Value { return c.Bool(isFolder) }),
		"isFile":      interp.Func(func(c *call) value.Value { return c.Bool(!isFolder) }),
	})
}

// expectsBuild reports whether a TypeScript file looks for scripts by the ending .js alone, as it can when it runs compiled.
func expectsBuild(file *source.File) bool {
	mentions := func(ending string) bool {
		text := strings.ReplaceAll(file.Text, ".d.ts", "")
		return source.ContainsAny(text, `'`+ending+`'`, `"`+ending+`"`, `\`+ending+`$`)
	}
	return file != nil && syntax.LanguageOf(file.Path) == syntax.TypeScript && mentions(".js") && !mentions(".ts")
}

// builtNames returns the names that files have once they are compiled.
func builtNames(names []string) []string {
	for i, name := range names {
		if stem, ok := strings.CutSuffix(name, ".ts"); ok && !strings.HasSuffix(stem, ".d") {
			names[i] = stem + ".js"
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// children lists the files and folders directly in a folder of the project.
func children(c *call, dir string) (names []string) {
	paths, _ := c.M.Files.Paths()
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(paths, prefix)
	for _, file := range paths[first:] {
		rest, inside := strings.CutPrefix(file, prefix)
		if c.M.Heap.Budget.Work(1); !inside {
			break
		}
		name, _, _ := strings.Cut(rest, "/")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
