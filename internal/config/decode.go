package config

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// The structs of this package are the one description of the config. Their
// fields carry these tags:
//
//	key:"name"      the YAML key; `key:"name,required"` must be there
//	doc:"..."       one sentence, for editors
//	enum:"a,b"      the valid values of a string, or of a list's or map's strings
//	format:"glob"   each string must be a valid glob
//
// An embedded struct adds its keys. A *jsontree.Node takes any JSON. Where a
// list is due, one value stands for a list of one.

// A validator is a section with rules beyond the types of its keys.
type validator interface{ validate() error }

// An abbreviated section may be written as the value of one of its keys.
type abbreviated interface{ shortKey() string }

// An Origin remembers where the section that embeds it was written.
type Origin struct {
	node *jsontree.Node
}

// Has reports whether the section sets a key.
func (o Origin) Has(key string) bool { return o.node.Get(key) != nil }

// At returns the place of a key's value, or of the section when it lacks the key.
func (o Origin) At(key string) rules.Position {
	member, ok := o.node.Member(key)
	switch {
	case o.node == nil:
		return rules.Position{}
	case !ok:
		return o.node.At.Position()
	case member.Value.Is(jsontree.Object) || member.Value.Is(jsontree.Array):
		return member.At.Position()
	}
	return member.Value.At.Position()
}

// ItemsAt returns a function that gives the place of each item in a key's list.
func (o Origin) ItemsAt(key string) func(index int) rules.Position {
	return func(index int) rules.Position {
		if items := o.node.Get(key).Elements(); index < len(items) {
			return items[index].At.Position()
		}
		return o.At(key)
	}
}

// A field is a key of a section.
type field struct {
	key      string
	required bool
	reflect.StructField
}

func fieldsOf(section reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(section) {
		if tag, ok := f.Tag.Lookup("key"); ok {
			key, required := strings.CutSuffix(tag, ",required")
			fields = append(fields, field{key, required, f})
		}
	}
	return fields
}

// decode stores node in target. The name says in messages what is being read.
func decode(node *jsontree.Node, target reflect.Value, name string, tag reflect.StructTag) error {
	switch {
	case target.Type() == reflect.TypeFor[*jsontree.Node]():
		target.Set(reflect.ValueOf(node))
	case target.Type() == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(node.Str())
		if err != nil || duration <= 0 {
			return wrongType(node, name, `a duration such as "30s" or "2m"`)
		}
		target.SetInt(int64(duration))
	case target.Kind() == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decode(node, target.Elem(), name, tag)
	case target.Kind() == reflect.Struct:
		return decodeSection(node, target, name)
	case target.Kind() == reflect.Slice:
		return decodeList(node, target, name, tag)
	case target.Kind() == reflect.Map:
		return decodeMap(node, target, name, tag)
	case target.Kind() == reflect.String:
		return decodeText(node, target, name, tag)
	default:
		return decodeScalar(node, target, name)
	}
	return nil
}

func wrongType(node *jsontree.Node, name, want string) error {
	found := node.String()
	switch node.Kind {
	case jsontree.Null:
		found = "empty"
	case jsontree.Array:
		found = "a list"
	case jsontree.Object:
		found = "a mapping"
	}
	return fault.At(node.At.Position(), "%s must be %s, but it is %s", name, want, found)
}

func decodeScalar(node *jsontree.Node, target reflect.Value, name string) error {
	number, isNumber := node.Float()
	switch {
	case target.Kind() == reflect.Bool && node.Is(jsontree.Bool):
		target.SetBool(node.IsTrue())
	case target.Kind() == reflect.Bool:
		return wrongType(node, name, "true or false")
	case target.CanFloat() && isNumber:
		target.SetFloat(number)
	case target.CanInt() && isNumber && number == math.Trunc(number) && number >= 0 && number <= math.MaxInt32:
		target.SetInt(int64(number))
	default:
		return wrongType(node, name, "a whole number, 0 or more")
	}
	return nil
}

