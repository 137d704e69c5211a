package interp

import (
	"slices"
	"strings"
)

// These names are trusted where the object that a method is called on is not known. With
// program.IsLogging they make up the table in docs/cpp.md, which must list any that is added.

// IsLoggerMethod reports whether a method is named as one that only logs.
func IsLoggerMethod(word string) bool {
	return slices.Contains([]string{"log", "logf", "trace", "debug", "info", "warn", "warning", "error"}, strings.ToLower(word))
}

// OnlyReadsArguments reports whether the libraries' methods of a name leave their arguments as they are.
func OnlyReadsArguments(word string) bool {
	switch word {
	case "Add", "AddUnique", "Append", "Emplace", "Insert", "Push", "Remove", "push_back", "emplace_back", "emplace", "insert", "append",
		"SetStringField", "SetNumberField", "SetBoolField", "SetArrayField":
		return true
	}
	return OnlyReads(word) && !strings.HasPrefix(word, "Try")
}

// OnlyReads reports whether the libraries' methods of a name leave their object as it is.
func OnlyReads(word string) bool {
	switch word {
	case "Num", "Len", "IsEmpty", "Contains", "Equals", "StartsWith", "EndsWith", "ToString", "ToLower", "ToUpper", "IsValid",
		"IsSet", "Array", "FindRef", "HasField", "GetStringField", "TryGetStringField", "IndexOfByKey", "IsValidIndex",
		"size", "length", "empty", "contains", "count", "c_str", "substr", "dump", "value", "has_value", "cbegin", "cend", "end":
		return true
	}
	return strings.HasPrefix(word, "is_")
}

// ChangesContainer reports whether the libraries' methods of a name certainly change their object.
func ChangesContainer(word string) bool {
	switch word {
	case "Add", "AddUnique", "Append", "Emplace", "Insert", "Pop", "Empty", "Reset", "SetNum", "push_back", "emplace_back", "emplace",
		"insert", "insert_or_assign", "erase", "clear", "pop_back", "pop_front", "resize", "swap", "update", "merge_patch", "remove_if":
		return true
	}
	return strings.HasPrefix(word, "Remove") || strings.HasPrefix(word, "Set") && strings.HasSuffix(word, "Field")
}
