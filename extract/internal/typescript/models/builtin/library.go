// Package builtin models JavaScript's standard library.
package builtin

import (
	"math"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

type (
	call    = interp.Call
	members = interp.Members
)

// A Library is the standard library of one machine.
type Library struct {
	// real makes the clock and randomness real. Otherwise they are unknown.
	real    bool
	globals members
	// assigned holds the globals that the program has set through globalThis.
	assigned map[string]*value.Cell
	// serialized holds the value behind each result of JSON.stringify, so that parsing it keeps the places.
	serialized map[value.Value]value.Value
	symbols    int

	arrayMethods, stringMethods methodCache
}

// A methodCache holds the methods of one kind of receiver that have been asked for.
type methodCache members

func (c methodCache) get(name string, create func(name string) value.Value) value.Value {
	method := c[name]
	if method == nil {
		if method = create(name); method != nil {
			c[name] = method
		}
	}
	return method
}

// New returns a library. With realWorld the clock and randomness are real.
func New(realWorld bool) *Library {
	return &Library{
		real: realWorld, globals: members{}, assigned: map[string]*value.Cell{}, serialized: map[value.Value]value.Value{},
		arrayMethods: methodCache{}, stringMethods: methodCache{},
	}
}

// Define adds a global.
func (l *Library) Define(name string, v value.Value) { l.globals[name] = v }

// Global returns the value of a global name, or nil.
func (l *Library) Global(name string) value.Value {
	if cell := l.assigned[name]; cell != nil {
		return cell.Get()
	}
	v, made := l.globals[name]
	if !made {
		if v = l.class(name); v == nil {
			v = l.other(name)
		}
		l.globals[name] = v
	}
	return v
}

func (l *Library) class(name string) value.Value {
	switch name {
	case "Array":
		return arrayClass()
	case "Object":
		return objectClass()
	case "String":
		return stringClass()
	case "Number":
		return numberClass()
	case "Boolean":
		return &interp.Namespace{Name: name, Call: interp.Func(func(c *call) value.Value { return truthOf(c, c.Arg(0)) })}
	case "Map", "Set", "WeakMap", "WeakSet":
		return collectionClass(name)
	case "Promise":
		return promiseClass()
	case "RegExp":
		return regExpClass()
	case "Date":
		return l.dateClass()
	case "Proxy":
		return &interp.Namespace{Name: name, New: interp.Func(newProxy)}
	case "Symbol":
		return l.symbolClass()
	case "Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError":
		return errorClass(name)
	}
	return nil
}

func (l *Library) other(name string) value.Value {
	switch name {
	case "JSON":
		return interp.NewNamespace(name, members{"stringify": interp.Func(l.stringify), "parse": interp.Func(l.parse)})
	case "Math":
		return l.math()
	case "Reflect":
		return reflectNamespace()
	case "NaN":
		return value.Number{Float: math.NaN()}
	case "Infinity":
		return value.Number{Float: math.Inf(1)}
	case "parseInt", "parseFloat":
		return numberClass().Members[name]
	case "isNaN":
		return numeric(func(c *call, x []float64) value.Value { return c.Bool(math.IsNaN(append(x, math.NaN())[0])) })
	case "isFinite":
		return numeric(func(c *call, x []float64) value.Value { return c.Bool(len(x) > 0 && math.Abs(x[0]) <= math.MaxFloat64) })
	case "encodeURIComponent":
		return interp.Pure(encodeURIComponent)
	case "structuredClone":
		return interp.Func(func(c *call) value.Value { return c.M.Copy(c.Arg(0)) })
	case "console":
		return &interp.Namespace{Name: name, Other: func(value.String) value.Value { return interp.Func(format) }}
	case "setTimeout", "setInterval", "setImmediate", "queueMicrotask":
		return interp.Func(func(c *call) value.Value {
			timer := c.Unknownf("when this timer fires is not known")
			c.M.SetTimer(c, timer, name == "queueMicrotask")
			return timer
		})
	case "clearTimeout", "clearInterval":
		return Nothing()
	case "globalThis", "global":
		return &globalObject{l}
	}
	return nil
}

// format is a method of console. It calls the conversions that a format such as "%s" asks for.
func format(c *call) value.Value {
	args := c.Args[min(len(c.Args), 1):]
	for rest := c.Text(0); len(args) > 0 && c.M.Tracer == nil; {
		_, after, _ := strings.Cut(rest, "%")
		if after == "" {
			break
		}
		switch rest = after[1:]; after[0] {
		case 's', 'i', 'f':
			c.M.ToString(args[0], c.At)
		case 'd':
			c.M.ToNumber(args[0], c.At)
		case 'j':
			c.M.Sent(args[0])
		case 'o', 'O', 'c':
		default:
			continue
		}
		args = args[1:]
	}
	return c.Undefined()
}

// Nothing returns a function that does nothing.
func Nothing() value.Value { return interp.Func((*call).Undefined) }

// Method returns a method of a built-in value, or nil.
func (l *Library) Method(receiver value.Value, name string) value.Value {
	var method value.Value
	var unmodelled []string
	switch receiver := receiver.(type) {
	case *value.Array:
		method, unmodelled = l.arrayMethods.get(name, arrayMethod), []string{"copyWithin", "next", "toLocaleString", "constructor"}
	case value.String:
		method, unmodelled = l.stringMethods.get(name, stringMethod), []string{"codePointAt", "isWellFormed", "toWellFormed", "constructor"}
	case value.Number:
		method, unmodelled = numberMethod(name), []string{"toPrecision", "toExponential", "toLocaleString", "constructor"}
	case *interp.RegExp:
		method, unmodelled = regExpMember(receiver, name), []string{"lastIndex", "toString", "constructor"}
	case *interp.Promise:
		method, unmodelled = promiseMethod(name), []string{"constructor"}
	case value.Bool:
		if name == "toString" {
			return interp.Func(func(c *call) value.Value { return c.M.ToString(receiver, c.At) })
		}
	case interp.Callable:
		method, unmodelled = functionMethod(name), []string{"toString", "constructor"}
	default:
		if name == "constructor" && isPlain(receiver) {
			return objectClass()
		}
		unmodelled = []string{"constructor", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "stack", "__proto__"}
	}
	if method != nil {
		return method
	}
	if slices.Contains(unmodelled, name) {
		return value.Unknownf(receiver.Span(), "%s of this value is not modelled", name)
	}
	return objectMethod(name)
}

// truthOf converts a value to a boolean.
func truthOf(c *call, v value.Value) value.Value {
	truth, unknown := interp.Truth(v)
	if unknown != nil {
		return unknown
	}
	return c.Bool(truth)
}

// unmodelled answers a call whose receiver or arguments the model does not cover.
func unmodelled(c *call) value.Value {
	unknown, ok := c.This.(*value.Unknown)
	if !ok {
		unknown = c.Unknownf("this use of a built-in function is not modelled")
	}
	return c.M.Apply(unknown, c)
}
