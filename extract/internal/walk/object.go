package walk

import (
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/source"
)

// An object is the payload, another JSON object, or an instance of a class. A field that it lacks is unknown.
type object struct {
	owner     *walker
	class     *name
	fields    []*field
	isPayload bool
	// base is the object that this one is a copy of.
	base *object
	// failure is an error once the object says that the call failed.
	failure cell
}

type field struct {
	name string
	cell
}

func (w *walker) newObject(class *name) value {
	return value{kind: kindObject, ref: &object{owner: w, class: class, failure: cell{value: null}}}
}

func (w *walker) newPayload() value {
	v := w.newObject(nil)
	v.object().isPayload = true
	return v
}

// nested returns an envelope with a value at a path within it. The envelope is made if it is no object yet.
func (w *walker) nested(envelope value, path []string, v value, at source.Span) value {
	if len(path) == 0 {
		return v
	}
	if envelope.kind != kindObject {
		envelope = w.newObject(nil)
	}
	var inner value
	if f := w.field(envelope.object(), path[0]); f != nil {
		inner = f.value
	}
	w.setField(envelope.object(), path[0], w.nested(inner, path[1:], v, at), at)
	return envelope
}

func (w *walker) copyOf(original value) value {
	v := w.newObject(nil)
	v.object().base = original.object()
	return v
}

func (w *walker) field(o *object, name string) *field {
	for _, f := range o.fields {
		if f.name == name || w.IsUnreal && strings.EqualFold(f.name, name) {
			return f
		}
	}
	return nil
}

// verdictOf returns whether a member of an answer says that the call failed, and if it says anything.
func verdictOf(key string, v value) (fails truth, speaks bool) {
	switch key {
	case "success", "Success", "ok", "IsSuccess", "bSuccess":
		return v.negated().truth(), true
	case "isError", "IsError", "is_error":
		return v.truth(), true
	case "status":
		return truthOf(v.text == "error" || v.text == "failed"), v.kind == kindText
	case "error", "Error":
		return yes, v.kind != kindNull && (v.kind != kindText || v.text != "")
	}
	return maybe, false
}

func (w *walker) setField(o *object, name string, v value, at source.Span) {
	if o.owner != w {
		return
	}
	if fails, speaks := verdictOf(name, v); speaks && !o.isPayload {
		said := w.field(o, "success")
		switch isMessage := strings.EqualFold(name, "error"); {
		case isMessage && (o.failure.kind == kindError || said != nil && said.kind != kindVoid):
		case isMessage && (v.kind == kindError || v.kind == kindErrorOrNull):
			w.set(&o.failure, v)
		case isMessage && o.class != nil:
		case fails == yes:
			w.set(&o.failure, w.failure(at))
		default:
			w.set(&o.failure, null)
		}
	} else if v.kind == kindUnknown && !v.is(derivedFromMadeUp) && o.class == nil && o.base == nil && !o.isPayload && w.field(o, name) == nil {
		return
	}
	f := w.field(o, name)
	if f == nil {
		f = &field{name: name, cell: cell{value: void}}
		o.fields = append(o.fields, f)
	}
	w.set(&f.cell, v)
}

// store sets a member of what a node holds. A variable of unknown content becomes an object for it.
func (w *walker) store(holder *node, container, key, v value, at source.Span) {
	if container.kind == kindList {
		w.assign(holder, withItem(container, key, listValue([]value{key, v})))
		return
	}
	if container.object() == nil {
		for holder.op == opDeref {
			holder = holder.x
		}
		_, speaks := verdictOf(key.text, v)
		if holder.op != opLocal && v.holdsPayload() {
			w.escape(at, "the payload is stored here")
		}
		if holder.op != opLocal || container.kind == kindError || !speaks && !v.isTracked() {
			return
		}
		container = w.newObject(nil)
		w.assign(holder, container)
	}
	switch o := container.object(); {
	case o.owner != w:
	case v.kind == kindMembers, v.kind == kindAnyValue && key.kind == kindAnyKey:
		if from := v.object(); from != o && from.base != o {
			o.base = from
		}
	case key.kind == kindText:
		w.setField(o, key.text, v, at)
	case v.holdsPayload():
		w.escape(at, "the payload's members are copied under keys that are not known")
	}
}

// settled turns an object or a literal that says the call failed into an error.
func (w *walker) settled(v value) value {
	if o := v.object(); v.kind == kindObject && o.failure.kind == kindError {
		return o.failure.value
	}
	if items := v.items(); len(items) <= maxSearchedItems {
		for _, item := range items {
			if pair := item.items(); len(pair) == 2 && pair[0].kind == kindText {
				if fails, speaks := verdictOf(pair[0].text, pair[1]); speaks && fails == yes {
					return w.failure(pair[0].written())
				}
			}
		}
	}
	return v
}

// A lookup is a way to ask for a member.
type lookup struct {
	at           source.Span
	isTest, fold bool
}

