package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// The registering function is run, to see what it keeps of a tool and where. Without a body,
// or if it keeps the tool in a way that is not seen, the tool is what it was given.

// A store is a container in which a server may keep its tools.
type store struct {
	place *interp.Ref
	// It is a field of owner, or lies in a static.
	owner  *value.Object
	field  interp.Member
	static *interp.Static
	// length is what it had before the call.
	length int
}

// A registerRun is one run of the registering function.
type registerRun struct {
	*call
	given  value.Value
	stores []*store
	seen   map[value.Value]bool
	// handedOver is the tool as it was last passed to unknown code, if it was.
	handedOver value.Value
	isRun      bool
}

func (c *call) observeRun(given value.Value, run func()) *registerRun {
	b, outer := &registerRun{call: c, given: given, seen: map[value.Value]bool{}}, c.s.registerRun
	c.s.registerRun = b
	c.s.within(c.s.running.inner(nil), run)
	c.s.registerRun = outer
	return b
}

// runBody returns the result of the registering function, or the fallback if it has no body.
func (c *call) runBody(candidates []interp.Member, fallback value.Value) value.Value {
	if len(candidates) == 0 {
		return fallback
	}
	b, first := c.s.registerRun, candidates[0]
	if first.Decl.Kind == program.Class {
		c.s.skipNextIntercept = true
		b.isRun = slices.ContainsFunc(c.Constructors(first.Class), func(fn *interp.Function) bool { return fn.Body != nil })
		return c.Instance(first.Class, c.Args, c.At)
	}
	if c.Self == nil && first.Class != nil && !first.Decl.Static {
		c.Self = c.This()
	}
	if best := c.BestOf(c.Overloads(candidates)); len(best) != 1 || best[0].Body == nil {
		c.Undefined = append(c.Undefined, first.Decl)
		return fallback
	}
	proceeding := *c.Call
	if c.Self != nil {
		if server, ok := c.Self.Get().(*value.Object); ok && server.Escaped() != nil {
			proceeding.Self = c.PlaceOf(c.emptyServer(server))
		}
		b.watch(proceeding.Self, store{}, 0)
	}
	for _, arg := range c.Args {
		b.watch(arg, store{}, 1)
	}
	b.isRun = true
	result := proceeding.Proceed(candidates)
	if c.Self != nil && proceeding.Self != c.Self && interp.TypeOf(c.Look(result)).Class != nil {
		return c.Self
	}
	return result
}

// emptyServer returns a server whose containers start empty, and whose other fields are as unknown as another's.
func (c *call) emptyServer(server *value.Object) *value.Object {
	if known := c.s.emptyServers[server]; known == nil || known.Escaped() != nil {
		c.Heap.BeforeSplits(func() { c.s.emptyServers[server] = c.blank(interp.TypeOf(server), server.Escaped(), 0).(*value.Object) })
	}
	return c.s.emptyServers[server]
}

func (c *call) blank(t *interp.Type, unknown *value.Unknown, depth int) value.Value {
	const maxDepth = 2
	switch {
	case t.Kind == interp.KindList || t.Kind == interp.KindMap || t.Kind == interp.KindJSON && depth > 0:
		return c.Zero(t, unknown.At)
	case t.Kind == interp.KindPointer && t.Arg(0).Class != nil && depth < maxDepth:
		return c.PointTo(c.blank(t.Arg(0), unknown, depth), t.Arg(0))
	case t.Class == nil || depth >= maxDepth:
		return unknown
	}
	object := c.NewObject(t.Class.Type, unknown.At)
	for _, m := range c.FieldsOf(t.Class) {
		field, _ := c.FrameOf(m).VariableSyntax()
		if place, ok := c.Select(c.PlaceOf(object), "", m, unknown.At).(*interp.Ref); ok && field.Reference {
			c.Store(place, c.PlaceOf(c.blank(field.Plain(), unknown, depth+1)))
		} else if ok {
			c.Store(place, c.blank(field, unknown, depth+1))
		}
	}
	return object
}

