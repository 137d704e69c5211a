package walk

// scopeOf returns the class, enum or namespace that a name is qualified with, or nil.
func (w *walker) scopeOf(n *node) *name {
	switch {
	case n.x == nil:
		return nil
	case n.op == opName:
		return n.x.name
	case !w.IsCSharp || n.x.op != opName && n.x.op != opMember:
		return nil
	case n.x.name.class != nil && (n.x.op == opMember || len(w.meaningOf(n.x, nil)) == 0 || w.meaningOf(n.x, nil)[0].Kind == Function):
		return n.x.name
	case n.x.op == opName && len(w.meaningOf(n.x, nil)) == 0, n.x.op == opMember && w.scopeOf(n.x) != nil && len(n.x.name.decls) == 0:
		// What the project does not declare is a type or a namespace of a library.
		return n.x.name
	}
	return nil
}

func (w *walker) meaningOf(n *node, scope *name) []*Decl {
	if len(n.name.decls) == 0 {
		return nil
	}
	if known := n.meaning.Load(); known != nil {
		return *known
	}
	found := w.visible(n.name, scope, w.frame.fn.decl)
	n.meaning.Store(&found)
	return found
}

// named evaluates a name that is no local variable.
func (w *walker) named(n *node) value {
	if n.name == w.filling {
		return w.filled.value
	}
	if self := w.frame.self; self.kind == kindObject && n.x == nil {
		if f := w.field(self.object(), n.name.text); f != nil && f.kind != kindVoid {
			return w.objectMember(self, n)
		}
	}
	return w.resolved(n, w.scopeOf(n))
}

func (w *walker) resolved(n *node, scope *name) value {
	switch text := n.name.text; {
	case n.name.role == ignoreCase, n.name.role == matchCase:
		return value{kind: kindSymbol, text: text, n: int(n.name.role)}
	case scope == nil:
	case scope.text == "JTokenType", scope.text == "JsonValueKind", scope.text == "EJson":
		return symbol(text)
	case text == "npos":
		return number(-1)
	case text == "Empty" && scope.text == "string":
		return textValue("")
	}
	return w.declared(w.meaningOf(n, scope), w.frame.self, n)
}

// declared returns the value of what a name declares.
func (w *walker) declared(decls []*Decl, self value, n *node) value {
	if len(decls) == 0 {
		return value{}
	}
	switch d := decls[0]; d.Kind {
	case Function:
		if d.Name == d.Scope {
			// The name is that of the class, not of its constructor.
			return value{}
		}
		return value{kind: kindFunction, ref: &closure{decls: decls, self: self}}
	case Enumerator:
		return symbol(d.Name)
	case Property:
		if self.kind == kindObject {
			return w.enter(&site{call: syntheticCall, at: n.at, receiver: self}, d)
		}
		return value{}
	default:
		return w.constant(d)
	}
}

// subWalker returns a walker for code whose outcome all calls share.
func (w *walker) subWalker() *walker {
	inner := newWalker(w.program)
	inner.depth = w.depth + maxDepth/20
	return inner
}

// constant returns the value of a variable, or the list that a function without parameters returns.
// A variable that can change is unknown, unless it starts as a table.
func (w *walker) constant(d *Decl) value {
	if known := d.result.Load(); known != nil {
		return *known
	}
	var v value
	if code, _ := w.code(d); code != nil && w.depth < maxDepth {
		v = w.subWalker().invoke(&site{call: syntheticCall, at: d.At}, code, nil, value{})
		isFixed := d.Kind == Function || code.returns.isConst || w.registry != nil && w.IsCSharp
		if v.kind == kindList && len(v.items()) == 0 || v.kind != kindList && v.kind != kindFunction && !isFixed || v.kind == kindObject || v.kind == kindVoid {
			v = value{}
		}
	}
	if v = detached(v); w.registry == nil {
		d.result.Store(&v)
	}
	return v
}

// table returns the content of a member or global that the name is looked up in, as other functions fill it.
func (w *walker) table(holder *node, unknown value) value {
	if holder.op != opName && holder.op != opMember || w.filling != nil || w.hasRegistry || len(holder.name.decls) != 1 {
		return unknown
	}
	if known := holder.name.table.Load(); known != nil {
		return *known
	}
	var content value
	if d := holder.name.decls[0]; d.Kind == Variable {
		if code, _ := w.code(d); code != nil && code.returns.shape == listShape {
			inner := w.subWalker()
			inner.filling, inner.filled = holder.name, cell{value: listValue(nil)}
			for _, user := range w.mentioning(d.Name) {
				if user.Kind == Function {
					inner.flow = flow{replied: no}
					inner.enter(&site{call: syntheticCall, at: user.At}, user)
				}
			}
			if len(inner.filled.items()) > 0 {
				content = detached(inner.filled.value)
			}
		}
	}
	holder.name.table.Store(&content)
	return content
}

// detached returns a value that other walks may use. Lambdas get a copy of the
// variables that they capture, in which any state that calls could change is unknown.
func detached(v value) value {
	return (&detacher{frames: map[*frame]*frame{}}).value(v, 0)
}

type detacher struct{ frames map[*frame]*frame }

func (d *detacher) value(v value, depth int) value {
	const maxNested = 8
	v.read = 0
	switch target := v.ref.(type) {
	case *closure:
		v.ref = &closure{fn: target.fn, frame: d.frame(target.frame), decls: target.decls, self: target.self}
	case *list:
		if depth > maxNested {
			return value{}
		}
		items := make([]value, len(target.items))
		for i, item := range target.items {
			items[i] = d.value(item, depth+1)
		}
		v.ref = &list{items}
	}
	return v
}

func (d *detacher) frame(f *frame) *frame {
	if f == nil || f.owner == nil {
		return f
	}
	if d.frames[f] == nil {
		copied := &frame{fn: f.fn, self: f.self, cells: make([]cell, len(f.cells))}
		d.frames[f] = copied
		copied.outer = d.frame(f.outer)
		for i, c := range f.cells {
			if c.text != "" || c.kind == kindFunction || len(c.items()) > 0 {
				copied.cells[i].value = d.value(c.value, 0)
			}
		}
	}
	return d.frames[f]
}
