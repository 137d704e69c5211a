package walk

import "slices"

func (w *walker) evalNew(n *node) value {
	c := &site{call: n, at: n.at, name: n.typ.last, nodes: n.list}
	if n.y != nil && !w.IsCSharp && n.typ.shape != listShape && !n.typ.isJSON && n.y.op == opList && !slices.ContainsFunc(n.y.list, isField) {
		// In C++, braces hold the arguments of a constructor or the fields of an aggregate.
		c.nodes = n.y.list
	}
	for _, argument := range c.nodes {
		c.args = append(c.args, w.eval(argument))
	}
	if n.y == nil || len(c.nodes) > len(n.list) {
		return w.construct(c, n.typ)
	}
	if !slices.ContainsFunc(n.y.list, isField) && (!n.typ.isJSON || !w.IsCSharp) {
		items := w.eval(n.y)
		if c.hasSymbol(ignoreCase) {
			items.flags |= foldsCase
		}
		if n.typ.shape == listShape || n.typ.isJSON {
			return items
		}
		if c.args, c.nodes = items.items(), nil; n.typ.last == nil || w.IsCSharp {
			return items
		}
		return w.construct(c, n.typ)
	}
	result := w.construct(c, n.typ)
	if result.kind == kindError {
		return result
	}
	if result.kind != kindObject {
		result = w.newObject(nil)
	}
	for _, item := range n.y.list {
		if v := w.eval(item); item.op == opField {
			w.setField(result.object(), item.name.text, v, item.at)
		} else if pair := v.items(); len(pair) == 2 && pair[0].kind == kindText {
			w.setField(result.object(), pair[0].text, pair[1], item.at)
		}
	}
	return result
}

func isField(n *node) bool { return n.op == opField }

// construct makes a value of a type from the arguments of a call.
func (w *walker) construct(c *site, typ *typeInfo) value {
	first := c.arg(0)
	switch {
	case typ.last != nil && typ.last.role == makesError:
		return w.failure(c.at)
	case typ.shape == listShape && first.kind == kindSymbol:
		return listValue(nil).with(foldsCase)
	case len(c.args) == 0 && typ.shape != otherShape:
		return defaultOf(typ, w.IsCSharp)
	case typ.isJSON && first.kind == kindObject && typ.shape != pointerShape:
		return w.copyOf(first)
	case len(c.args) == 1 && (typ.shape != otherShape && typ.shape != listShape ||
		typ.shape == listShape && first.kind == kindList || typ.last == nil || typ.isGeneric):
		return first
	case typ.isJSON && len(c.args) == 0:
		return w.newObject(nil)
	case typ.class != nil && typ.class == typ.last:
		if w.registry != nil || w.isWorthEntering(c) {
			return w.instance(c, typ.class)
		}
		return value{}
	case len(c.args) == 2 && first.kind == kindText && typ.shape == otherShape:
		// A pair, or a row of a table.
		return listValue(slices.Clone(c.args))
	case len(c.args) == 1 && w.settled(first).kind == kindError:
		return w.settled(first)
	}
	c.receiver, c.holder = value{}, nil
	return w.callUnknown(c)
}

// instance makes an object of one of the project's classes.
func (w *walker) instance(c *site, class *name) value {
	self := w.newObject(class)
	constructors := slices.DeleteFunc(slices.Clone(class.decls), func(d *Decl) bool { return d.Scope != class.text })
	if found := w.overload(constructors, c); len(found) > 0 {
		tail := w.tailCall
		c.receiver, w.tailCall = self, nil
		w.enter(c, found[0])
		w.tailCall = tail
		return self
	}
	for _, d := range w.fieldsOf[class.text] {
		if d.field < len(c.args) {
			w.setField(self.object(), d.Name, c.args[d.field], c.at)
		}
	}
	return self
}