// watch notes the containers that can be reached from a value, and their lengths.
func (b *registerRun) watch(v value.Value, from store, depth int) {
	const maxDepth, maxGroups = 4, 16
	held := value.Options(b.Look(v))
	last := held[len(held)-1]
	place, isPlace := v.(*interp.Ref)
	object, isObject := last.(*value.Object)
	if p, ok := last.(interp.Pointer); ok && depth < maxDepth {
		b.watch(p.Target, from, depth+1)
	}
	if depth > maxDepth || !isPlace || place.ReadOnly || b.seen[last] {
		return
	}
	if own := interp.TypeOf(last).Class; own != nil && object.Escaped() == nil {
		b.seen[last] = true
		for _, m := range b.FieldsOf(own) {
			b.watch(b.Select(place, "", m, b.At), store{owner: object, field: m}, depth+1)
		}
	} else if kind := interp.StaticType(place).Kind; kind == interp.KindList || kind == interp.KindMap || kind == interp.KindJSON {
		_, isNull := last.(value.Null)
		b.seen[last], from.place = !isNull, place
		for _, option := range held {
			from.length = max(from.length, lengthOf(option))
		}
		b.stores = append(b.stores, new(from))
		// The tools may be kept in groups, or under one key of some JSON.
		for i := 0; isObject && i < len(object.Entries()) && len(object.Entries()) <= maxGroups; i++ {
			if _, isList := object.Entries()[i].Value.(*value.Array); isList {
				b.watch(b.EntryPlace(place, object, object.Entries()[i].Key), store{owner: from.owner, field: from.field, static: from.static}, depth+1)
			}
		}
	}
}

// A storeItem is one item of a store, with its key if it has one.
type storeItem struct {
	value.Item
	key value.Value
}

func lengthOf(container value.Value) int {
	switch v := container.(type) {
	case *value.Array:
		return len(v.Items())
	case *value.Object:
		return len(v.Entries())
	}
	return 0
}

func itemsFrom(container value.Value, start int) (items []storeItem) {
	for i := start; i < lengthOf(container); i++ {
		if list, ok := container.(*value.Array); ok {
			items = append(items, storeItem{Item: list.Items()[i]})
		} else {
			entry := container.(*value.Object).Entries()[i]
			items = append(items, storeItem{value.Item{Value: entry.Value, If: entry.If}, entry.Key})
		}
	}
	return items
}

func (b *registerRun) noteHandOver(args []value.Value) {
	found := b.partsOf(b.given)
	for _, arg := range args {
		found.gather(b.Load(arg), "", 0)
	}
	if found.isTool() {
		b.handedOver = b.CopyOf(found.tool(false))
	}
}

// recordTool records the tool as the body has kept it.
func (b *registerRun) recordTool() {
	found := b.partsOf(b.given)
	var home *store
	var condition *value.Unknown
	for _, s := range b.stores {
		if lengthOf(value.Options(s.place.Get())[0]) > s.length {
			b.s.filledByRegister[s.field.Decl] = true
		}
		for _, option := range value.Options(s.place.Get()) {
			for _, item := range itemsFrom(option, s.length) {
				if found.gatherItem(item); home == nil && found.isTool() {
					home, condition = s, cmp.Or(item.If, value.UnknownOf(s.place.Get()))
				}
			}
		}
	}
	tool := cmp.Or(b.handedOver, b.given)
	if home != nil && (b.handedOver == nil || !interp.IsUnknown(found.schema)) {
		tool = found.tool(true)
	}
	b.When(condition, func() {
		b.read(tool, func(r *registration) {
			_, isRepeated := b.s.served.Lookup(r.key())
			if r.store = home; home == nil && b.isRun && b.handedOver == nil && !isRepeated && b.mayHaveRejected() {
				b.s.rejected = append(b.s.rejected, r)
			} else {
				b.s.record(r)
			}
		})
	})
}

