package interp

import (
	"slices"
	"strconv"
	"strings"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// A Kind says how the values of a type behave.
type Kind uint8

// The kinds of type.
const (
	KindAuto    Kind = iota // takes any value as it is
	KindForeign             // of a library that is not modelled
	KindVoid
	KindBool
	KindInteger
	KindChar
	KindFloat
	KindString
	KindFString
	KindList
	KindSet
	KindMap
	KindTuple
	KindPointer
	KindOptional
	KindFunction
	KindClass
	KindJSON       // nlohmann::json
	KindJSONObject // FJsonObject
	KindJSONValue  // FJsonValue and its subclasses
)

// A Type is a C++ type. It is a value too: that of an expression which names it.
type Type struct {
	Kind  Kind
	Name  string
	Args  []*Type
	Class *Class
	Enum  *decl
	// length is that of an array whose type fixes it, or 0.
	length int
	// Given is set for a template argument that is a value.
	Given value.Value
	at    span
	// operand is that of a decltype, which may turn out to be a reference.
	operand *node

	// bits is the width of an integer.
	bits     int
	unsigned bool

	// rvalue is set beside Reference for &&, and mutable for a field that is declared so.
	Reference, rvalue, Constant, mutable bool
}

// Types that are often needed.
var (
	AutoType = &Type{}
	BoolType = &Type{Kind: KindBool, Name: "bool"}
	// CStringType is that of a literal.
	CStringType    = &Type{Kind: KindString, Name: "char*"}
	StringType     = &Type{Kind: KindString, Name: "string"}
	FStringType    = &Type{Kind: KindFString, Name: "FString"}
	ListType       = &Type{Kind: KindList}
	TupleType      = &Type{Kind: KindTuple}
	JSONType       = &Type{Kind: KindJSON, Name: "json"}
	JSONObjectType = &Type{Kind: KindJSONObject, Name: "FJsonObject"}
)

// Span implements value.Value.
func (t *Type) Span() source.Span { return t.at }

// JSONOf implements value.TagExporter.
func (t *Type) JSONOf(tagged value.Value) value.Value {
	if t.Kind == KindClass {
		return value.Unknownf(tagged.Span(), "a %s is not JSON", t.Name)
	}
	return tagged
}

// Arg returns a template argument, or auto.
func (t *Type) Arg(i int) *Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return AutoType
}

// Element returns the type of a container's items or mapped values.
func (t *Type) Element() *Type {
	switch t.Kind {
	case KindJSON:
		return t.Plain()
	case KindMap:
		return t.Arg(1)
	}
	return t.Arg(0)
}

// Plain returns the type without its reference and const.
func (t *Type) Plain() *Type {
	if !t.Reference && !t.Constant {
		return t
	}
	plain := *t
	plain.Reference, plain.rvalue, plain.Constant = false, false, false
	return &plain
}

func (t *Type) foldsKeys() bool {
	return t.Kind == KindJSONObject || t.Kind == KindMap && t.Arg(0).Kind == KindFString
}

// isMutableView reports whether a write to one of the type's items reaches the list that it was made from.
func (t *Type) isMutableView() bool {
	return (t.Name == "TArrayView" || t.Name == "span") && !t.Arg(0).Constant
}

// IsSorted reports whether a container is ordered by its keys.
func (t *Type) IsSorted() bool {
	return t.Name == "map" || t.Name == "set" || t.Name == "json" || t.Name == "TSortedMap"
}

// Signature spells a type so that a prototype and its definition agree.
func (t *Type) Signature() string {
	var text strings.Builder
	t.spell(&text)
	return text.String()
}

func (t *Type) spell(text *strings.Builder) {
	// Aliases can double a type's size with each line.
	const maxLength = 1024
	if text.Len() > maxLength {
		return
	}
	text.WriteByte('a' + byte(t.Kind))
	if t.Kind != KindAuto {
		text.WriteString(t.Name)
	}
	if n, ok := IntegerOf(t.Given); ok {
		text.WriteString(strconv.FormatInt(n, 10))
	}
	if t.Reference && t.Constant {
		text.WriteString(" const")
	}
	if t.Reference {
		text.WriteByte('&')
	}
	if t.rvalue {
		text.WriteByte('&')
	}
	for _, arg := range t.Args {
		text.WriteByte('<')
		if arg.spell(text); arg.Constant && t.Kind == KindPointer {
			text.WriteString(" const")
		}
		text.WriteByte('>')
	}
}

