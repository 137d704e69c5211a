package builtin

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/source"
)

// intrinsics are the functions that only models see.
func intrinsics() Natives {
	return Natives{
		// unknown(reason) is a value that is not known, absent() a missing attribute, and maybe(unknown) either.
		"unknown": func(c *call) Value { return c.Unknownf("%s", cmp.Or(c.Text(0), "this is not modelled")) },
		"absent":  func(*call) Value { return value.Undefined{} },
		"maybe":   func(c *call) Value { return c.MaybeAbsent(value.UnknownOf(c.Arg(0))) },
		// part_of(v, unknown) is an unknown through which v may be changed, and escape(v, unknown) records that it was.
		"part_of":    func(c *call) Value { return c.PartOf(c.Arg(0), unknownIn(c, 1)) },
		"escape":     func(c *call) Value { c.Escape(c.Arg(0), unknownIn(c, 1)); return c.Arg(1) },
		"is_known":   func(c *call) Value { return c.Bool(value.UnknownOf(c.Arg(0)) == nil, nil) },
		"is_unknown": func(c *call) Value { _, is := c.Arg(0).(*value.Unknown); return c.Bool(is, nil) },
		// origin(v) is the dotted name of an unknown from an installed package, or "".
		"origin": func(c *call) Value { return c.Str(c.Origin(value.UnknownOf(c.Arg(0)))) },
		// each(v, f) calls f with each value that v may be.
		"each": func(c *call) Value {
			return c.Each(c.Arg(0), func(option Value) Value { return c.Call(c.Arg(1), option) })
		},
		"plain":     func(c *call) Value { return interp.Plain(c.Arg(0)) },
		"result_of": func(c *call) Value { return c.Await(c.Arg(0)) },
		// later(f) notes that an event may run f.
		"later":    func(c *call) Value { c.Callbacks = append(c.Callbacks, c.Arg(0)); return c.Arg(0) },
		"discard":  discard,
		"either":   func(c *call) Value { return c.Heap.Either(c.Arg(0), c.Arg(1), unknownIn(c, 1)) },
		"halt":     func(c *call) Value { return c.Exit() },
		"external": pure(func(c *call) Value { return c.External(c.Text(0)) }),
		"is_key":   func(c *call) Value { _, unknown := c.Key(c.Arg(0)); return c.Bool(unknown == nil, nil) },
		// add_entry(dict, key, v) takes an unknown key to be a new one.
		"add_entry": func(c *call) Value {
			if unknown, ok := c.Arg(1).(*value.Unknown); ok {
				c.Args[0].(*value.Object).Open(c.Heap, unknown)
			} else {
				c.SetItem(c.Arg(0), c.Arg(1), c.Arg(2))
			}
			return c.None()
		},
		"known_keys":    func(c *call) Value { items, _ := c.Items(c.Arg(0)); return c.Sequence(c.Types.List, items, nil) },
		"loaded_module": pure(func(c *call) Value { return c.Or(c.LoadedModule(c.Text(0)), func() Value { return c.None() }) }),
		"matches_glob":  pure(func(c *call) Value { return c.Bool(source.Match(c.Text(0), c.Text(1)), nil) }),
		"remove_margin": pure(func(c *call) Value { return c.Str(dedent(c.Text(0))) }),
		"clean_doc":     pure(func(c *call) Value { return value.String{Text: CleanDoc(c.Text(0)), At: c.Arg(0).Span()} }),
		"set_entry":     func(c *call) Value { c.SetItem(interp.Plain(c.Arg(0)), c.Arg(1), c.Arg(2)); return c.None() },
		"bind":          func(c *call) Value { return &interp.Method{Func: c.Arg(0), Self: c.Arg(1)} },
		"is_shuffled":   func(c *call) Value { return c.Bool(c.Unordered(c.Arg(0)) != nil, nil) },
		"extend":        extend,
		"alias":         func(c *call) Value { return &interp.Alias{At: c.At, Origin: c.Arg(0).(*interp.Class), IsLegacy: true} },
		"is_legacy": func(c *call) Value {
			alias, ok := c.Arg(0).(*interp.Alias)
			return c.Bool(ok && alias.IsLegacy, nil)
		},
		"has_unknown_base": pure(func(c *call) Value {
			class, ok := c.Arg(0).(*interp.Class)
			return c.Bool(ok && class.Unknown != nil, nil)
		}),
		"mentions":     func(c *call) Value { return c.Bool(mentions(c, c.Arg(0), c.Arg(1).(*interp.Class))) },
		"members_of":   pure(membersOf),
		"overlaps":     overlaps,
		"parameters":   parameters,
		"resolve":      resolve,
		"find_matches": pure(findMatches),
		"deep_copy":    func(c *call) Value { return DeepCopy(c.Machine, c.Arg(0)) },
		"is_async": pure(func(c *call) Value {
			f, ok := c.Arg(0).(*interp.Function)
			return c.Bool(ok && f.IsAsync && !f.IsGenerator, nil)
		}),
		"import_module": importModule,
	}
}

func unknownIn(c *call, i int) *value.Unknown {
	return cmp.Or(value.UnknownOf(c.Arg(i)), c.Unknownf("this is not modelled"))
}

