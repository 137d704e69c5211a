package node

import (
	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
)

func moduleModule() *interp.Namespace {
	return interp.NewNamespace("module", members{"createRequire": interp.Func(func(c *call) value.Value {
		if mod := c.M.ModuleAt(c.At); mod != nil {
			return mod.Require(c.M)
		}
		return c.Unknownf("this use of createRequire is not modelled")
	})})
}

// eventsModule gives EventEmitter just enough of a model that its subclasses have no unknown members.
func eventsModule() *interp.Namespace {
	emitter := &interp.Namespace{Name: "EventEmitter"}
	emitter.Members = members{"EventEmitter": emitter}
	emitter.New = interp.Func(func(c *call) value.Value {
		instance := c.Object()
		for _, name := range []string{"on", "once", "addListener", "off", "removeListener", "removeAllListeners", "setMaxListeners", "emit"} {
			c.Put(instance, name, interp.Func(func(c *call) value.Value {
				switch name {
				case "on", "once", "addListener":
					unknown := c.Unknownf("whether this listener runs is not known")
					c.M.Listen(c, unknown)
					c.M.Later(c.Arg(1), unknown)
				case "emit":
					c.M.Emit(c)
					return c.Unknownf("whether this event has listeners is not known")
				}
				return c.This
			}))
		}
		return instance
	})
	return emitter
}

// streamPackage knows Writable, with which a program gives its transport a way around a muted stdout.
func streamPackage(_ *interp.Machine, from interp.Import) value.Value {
	if from.Subpath != "" {
		return nil
	}
	writable := interp.Func(func(made *call) value.Value {
		made.M.HandOut(made.Arg(0))
		return interp.NewNamespace("a Writable", members{"write": interp.Func(func(c *call) value.Value {
			owner, method := c.This, "_write"
			if c.M.Base(owner) == owner && made.Has(0) {
				owner, method = made.Arg(0), "write"
			}
			c.M.Call(c.At, c.Get(owner, method), c.This, c.Arg(0), c.String("utf8"), builtin.Nothing())
			return c.Unknownf("whether this stream is full is not known")
		})})
	})
	return interp.NewNamespace("stream", members{"Writable": &interp.Namespace{Name: "Writable", New: writable}})
}

// utilModule knows parseArgs, inherits, and the functions that only look at their arguments.
func utilModule() *interp.Namespace {
	looks := interp.Func(func(c *call) value.Value { return c.Unknownf("what this function of util returns is not modelled") })
	return interp.NewNamespace("util", members{
		"format": looks, "inspect": looks, "isDeepStrictEqual": looks, "parseArgs": interp.Func(parseArgs),
		"inherits": interp.Func(func(c *call) value.Value { return c.M.Inherit(c) }),
	})
}

func asyncHooksModule() *interp.Namespace {
	storage := interp.NewNamespace("an AsyncLocalStorage", members{
		"getStore": interp.Func(func(c *call) value.Value { return c.Unknownf("it depends on the request") }),
		"run": interp.Func(func(c *call) value.Value {
			// The store comes back as an unknown, through which it may be changed.
			c.M.Escape(c.Arg(0), c.Unknownf("it is kept in an AsyncLocalStorage, through which it may change"))
			args, rest := c.All(2)
			return c.M.Apply(c.Arg(1), c.With(nil, args, rest))
		}),
	})
	return interp.NewNamespace("async_hooks", members{
		"AsyncLocalStorage": &interp.Namespace{Name: "AsyncLocalStorage", New: interp.Func(func(*call) value.Value { return storage })},
	})
}