// LibraryKind returns the kind of a type that is modelled, by its unqualified name.
func LibraryKind(name string) Kind {
	switch name {
	case "void":
		return KindVoid
	case "bool", "once_flag":
		return KindBool
	case "int", "size_t", "ssize_t", "ptrdiff_t", "SIZE_T", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t":
		return KindInteger
	case "char", "wchar_t", "char8_t", "char16_t", "TCHAR", "ANSICHAR", "WIDECHAR", "UTF8CHAR":
		return KindChar
	case "float", "double":
		return KindFloat
	case "string", "wstring", "string_view", "wstring_view", "ostringstream", "stringstream":
		return KindString
	case "FString", "FName", "FText", "FStringView", "FSharedString", "FUtf8String", "FUtf8StringView", "FAnsiString", "FAnsiStringView",
		"TStringBuilder", "FStringBuilderBase":
		return KindFString
	case "TArray", "TArrayView", "TConstArrayView", "vector", "list", "deque", "array", "span", "initializer_list":
		return KindList
	case "TSet", "set", "unordered_set":
		return KindSet
	case "TMap", "TSortedMap", "map", "unordered_map":
		return KindMap
	case "TPair", "TTuple", "pair", "tuple":
		return KindTuple
	case "TSharedPtr", "TSharedRef", "TUniquePtr", "TWeakPtr", "TObjectPtr", "shared_ptr", "unique_ptr", "weak_ptr":
		return KindPointer
	case "TOptional", "optional":
		return KindOptional
	case "TFunction", "TFunctionRef", "TUniqueFunction", "function", "move_only_function":
		return KindFunction
	case "json", "ordered_json":
		return KindJSON
	case "FJsonObject":
		return KindJSONObject
	case "FJsonValue", "FJsonValueString", "FJsonValueNumber", "FJsonValueBoolean", "FJsonValueArray", "FJsonValueObject", "FJsonValueNull":
		return KindJSONValue
	}
	return KindForeign
}

// isDescending reports whether a sorted container has std::greater as its comparator.
func (t *Type) isDescending() bool { return t.comparator().Name == "greater" }

// comparator returns the template argument that tells a standard container's keys apart, or auto.
func (t *Type) comparator() *Type {
	if i := slices.Index([]string{"", "set", "map"}, t.Name); i > 0 {
		return t.Arg(i)
	}
	if i := slices.Index([]string{"", "unordered_set", "unordered_map"}, t.Name); i > 0 {
		return t.Arg(i + 1)
	}
	return AutoType
}

// isHashed reports whether the order of a container's items is up to the library.
func (t *Type) isHashed() bool { return strings.HasPrefix(t.Name, "unordered_") }

// StaticType returns the type of the expression that gave a value, or auto if that is not known.
// Where a temporary does not show its type, as a string does not, it comes in a Ref: see Typed.
func StaticType(v value.Value) *Type {
	switch v := v.(type) {
	case *Ref:
		if v.Type != nil && v.Type.Kind != KindAuto {
			return v.Type.Plain()
		}
		if _, isText := v.Get().(value.String); isText {
			return &Type{Kind: KindString} // of any kind
		}
		return StaticType(v.Get())
	case value.Integer:
		if t, ok := v.Tag.(*Type); ok {
			return t
		}
		return IntType
	case value.Bool:
		return BoolType
	case value.Number:
		return DoubleType
	case Single:
		return floatType
	case value.String:
		return CStringType
	case FString:
		return FStringType
	case Pointer:
		if v.Owns {
			return &Type{Kind: KindOptional, Args: []*Type{StaticType(v.Target)}}
		}
		target := *StaticType(v.Target)
		target.Constant = v.Target.ReadOnly
		return &Type{Kind: KindPointer, Args: []*Type{&target}}
	case JSONValue:
		return &Type{Kind: KindPointer, Name: "TSharedPtr", Args: []*Type{{Kind: KindJSONValue}}}
	case *value.Choice:
		if t := StaticType(v.Options[0]); t.Signature() == StaticType(v.Options[len(v.Options)-1]).Signature() {
			return t
		}
	}
	return TypeOf(v)
}

// Typed returns a temporary so that its type can be told.
func (m *Machine) Typed(v value.Value, t *Type) value.Value {
	switch v.(type) {
	case *Ref, *value.Array, *value.Object, JSONValue, value.Undefined:
		return v
	}
	if t.Kind == KindAuto || t.Kind == KindVoid || t.Reference || t.isNumber() && !IsUnknown(v) {
		return v
	}
	place := m.Temporary(v, t.Plain())
	place.Moves, place.isTemporary = true, true
	return place
}
