package discover

import (
	"slices"
	"strings"
)

// These are the names that discovery goes by. docs/cpp.md lists them.

func mainNames() []string {
	return []string{"main", "wmain", "_tmain", "WinMain", "wWinMain", "app_main"}
}

// isStartUpHook reports whether an engine calls a method of a name to start a module or an object.
func isStartUpHook(name string) bool {
	return slices.Contains([]string{"StartupModule", "Initialize", "Init", "OnInit", "BeginPlay"}, name)
}

// isShutdownHook is isStartUpHook for the end.
func isShutdownHook(name string) bool {
	return slices.Contains([]string{"ShutdownModule", "Deinitialize", "Shutdown", "EndPlay"}, name)
}

// startsThread reports whether a function of the standard library is sure to call its callback.
func startsThread(name string) bool {
	return slices.Contains([]string{"thread", "jthread", "async"}, name)
}

// appends reports whether a method of a library's list adds its argument at the end.
func appends(name string) bool {
	return slices.Contains([]string{"push_back", "emplace_back", "Add", "Emplace", "append", "PushBack", "cJSON_AddItemToArray"}, name)
}

// filters reports whether a library's function of a name keeps some items of a list.
func filters(name string) bool {
	return slices.Contains([]string{
		"copy_if", "remove_if", "erase_if", "remove_copy_if", "filter", "CopyIf", "FilterByPredicate", "TransformIf", "copy_n", "partition",
		"erase", "pop_back", "pop_front", "resize", "Pop", "SetNum", "Remove", "RemoveAt", "RemoveAll", "removeIndex", "Erase", "PopBack",
	}, name)
}

// serializes reports whether a library's function of a name writes JSON as text.
func serializes(name string) bool {
	return name == "dump" || name == "Serialize" || name == "operator<<"
}

// removesTools reports whether a function is named as one that takes a tool away.
func removesTools(name string) bool {
	name = strings.ToLower(name)
	verbs := []string{"remove", "unregister", "deregister", "delete", "erase", "disable"}
	return strings.Contains(name, "tool") && slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(name, verb) })
}
