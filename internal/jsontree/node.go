// Package jsontree is JSON that remembers where it was written and what about
// it is not known. Evaluated source, JSON files, YAML files and a server's
// answers all become such a tree, so the checks need to read only one form.
package jsontree

import (
	"math"
	"slices"
	"strconv"

	"audit/internal/source"
)

// MaxDepth is the deepest nesting that a tree may have.
const MaxDepth = 200

// A Kind is a JSON type, or UnknownKind.
type Kind uint8

// The kinds of node.
const (
	UnknownKind Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"unknown", "null", "boolean", "number", "string", "array", "object"}[k]
}

// An Unknown is something that could not be evaluated.
type Unknown struct {
	At source.Span
	// Reason is a clause that follows "cannot tell X: ".
	Reason string
	// Rule is set for a certain fault of the program. It
	// is the id to report it under, and Reason is then the whole message.
	Rule string
	// Origin is for code that treats some unknowns apart. Reason is only for people.
	Origin Origin
}

// An Origin is a set of the ways in which an unknown came about.
type Origin uint8

// The origins. Only SkippedCall passes on to an unknown that follows from another.
const (
	// SkippedCall is a call that was not evaluated, for its cost.
	SkippedCall Origin = 1 << iota
	// UncalledWrite is a write in a function that has not run, but may.
	UncalledWrite
	// HandedOver is a call of unknown code that was given the value.
	HandedOver
	// FromPackage is an import of a package that has no model.
	FromPackage
)

// Has reports whether the set holds an origin.
func (o Origin) Has(origin Origin) bool { return o&origin != 0 }

// A Node is a JSON value. Its accessors accept nil, which stands for an absent value.
type Node struct {
	Kind Kind
	// Conditional marks an item or member that is there on some paths only.
	Conditional bool
	// Text is a string's content, or the JSON spelling of another scalar.
	Text    string
	Items   []*Node
	Members []Member
	At      source.Span
	// Unknown says why a node of UnknownKind is unknown. On an array or object it says that
	// there may be more items or members than these.
	Unknown *Unknown
	// Replaced lists the keys that a later one displaced, probably by mistake.
	Replaced []Member

	// index tells where a large object's keys were when it was parsed. It is only a hint.
	index map[string]int
}

// A Member is a key of an object, with its value.
type Member struct {
	Key   string
	At    source.Span // of the key
	Value *Node
}

// NewString returns a string node.
func NewString(text string, at source.Span) *Node {
	return &Node{Kind: String, Text: text, At: at}
}

// NewBool returns a boolean node.
func NewBool(truth bool, at source.Span) *Node {
	return &Node{Kind: Bool, Text: strconv.FormatBool(truth), At: at}
}

// NewNumber returns a number node, spelled so that equal numbers have equal
// text. As in JSON.stringify, a number that JSON cannot spell is null.
func NewNumber(number float64, at source.Span) *Node {
	format := byte('f')
	switch size := math.Abs(number); {
	case math.IsNaN(size) || math.IsInf(size, 0):
		return &Node{Kind: Null, Text: "null", At: at}
	case size == 0:
		number = 0 // not -0
	case size < 1e-6 || size >= 1e21:
		format = 'e'
	}
	return &Node{Kind: Number, Text: strconv.FormatFloat(number, format, -1, 64), At: at}
}

// NewUnknown returns a node whose value is not known.
func NewUnknown(at source.Span, reason string) *Node {
	return &Node{Kind: UnknownKind, At: at, Unknown: &Unknown{At: at, Reason: reason}}
}

// Is reports whether the node is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsTrue reports whether the node is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// Str returns a string's content, and "" for anything else.
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Float returns a number's value.
func (n *Node) Float() (float64, bool) {
	if !n.Is(Number) {
		return 0, false
	}
	number, err := strconv.ParseFloat(n.Text, 64)
	return number, err == nil
}

// Elements returns an array's items, and none for anything else.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Fields returns an object's members, and none for anything else.
func (n *Node) Fields() []Member {
	if n == nil {
		return nil
	}
	return n.Members
}

// Member returns the member with a key.
func (n *Node) Member(key string) (Member, bool) {
	if n != nil && n.index != nil {
		if i := n.index[key]; i < len(n.Members) && n.Members[i].Key == key {
			return n.Members[i], true
		}
	}
	for _, member := range n.Fields() {
		if member.Key == key {
			return member, true
		}
	}
	return Member{}, false
}

// Get returns the value below a path of keys, or nil.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		member, _ := n.Member(key)
		n = member.Value
	}
	return n
}

// Set adds or replaces a member of an object.
func (n *Node) Set(key string, value *Node) {
	member := Member{Key: key, At: value.At, Value: value}
	if i := slices.IndexFunc(n.Members, func(m Member) bool { return m.Key == key }); i >= 0 {
		n.Members[i] = member
	} else {
		n.Members = append(n.Members, member)
	}
}

// FirstUnknown returns the first thing at or below the node that is not known, or nil.
func (n *Node) FirstUnknown() *Unknown {
	if n == nil {
		return nil
	}
	if n.Unknown != nil {
		return n.Unknown
	}
	for _, item := range n.Items {
		if unknown := item.FirstUnknown(); unknown != nil {
			return unknown
		}
	}
	for _, member := range n.Members {
		if unknown := member.Value.FirstUnknown(); unknown != nil {
			return unknown
		}
	}
	return nil
}

// Equal reports whether two nodes are the same JSON, in any order of keys.
// What is unknown equals nothing.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Unknown != nil || b.Unknown != nil || a.Text != b.Text || len(a.Members) != len(b.Members) {
		return false
	}
	for i, member := range a.Members {
		other := b.Members[i].Value
		if b.Members[i].Key != member.Key {
			other = b.Get(member.Key)
		}
		if !Equal(member.Value, other) {
			return false
		}
	}
	return slices.EqualFunc(a.Items, b.Items, Equal)
}

// dropRepeatedKeys lets the last of equal keys win, as JSON readers do, and records the others.
func (n *Node) dropRepeatedKeys() {
	if len(n.Members) < 2 {
		return
	}
	seen := make(map[string]int, len(n.Members))
	kept := n.Members[:0]
	for _, member := range n.Members {
		if i, repeated := seen[member.Key]; repeated {
			n.Replaced = append(n.Replaced, kept[i])
			kept[i] = member
			continue
		}
		seen[member.Key] = len(kept)
		kept = append(kept, member)
	}
	const indexFrom = 64
	if n.Members = kept; len(kept) >= indexFrom {
		n.index = seen
	}
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Items, clone.Members = slices.Clone(n.Items), slices.Clone(n.Members)
	for i, item := range n.Items {
		clone.Items[i] = item.Clone()
	}
	for i, member := range n.Members {
		clone.Members[i].Value = member.Value.Clone()
	}
	return &clone
}

// EachString visits every string at or below the node, keys aside.
func (n *Node) EachString(visit func(*Node)) {
	if n.Is(String) {
		visit(n)
	}
	for _, item := range n.Elements() {
		item.EachString(visit)
	}
	for _, member := range n.Fields() {
		member.Value.EachString(visit)
	}
}
