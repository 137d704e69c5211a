package node

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// parseArgs is util.parseArgs. It knows long options and positionals, and gives an unknown for anything else.
func parseArgs(c *call) value.Value {
	args, unknown := argumentsToParse(c)
	if unknown != nil {
		return unknown
	}
	unknown = setting(c.At, "it depends on the command line, and this use of parseArgs is not modelled")
	options, rest := c.M.Entries(c.Get(c.Arg(0), "options"))
	if rest != nil || !interp.IsNullish(c.Get(c.Arg(0), "tokens")) {
		return unknown
	}
	values, positionals := c.Object(), c.Array()
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			positionals.Append(c.M.Heap, value.Item{Value: c.String(args[i])})
			continue
		}
		name, text, hasText := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		option, declared := c.Get(c.Get(c.Arg(0), "options"), name).(*value.Object)
		if !declared {
			return unknown
		}
		var v value.Value
		switch kind := c.Get(option, "type"); {
		case value.Same(kind, c.String("boolean")) && !hasText:
			v = c.Bool(true)
		case !value.Same(kind, c.String("string")):
			return unknown
		case hasText:
			v = c.String(text)
		case i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
			v = c.String(args[i])
		default:
			return unknown
		}
		if interp.IsTruthy(c.Get(option, "multiple")) {
			all, repeated := c.Get(values, name).(*value.Array)
			if !repeated {
				all = c.Array()
			}
			all.Append(c.M.Heap, value.Item{Value: v})
			v = all
		}
		c.Put(values, name, v)
	}
	for _, option := range options {
		if _, given := values.Lookup(option.Key.Text); !given {
			if fallback := c.Get(option.Value, "default"); !interp.IsNullish(fallback) {
				c.Put(values, option.Key.Text, fallback)
			}
		}
	}
	result := c.Object()
	c.Put(result, "values", values)
	c.Put(result, "positionals", positionals)
	return result
}

// argumentsToParse returns those of the config, or else of the process, or why they are not known.
func argumentsToParse(c *call) (args []string, unknown *value.Unknown) {
	list, skip := c.Get(c.Arg(0), "args"), 0
	if interp.IsNullish(list) {
		list, skip = c.Get(c.M.Globals("process"), "argv"), 2
	}
	items, unknown := c.M.Items(list, c.At)
	for _, item := range items[min(skip, len(items)):] {
		text, known := item.Value.(value.String)
		if !known || item.If != nil {
			return nil, setting(c.At, "it depends on the command line")
		}
		args = append(args, text.Text)
	}
	return args, unknown
}
