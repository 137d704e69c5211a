package builtin

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/jsontree"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

// A Host is what is known of the process that the code runs in.
type Host struct {
	// Env, unless it is nil, is the whole environment. Args, unless it is nil, follows the program's name.
	Env  map[string]string
	Args []string
}

func setting(c *call, format string, args ...any) *value.Unknown {
	unknown := c.Unknownf(format, args...)
	unknown.IsSetting = true
	return unknown
}

func (h Host) intrinsics() Natives {
	return Natives{
		// setting(reason) is an unknown that comes from the environment or the command line.
		"setting": func(c *call) Value { return setting(c, "%s", c.Text(0)) },
		// environment() and arguments() are None if they are not known.
		"environment": func(c *call) Value {
			if h.Env == nil {
				return c.None()
			}
			dict := c.Dict()
			for _, name := range slices.Sorted(maps.Keys(h.Env)) {
				c.Put(dict, name, c.Str(h.Env[name]))
			}
			return dict
		},
		"arguments": func(c *call) Value {
			if h.Args == nil {
				return c.None()
			}
			list := c.List()
			for _, arg := range h.Args {
				list.Append(c.Heap, value.Item{Value: c.Str(arg)})
			}
			return list
		},
		"normalize_path": pure(func(c *call) Value { return c.Str(path.Clean(c.Text(0))) }),
		"add_import_root": pure(func(c *call) Value {
			if folder, ok := inProject(c); ok {
				c.Resolver.AddRoot(folder)
			}
			return c.None()
		}),
		"path_kind":   pure(pathKind),
		"list_folder": pure(listFolder),
		"read_file":   pure(readFile),
		"parse_data":  pure(parseData),
		"run_file": pure(func(c *call) Value {
			if name, ok := inProject(c); ok && c.Resolver.Files.Has(name) {
				return c.RunFile(c.Text(1), name)
			}
			return c.Unknownf("this file is not in the project")
		}),
	}
}

// inProject returns the first argument as a path from the project's root.
func inProject(c *call) (string, bool) {
	name, ok := strings.CutPrefix(path.Clean(c.Text(0))+"/", interp.Root+"/")
	return path.Clean(name), ok
}

func outside(c *call) Value {
	return c.Unknownf("it depends on the file %s, which is not in the project", c.Text(0))
}

// pathKind gives "file", "folder" or "". A file that is not in the project may yet exist, unless it would be source.
func pathKind(c *call) Value {
	switch name, ok := inProject(c); {
	case ok && c.Resolver.Files.Has(name):
		return c.Str("file")
	case ok && len(c.Resolver.Below(name)) > 0:
		return c.Str("folder")
	case ok && path.Ext(name) == ".py":
		return c.Str("")
	}
	return outside(c)
}

func listFolder(c *call) Value {
	folder, ok := inProject(c)
	below := c.Resolver.Below(folder)
	if !ok || len(below) == 0 {
		return outside(c)
	}
	var names []string
	var modules []*source.File
	for _, file := range below {
		name, _, isBelow := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		if names = append(names, name); !isBelow && path.Ext(name) == ".py" {
			if module, err := c.Resolver.Files.Read(file); err == nil {
				modules = append(modules, module)
			}
		}
	}
	pysource.Prefetch(modules) // a program lists a folder of modules to import them
	c.Heap.Budget.Work(len(names))
	slices.Sort(names)
	list := c.List()
	for _, name := range slices.Compact(names) {
		list.Append(c.Heap, value.Item{Value: c.Str(name)})
	}
	return list
}

func readFile(c *call) Value {
	name, ok := inProject(c)
	if !ok || !c.Resolver.Files.Has(name) {
		return outside(c)
	}
	file, err := c.Resolver.Files.Read(name)
	if err != nil {
		return c.Unknownf("%v", err)
	}
	return value.String{Text: file.Text, At: file.Span(0, len(file.Text))}
}

// parseData(text, format) reads JSON or YAML. The values of a project's file keep their places in it.
func parseData(c *call) Value {
	text, _ := c.Arg(0).(value.String)
	file, parse := text.At.File, jsontree.Parse
	isFile := file != nil && file.Text == text.Text
	if !isFile {
		file = &source.File{Text: text.Text}
	}
	if c.Text(1) == "yaml" {
		parse = jsontree.ParseYAML
	}
	c.Heap.Budget.Work(len(text.Text) / 16)
	node, err := parse(file)
	if err != nil {
		return c.Unknownf("this text cannot be parsed")
	}
	place := func(at source.Span) source.Span {
		if isFile {
			return at
		}
		return text.At
	}
	var convert func(node *jsontree.Node) Value
	convert = func(node *jsontree.Node) Value {
		at := place(node.At)
		switch node.Kind {
		case jsontree.Bool:
			return value.Bool{True: node.IsTrue(), At: at}
		case jsontree.String:
			return value.String{Text: node.Text, At: at}
		case jsontree.Number:
			if n, err := strconv.ParseInt(node.Text, 10, 64); err == nil {
				return value.Integer{Int: n, At: at}
			}
			f, _ := node.Float()
			return value.Number{Float: f, At: at}
		case jsontree.Array:
			list := c.List()
			for _, item := range node.Items {
				list.Append(c.Heap, value.Item{Value: convert(item)})
			}
			list.At = at
			return list
		case jsontree.Object:
			dict := c.Dict()
			for _, member := range node.Members {
				dict.Set(c.Heap, value.String{Text: member.Key, At: place(member.At)}, convert(member.Value))
			}
			dict.At = at
			return dict
		}
		return value.Null{At: at}
	}
	return convert(node)
}
