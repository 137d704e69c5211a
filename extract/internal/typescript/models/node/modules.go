package node

import (
	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

func moduleModule() *interp.Namespace {
	return interp.NewNamespace("module", members{"createRequire": interp.Func(func(c *call) value.Value {
		if mod := c.M.ModuleAt(c.At); mod != nil {
			return mod.Require()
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
					cause := c.Unknownf("whether this listener runs is not known")
					c.M.Listen(c, cause)
					c.M.Later(c.Arg(1), cause)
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

// utilModule knows parseArgs, and the functions that only look at their arguments.
func utilModule() *interp.Namespace {
	looks := interp.Func(func(c *call) value.Value { return c.Unknownf("what this function of util returns is not modelled") })
	return interp.NewNamespace("util", members{"format": looks, "inspect": looks, "isDeepStrictEqual": looks, "parseArgs": interp.Func(parseArgs)})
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
