package cpp

import (
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
)

type kind uint8

const (
	kindAuto    kind = iota // takes any value as it is
	kindForeign             // of a library that is not modelled
	kindVoid
	kindBool
	kindInteger
	kindChar
	kindFloat
	kindString
	kindFString
	kindList
	kindSet
	kindMap
	kindTuple
	kindPointer
	kindOptional
	kindFunction
	kindClass
	kindJSON       // nlohmann::json
	kindJSONObject // FJsonObject
	kindJSONValue  // FJsonValue and its subclasses
)

// A ctype is a C++ type. It is a value too: that of an expression which names it.
type ctype struct {
	kind  kind
	name  string
	args  []*ctype
	class *class
	enum  *decl
	// length is that of an array whose type fixes it, or 0.
	length int
	// given is set for a template argument that is a value.
	given value.Value
	at    span

	reference, constant bool
}

var (
	autoType       = &ctype{}
	boolType       = &ctype{kind: kindBool}
	integerType    = &ctype{kind: kindInteger}
	floatType      = &ctype{kind: kindFloat}
	stringType     = &ctype{kind: kindString}
	fstringType    = &ctype{kind: kindFString, name: "FString"}
	listType       = &ctype{kind: kindList}
	tupleType      = &ctype{kind: kindTuple}
	jsonType       = &ctype{kind: kindJSON, name: "json"}
	jsonObjectType = &ctype{kind: kindJSONObject, name: "FJsonObject"}
)

func (t *ctype) Span() span { return t.at }

// JSONOf implements value.TagExporter.
func (t *ctype) JSONOf(tagged value.Value) value.Value {
	if t.kind == kindClass {
		return value.Unknownf(tagged.Span(), "a %s is not JSON", t.name)
	}
	return tagged
}

// arg returns a template argument, or auto.
func (t *ctype) arg(i int) *ctype {
	if i < len(t.args) {
		return t.args[i]
	}
	return autoType
}

// element returns the type of a container's items or mapped values.
func (t *ctype) element() *ctype {
	switch t.kind {
	case kindJSON:
		return t.plain()
	case kindMap:
		return t.arg(1)
	}
	return t.arg(0)
}

// plain returns the type without its reference and const.
func (t *ctype) plain() *ctype {
	if !t.reference && !t.constant {
		return t
	}
	plain := *t
	plain.reference, plain.constant = false, false
	return &plain
}

func (t *ctype) foldsKeys() bool {
	return t.kind == kindJSONObject || t.kind == kindMap && t.arg(0).kind == kindFString
}

// isMutableView reports whether a write to one of the type's items reaches the list that it was made from.
func (t *ctype) isMutableView() bool {
	return (t.name == "TArrayView" || t.name == "span") && !t.arg(0).constant
}

func (t *ctype) isSorted() bool {
	return t.name == "map" || t.name == "set" || t.name == "json" || t.name == "TSortedMap"
}

// signature spells a type so that a prototype and its definition agree.
func (t *ctype) signature() string {
	var text strings.Builder
	t.spell(&text)
	return text.String()
}

func (t *ctype) spell(text *strings.Builder) {
	// Aliases can double a type's size with each line.
	const longest = 1024
	if text.Len() > longest {
		return
	}
	text.WriteByte('a' + byte(t.kind))
	if t.kind != kindAuto {
		text.WriteString(t.name)
	}
	if n, ok := integerOf(t.given); ok {
		text.WriteString(strconv.FormatInt(n, 10))
	}
	if t.reference && t.constant {
		text.WriteString(" const")
	}
	if t.reference {
		text.WriteByte('&')
	}
	for _, arg := range t.args {
		text.WriteByte('<')
		arg.spell(text)
		text.WriteByte('>')
	}
}

// libraryKind returns the kind of a type that is modelled, by its unqualified name.
func libraryKind(name string) kind {
	switch name {
	case "void":
		return kindVoid
	case "bool", "once_flag":
		return kindBool
	case "int", "size_t", "ssize_t", "ptrdiff_t", "SIZE_T", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t":
		return kindInteger
	case "char", "wchar_t", "char8_t", "char16_t", "TCHAR", "ANSICHAR", "WIDECHAR", "UTF8CHAR":
		return kindChar
	case "float", "double":
		return kindFloat
	case "string", "wstring", "string_view", "wstring_view", "ostringstream", "stringstream":
		return kindString
	case "FString", "FName", "FText", "FStringView", "FSharedString", "FUtf8String", "FUtf8StringView", "FAnsiString", "FAnsiStringView",
		"TStringBuilder", "FStringBuilderBase":
		return kindFString
	case "TArray", "TArrayView", "TConstArrayView", "vector", "list", "deque", "array", "span", "initializer_list":
		return kindList
	case "TSet", "set", "unordered_set":
		return kindSet
	case "TMap", "TSortedMap", "map", "unordered_map":
		return kindMap
	case "TPair", "TTuple", "pair", "tuple":
		return kindTuple
	case "TSharedPtr", "TSharedRef", "TUniquePtr", "TWeakPtr", "TObjectPtr", "shared_ptr", "unique_ptr", "weak_ptr":
		return kindPointer
	case "TOptional", "optional":
		return kindOptional
	case "TFunction", "TFunctionRef", "TUniqueFunction", "function", "move_only_function":
		return kindFunction
	case "json", "ordered_json":
		return kindJSON
	case "FJsonObject":
		return kindJSONObject
	case "FJsonValue", "FJsonValueString", "FJsonValueNumber", "FJsonValueBoolean", "FJsonValueArray", "FJsonValueObject", "FJsonValueNull":
		return kindJSONValue
	}
	return kindForeign
}