// importModule is importlib.import_module. A module whose name is not known may do anything.
func importModule(c *call) Value {
	return c.Each(c.Named(0, "name", c.None()), func(name Value) Value {
		text, isText := name.(value.String)
		pkg, _ := c.Named(1, "package", c.None()).(value.String)
		if isText && (pkg.Text != "" || !strings.HasPrefix(text.Text, ".")) {
			return c.ImportOrRaise(interp.Absolute(text.Text, pkg.Text))
		}
		if unknown, ok := name.(*value.Unknown); ok && unknown.IsSetting {
			return unknown // a plug-in that a deployment names is no part of the project
		}
		unknown := c.Unknownf("it is not known which module this imports")
		c.ComputedImports = append(c.ComputedImports, unknown)
		return unknown
	})
}

// extend(target, ...) is a class decorator that adds the methods of the class to built-in ones.
func extend(c *call) Value {
	return interp.Func(func(decoration *call) Value {
		for _, entry := range decoration.Args[0].(*interp.Class).Attrs.Entries() {
			if entry.Hidden || slices.Contains([]string{"__module__", "__qualname__", "__doc__", "__annotations__", "__orig_bases__"}, entry.Key.Text) {
				continue
			}
			for _, target := range c.Args {
				target.(*interp.Class).Attrs.Put(c.Heap, entry)
			}
		}
		return c.None()
	})
}

// mentions(annotation, base) tells whether an annotation is a subclass of a base, or a union or Annotated of one.
func mentions(c *call, annotation Value, base *interp.Class) (found bool, unless *value.Unknown) {
	switch annotation := annotation.(type) {
	case *interp.Class:
		return annotation.Extends(base), nil
	case *interp.Alias:
		if annotation.Args == nil || annotation.Origin != c.Types.Union && annotation.Origin != c.Types.Annotated {
			break
		}
		return interp.AnyItem(annotation.Args.Items(), nil, func(arg Value) (bool, *value.Unknown) { return mentions(c, arg, base) })
	}
	return false, nil
}

// members_of(class, kind) lists the name and value of each attribute of a class or its bases that is an instance of a kind.
func membersOf(c *call) Value {
	list := c.List()
	for _, base := range slices.Backward(c.Arg(0).(*interp.Class).MRO) {
		entries, _ := c.Entries(base.Attrs)
		for _, entry := range entries {
			if member, ok := entry.Value.(*interp.Instance); ok && member.Class.Extends(c.Arg(1).(*interp.Class)) {
				list.Append(c.Heap, value.Item{Value: c.Tuple(entry.Key, member), If: entry.If})
			}
		}
	}
	return list
}

// overlaps(a, b) tells whether two collections have an item in common.
func overlaps(c *call) Value {
	items, rest := c.Items(c.Arg(0))
	return c.Bool(interp.AnyItem(items, rest, func(item Value) (bool, *value.Unknown) { return c.Contains(c.Arg(1), item) }))
}

// parameters(f, hints, Parameter, empty) maps the names of a function's parameters to instances of inspect.Parameter.
func parameters(c *call) Value {
	f, ok := c.Arg(0).(*interp.Function)
	if !ok {
		return c.Unknownf("the parameters of this callable are not known")
	}
	all, empty := c.Dict(), c.Arg(3)
	for _, param := range f.Params {
		one := c.NewInstance(c.Arg(2).(*interp.Class))
		one.Attrs.Reserve(4)
		c.Put(one.Attrs, "name", param.Name)
		c.Put(one.Attrs, "kind", c.Int(int(param.Kind)))
		c.Put(one.Attrs, "default", cmp.Or(param.Default, empty))
		c.Put(one.Attrs, "annotation", c.CallMethod(c.Arg(1), "get", param.Name, empty))
		all.Set(c.Heap, param.Name, one)
	}
	if f.Unknown != nil {
		all.Open(c.Heap, f.Unknown)
	}
	return all
}

// resolve(annotation, owner) evaluates an annotation of a function or class that is written as a string.
func resolve(c *call) Value {
	var scope *interp.Scope
	switch owner := c.Arg(1).(type) {
	case *interp.Function:
		scope = owner.Scope.Module.Scope
	case *interp.Class:
		scope = owner.Scope
	}
	return c.MapOptions(c.Arg(0), func(v Value) Value { return c.ResolveType(v, scope) })
}

// DeepCopy is copy.deepcopy.
func DeepCopy(m *interp.Machine, v Value) Value {
	copies := map[Value]Value{}
	var copyOf func(v Value) Value
	fill := func(into, from *value.Object) {
		entries, rest := m.Entries(from)
		for i := range entries {
			entries[i].Value = copyOf(entries[i].Value)
		}
		m.Merge(into, entries, rest)
	}
	copyOf = func(v Value) Value {
		spent := m.Heap.Budget.Enter(m.At)
		defer m.Heap.Budget.Leave()
		if spent != nil {
			return spent
		}
		if known := copies[v]; known != nil {
			return known
		}
		switch v := v.(type) {
		case *value.Choice:
			return m.MapOptions(v, copyOf)
		case *value.Array:
			array := m.Sequence(v.Tag, nil, nil)
			array.At, copies[v] = v.At, array
			m.Extend(array, v)
			for i, item := range array.Items() {
				array.SetItem(m.Heap, i, copyOf(item.Value))
			}
			return array
		case *value.Object:
			object := m.Dict()
			object.At, object.Tag, copies[v] = v.At, v.Tag, object
			fill(object, v)
			return object
		case *interp.Instance:
			if v.EscapeSentinel != nil {
				return v
			}
			instance := m.NewInstance(v.Class)
			copies[v] = instance
			if fill(instance.Attrs, v.Attrs); v.Base != nil {
				instance.Base = copyOf(v.Base)
			}
			return instance
		}
		return v
	}
	return copyOf(v)
}
