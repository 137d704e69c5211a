package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// keyOf returns the key that a value comes from, or "".
func (t *Tracer) keyOf(v Value) string {
	for _, option := range value.Options(v) {
		switch option := option.(type) {
		case *value.Unknown:
			if option.InputKind() == value.Member {
				return option.Input.Key
			}
		case interface{ Rest() *value.Unknown }:
			if rest := option.Rest(); rest.InputKind() == value.Member {
				return rest.Input.Key
			}
		case value.String:
			if key, ok := t.keyAt[option.At]; ok && t.isSelector(option.Text) {
				return key
			}
		}
	}
	return ""
}

// Joined implements value.Observer. Keys that land in one place are aliases.
func (t *Tracer) Joined(a, b Value) {
	if key := t.keyOf(a); key != "" {
		t.alias(key, t.keyOf(b))
	}
}

// Stored implements value.Observer.
func (t *Tracer) Stored(object *value.Object, entry value.Entry) (isCopy bool) {
	if t.copyListed(object, entry) {
		return true
	}
	if object.HoldsPayload() {
		t.alias(entry.Key.Text, t.keyOf(entry.Value))
	}
	return false
}

func (t *Tracer) alias(a, b string) {
	if pair := [2]string{a, b}; b != "" && a != b && !slices.Contains(t.aliases, pair) {
		t.aliases = append(t.aliases, pair)
	}
}

func (t *Tracer) addAliases() {
	for _, pair := range t.aliases {
		for i, read := range t.trace.Reads {
			if at := slices.Index(pair[:], read.Key); at >= 0 {
				t.trace.Reads[i].Aliases = append(t.trace.Reads[i].Aliases, pair[1-at])
				break
			}
		}
	}
}