// get returns a member of a JSON object, and whether it is there. An absent one is null.
func (w *walker) get(container, key value, how lookup) (value, truth) {
	switch {
	case key.kind == kindAnyKey:
		return value{kind: kindAnyValue, ref: container.ref}, yes
	case key.kind != kindText && w.readsAnyCase():
		// The lookup under the first spelling has tried the others.
		return null, no
	case key.kind != kindText:
		if container.holdsPayload() {
			w.escape(how.at, "the payload is read by a key that is not known")
		}
		return value{}, maybe
	}
	isCertain := !container.is(conditional)
	const maxCopies = 64
	for o, steps := container.object(), 0; o != nil && steps < maxCopies; o, steps = o.base, steps+1 {
		if f := w.field(o, key.text); f != nil && f.kind != kindVoid {
			if isCertain && (!f.is(conditional) || f.kind == kindObject) {
				return f.value, truthOf(f.kind != kindNull)
			}
			isCertain = false
		}
		if !o.isPayload {
			continue
		}
		found := w.find(key.text, how.fold, w.readsAnyCase())
		v := value{read: w.read(found, key.written().Or(how.at), how.isTest), flags: isData}
		w.alias(container.read, v.read)
		switch {
		case found.hasText && found.presence == dispatch.Present && !container.is(conditional):
			return v.withText(found.text).with(fromName), yes
		case !isCertain:
			return v, maybe
		case found.presence == dispatch.Absent:
			v.kind = kindNull
			return v, no
		case found.presence == dispatch.Present:
			return v, yes
		case found.hasText:
			// The path on which it is absent is that of a call without it.
			return v.withText(found.text), yes
		}
		return v, maybe
	}
	return value{}, maybe
}

// member evaluates x.name.
func (w *walker) member(n *node, holder value) value {
	text := n.name.text
	if n.name == w.filling {
		return w.filled.value
	}
	switch holder.kind {
	case kindNull:
		if text == "HasValue" {
			return holder.test(no)
		}
		if n.is(nullSafe) {
			return holder
		}
	case kindText, kindList:
		return w.partOf(holder, n)
	case kindObject, kindMembers:
		return w.objectMember(holder, n)
	case kindError, kindErrorOrNull:
		return errorMember(holder, text)
	case kindAnyValue:
		if text != "Type" && text != "ValueKind" {
			return holder
		}
	case kindUnknown:
		if scope := w.scopeOf(n); scope != nil {
			return w.resolved(n, scope)
		}
		if text == "HasValue" {
			result := holder.test(maybe)
			result.flags &^= notPresenceTest
			return result
		}
		if text == "Error" {
			return value{kind: kindErrorOrNull, ref: holder.ref}
		}
	}
	return holder.asUnknown().with(notPresenceTest)
}

func errorMember(failed value, name string) value {
	if fails, speaks := verdictOf(name, boolean(true)); speaks && failed.kind == kindError && fails == no {
		return failed.negated()
	}
	if name == "Error" || name == "error" || name == "Result" {
		return failed
	}
	return value{}
}

func (w *walker) objectMember(holder value, n *node) value {
	o, text := holder.object(), strings.TrimPrefix(n.name.text, "@") // C# escapes a keyword so
	if f := w.field(o, text); f != nil && f.kind != kindVoid && f.name == text {
		if f.is(conditional) && f.kind != kindObject {
			return f.asUnknown()
		}
		return f.value
	}
	if o.class != nil {
		return w.declared(w.members(n.name, o.class.text), holder, n)
	}
	switch text {
	case "Values":
		return value{kind: kindMembers, ref: holder.ref, flags: holder.flags}
	case "Type", "ValueKind":
		return symbol("Object")
	case "Value", "RootElement":
		return holder
	}
	if !slices.Contains([]string{"Count", "HasValues", "Keys"}, text) && (o.isPayload || o.base != nil) {
		w.escape(n.at, "the payload's %s is not understood", text)
	}
	return value{}
}

func (w *walker) index(n *node) value {
	holder, key := w.eval(n.x), w.eval(n.y)
	if holder.kind == kindUnknown && key.is(fromName) {
		if holder = w.table(n.x, holder); w.hasRegistry {
			holder.flags |= fromRegistry
		}
	}
	switch holder.kind {
	case kindNull:
		return holder
	case kindObject, kindMembers:
		if class := holder.object().class; class != nil {
			if found := w.members(w.name("this"), class.text); len(found) > 0 {
				return w.enter(&site{call: n, at: n.at, receiver: holder, args: []value{key}}, found[0])
			}
		}
		v, _ := w.get(holder, key, lookup{at: n.at})
		return v
	case kindError:
		return errorMember(holder, key.text)
	case kindText:
		if key.kind == kindNumber && key.n >= 0 && key.n < len(holder.text) {
			return value{kind: kindNumber, n: int(holder.text[key.n]), flags: isCharacter | holder.flags&fromName}
		}
	case kindList:
		if items := holder.items(); key.kind == kindNumber && key.n >= 0 && key.n < len(items) {
			w.lookups++
			return items[key.n]
		}
		if item, there := w.search(holder, key, false); there.truth() == no && w.IsCSharp {
			w.throw(n.at)
		} else if there.truth() != maybe {
			return secondOf(item, there)
		}
	}
	return holder.asUnknown().with(notPresenceTest | key.asUnknown().flags&derivedFromMadeUp)
}