// mayHaveRejected reports whether a body that has kept nothing has declined to. Which stores hold tools shows only with the others.
func (b *registerRun) mayHaveRejected() bool {
	return !slices.ContainsFunc(b.stores, func(s *store) bool { return interp.IsUnknown(s.place.Get()) || hasUnknownRest(s.place.Get()) }) && len(b.stores) > 0
}

func hasUnknownRest(v value.Value) bool {
	container, ok := v.(interface{ Rest() *value.Unknown })
	return ok && container.Rest() != nil
}

// rereadStores follows what start-up did to the tools after it had registered them.
func (s *search) rereadStores() {
	byStore := map[value.Value][]*registration{}
	var order []*store
	for _, r := range s.registrations {
		if r.store == nil {
			continue
		}
		key := r.store.place.Get()
		if byStore[key] == nil {
			order = append(order, r.store)
		}
		byStore[key] = append(byStore[key], r)
	}
	// A function that never keeps anything is a stub, or keeps tools in a way that is not seen.
	if len(order) == 0 {
		s.registrations, s.rejected = append(s.registrations, s.rejected...), nil
	}
	gone := map[*registration]bool{}
	for _, home := range order {
		s.Renew()
		s.reread(home, byStore[home.place.Get()], gone)
		s.followListing(home, slices.DeleteFunc(slices.Clone(s.registrations), func(r *registration) bool {
			return r.store == nil || r.store.place.Get() != home.place.Get()
		}), gone)
	}
	if s.hasStores = len(order) > 0; !s.hasStores && s.request.Registry == "" {
		s.followListing(&store{}, nil, nil)
	}
	s.registrations = slices.DeleteFunc(s.registrations, func(r *registration) bool { return gone[r] })
}

func (s *search) reread(home *store, registered []*registration, gone map[*registration]bool) {
	container, c := home.place.Get(), s.callIn(interp.Member{Decl: s.entry.decl})
	if home.owner != nil && home.owner.Escaped() != nil {
		return // code outside the project reaches the store only through the project's methods
	}
	all := c.ItemsIn(home.place, c.At)
	items := itemsFrom(container, 0)
	if _, isChoice := container.(*value.Choice); isChoice {
		items = itemsFrom(c.Fill(c.NewArray(interp.ListType, c.At), all), 0)
	}
	// A store that ends up empty has been shut down.
	if s.noteUnknownRest(all.Rest); all.Rest != nil || !slices.ContainsFunc(items, func(item storeItem) bool { return item.If == nil }) {
		return
	}
	byKey, now := map[string][]*registration{}, map[string][]*registration{}
	for _, r := range registered {
		byKey[r.key()] = append(byKey[r.key()], r)
	}
	for _, item := range items {
		found := c.partsOf(nil)
		if found.gatherItem(item); found.object == nil {
			if earlier := byKey["="+found.nameText()]; len(earlier) > 0 {
				found = c.partsOf(earlier[0].tool)
				found.gatherItem(item)
			}
		}
		if !found.isTool() {
			continue
		}
		c.read(found.tool(true), func(r *registration) {
			r.conditional, r.store = item.If != nil, home
			now[r.key()] = append(now[r.key()], r)
			if byKey[r.key()] == nil && interp.IsKnownScalar(r.name) {
				s.registrations = append(s.registrations, r)
			}
		})
	}
	for key, earlier := range byKey {
		switch later := now[key]; {
		case !interp.IsKnownScalar(earlier[0].name):
		case len(later) < len(earlier) && !earlier[0].isAlternative:
			for _, r := range earlier[:len(earlier)-len(later)] {
				gone[r] = true
			}
			earlier = earlier[len(earlier)-len(later):]
			fallthrough
		case len(later) == len(earlier):
			for i, r := range earlier {
				r.object, r.json = later[i].object, later[i].json
				r.conditional = r.conditional || later[i].conditional && !r.isAlternative && !r.isCertain
			}
		}
	}
}
