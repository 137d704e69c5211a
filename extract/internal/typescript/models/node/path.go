package node

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
)

// onTexts returns a function of strings only.
func onTexts(run func(c *call, texts []string) value.Value) value.Value {
	return interp.Pure(func(c *call) value.Value {
		texts := make([]string, max(len(c.Args), 2))
		for i, arg := range c.Args {
			text, ok := arg.(value.String)
			if !ok {
				return c.M.TypeError(c.At, "a path must be a string")
			}
			texts[i] = filepath.ToSlash(text.Text)
		}
		return run(c, texts)
	})
}

func isAbsolute(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

// path models the POSIX flavour, whose slashes Windows takes too.
func (h Host) path() *interp.Namespace {
	module := interp.NewNamespace("path", members{
		"sep":        value.String{Text: "/"},
		"join":       onTexts(func(c *call, parts []string) value.Value { return c.String(normalize(parts...)) }),
		"normalize":  onTexts(func(c *call, parts []string) value.Value { return c.String(normalize(parts[0])) }),
		"resolve":    interp.Func(func(c *call) value.Value { return c.M.Apply(onTexts(h.resolve), fromLastAbsolute(c)) }),
		"parse":      onTexts(parsePath),
		"isAbsolute": onTexts(func(c *call, parts []string) value.Value { return c.Bool(isAbsolute(parts[0])) }),
		"dirname":    onTexts(func(c *call, parts []string) value.Value { return c.String(path.Dir(path.Clean(parts[0]))) }),
		"extname": onTexts(func(c *call, parts []string) value.Value {
			return c.String(path.Ext(strings.TrimLeft(path.Base(parts[0]), ".")))
		}),
		"basename": onTexts(func(c *call, parts []string) value.Value {
			return builtin.PathPart(strings.TrimSuffix(path.Base(parts[0]), parts[1]), c.At)
		}),
		"relative": onTexts(func(c *call, parts []string) value.Value {
			relative, err := filepath.Rel(parts[0], parts[1])
			if err != nil {
				return c.Unknownf("it depends on the working directory")
			}
			if relative == "." {
				relative = ""
			}
			return c.String(filepath.ToSlash(relative))
		}),
	})
	module.Members["posix"] = module
	return module
}

// normalize joins paths, and unlike Go's keeps a slash at the end.
func normalize(parts ...string) string {
	joined := path.Clean(path.Join(parts...))
	if strings.HasSuffix(strings.Join(parts, ""), "/") && joined != "/" {
		return joined + "/"
	}
	return joined
}

// fromLastAbsolute drops the arguments that an absolute path makes void, since they may be unknown.
func fromLastAbsolute(c *call) *call {
	for i := range slices.Backward(c.Args) {
		if isAbsolute(c.Text(i)) {
			items, rest := c.All(i)
			return c.With(c.This, items, rest)
		}
	}
	return c
}

func parsePath(c *call, parts []string) value.Value {
	dir, base := path.Split(strings.TrimRight(parts[0], "/"))
	if dir != "/" {
		dir = strings.TrimSuffix(dir, "/")
	}
	ext, root := path.Ext(strings.TrimLeft(base, ".")), ""
	if path.IsAbs(parts[0]) {
		root = "/"
	}
	parsed := c.Object()
	for _, part := range [][2]string{{"root", root}, {"dir", dir}, {"base", base}, {"ext", ext}, {"name", strings.TrimSuffix(base, ext)}} {
		c.Put(parsed, part[0], builtin.PathPart(part[1], c.At))
	}
	return parsed
}

func (h Host) resolve(c *call, parts []string) value.Value {
	resolved := ""
	for _, part := range parts {
		if isAbsolute(part) {
			resolved = ""
		}
		resolved = path.Join(resolved, part)
	}
	if isAbsolute(resolved) {
		return c.String(resolved)
	}
	dir, known := h.cwd(c).(value.String)
	if !known {
		return h.cwd(c)
	}
	return c.String(path.Join(dir.Text, resolved))
}

func urlModule() *interp.Namespace {
	return interp.NewNamespace("url", members{
		"URL": urlClass(),
		"fileURLToPath": interp.Pure(func(c *call) value.Value {
			if name, ok := filePath(c, c.Arg(0)); ok {
				return c.String(name)
			}
			return c.Unknownf("this is no file URL")
		}),
		"pathToFileURL": onTexts(func(c *call, parts []string) value.Value {
			return newURL(c, &url.URL{Scheme: "file", Path: parts[0]})
		}),
	})
}

// filePath returns the path in a file URL, given as a string or an object.
func filePath(c *call, v value.Value) (string, bool) {
	text, _ := c.M.ToString(v, c.At).(value.String)
	name, ok := strings.CutPrefix(text.Text, "file://")
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	if len(name) > 2 && name[2] == ':' { // a drive letter
		name = name[1:]
	}
	return name, ok
}

func urlClass() value.Value {
	return &interp.Namespace{Name: "URL", New: interp.Func(func(c *call) value.Value {
		base, _ := c.M.ToString(c.Arg(1), c.At).(value.String)
		_, isText := c.Arg(0).(value.String)
		if !c.Has(1) {
			base.Text = c.Text(0)
		}
		if parsed, err := url.Parse(base.Text); isText && err == nil && parsed.Scheme == "file" {
			if resolved, err := parsed.Parse(c.Text(0)); err == nil {
				return newURL(c, resolved)
			}
		}
		unknown := c.Unknownf("only file URLs are modelled")
		c.M.MayThrow(unknown)
		return unknown
	})}
}

func newURL(c *call, address *url.URL) value.Value {
	href := c.String(address.String())
	return interp.NewNamespace("a URL", members{
		"href":     href,
		"pathname": c.String(address.EscapedPath()),
		"protocol": c.String(address.Scheme + ":"),
		"toString": interp.Func(func(*call) value.Value { return href }),
	})
}