func decodeText(node *jsontree.Node, target reflect.Value, name string, tag reflect.StructTag) error {
	text := node.Text
	switch node.Kind {
	case jsontree.String:
	case jsontree.Number, jsontree.Bool:
		// As written, since a version such as 1.10 is not the number 1.1.
		if written := node.At.Text(); !strings.ContainsAny(written, "&! ") {
			text = written
		}
	default:
		return wrongType(node, name, "text")
	}
	if enum, ok := tag.Lookup("enum"); ok {
		if valid := strings.Split(enum, ","); !slices.Contains(valid, text) {
			return fault.At(node.At.Position(), "%s cannot be %q; %s", name, text, spell.Hint(text, valid))
		}
	}
	if tag.Get("format") == "glob" {
		if err := source.CheckGlob(text); err != nil {
			return fault.At(node.At.Position(), "%w", err)
		}
	}
	target.SetString(text)
	return nil
}

func decodeList(node *jsontree.Node, target reflect.Value, name string, tag reflect.StructTag) error {
	items := node.Items
	if !node.Is(jsontree.Array) && !node.Is(jsontree.Null) {
		items = []*jsontree.Node{node}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decode(item, target.Index(i), "an entry of "+name, tag); err != nil {
			return err
		}
	}
	return nil
}

func repeatedKey(node *jsontree.Node) error {
	if len(node.Replaced) == 0 {
		return nil
	}
	earlier := node.Replaced[0]
	later, _ := node.Member(earlier.Key)
	return fault.At(later.At.Position(), "key %q is already set on line %d; merge the two", earlier.Key, earlier.At.Position().Line)
}

func decodeMap(node *jsontree.Node, target reflect.Value, name string, tag reflect.StructTag) error {
	if !node.Is(jsontree.Object) && !node.Is(jsontree.Null) {
		return wrongType(node, name, "a mapping of names to values")
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, member := range node.Members {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := decode(member.Value, element, fmt.Sprintf("%q", member.Key), tag); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(member.Key), element)
	}
	return repeatedKey(node)
}

func decodeSection(node *jsontree.Node, target reflect.Value, name string) error {
	fields := fieldsOf(target.Type())
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	if short, ok := reflect.TypeAssert[abbreviated](target.Addr()); ok && !node.Is(jsontree.Object) && !node.Is(jsontree.Null) {
		node = &jsontree.Node{Kind: jsontree.Object, At: node.At, Members: []jsontree.Member{{Key: short.shortKey(), At: node.At, Value: node}}}
	}
	if !node.Is(jsontree.Object) && !node.Is(jsontree.Null) {
		return wrongType(node, name, "a mapping with the keys "+spell.List(keys, 8))
	}
	if origin := target.FieldByName("Origin"); origin.IsValid() {
		origin.Set(reflect.ValueOf(Origin{node}))
	}
	for _, member := range node.Members {
		i := slices.Index(keys, member.Key)
		if i < 0 {
			return fault.At(member.At.Position(), "unknown key %q in %s; %s", member.Key, name, spell.Hint(member.Key, keys))
		}
		if err := decode(member.Value, target.FieldByIndex(fields[i].Index), "`"+member.Key+"`", fields[i].Tag); err != nil {
			return err
		}
	}
	if err := repeatedKey(node); err != nil {
		return err
	}
	for _, f := range fields {
		if f.required && isBlank(node.Get(f.key)) {
			return fault.At(Origin{node}.At(f.key), "%s needs `%s`. %s", name, f.key, f.Tag.Get("doc"))
		}
	}
	if section, ok := reflect.TypeAssert[validator](target.Addr()); ok {
		return section.validate()
	}
	return nil
}

func isBlank(node *jsontree.Node) bool {
	return node == nil || node.Is(jsontree.Null) ||
		node.Is(jsontree.String) && strings.TrimSpace(node.Text) == "" ||
		node.Is(jsontree.Array) && len(node.Items) == 0
}
