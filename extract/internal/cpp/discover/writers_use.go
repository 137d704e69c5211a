package discover

import (
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
)

// A use is what a piece of code does with a static.
type use int

const (
	reads use = iota
	writes
	handsOut
)

// classify tells what is done with the name at the end of a path of nodes.
func (s *writerSearch) classify(user interp.Member, path []*node) use {
	i := len(path) - 1
	for ; i > 0; i-- {
		if n, parent := path[i], path[i-1]; parent.Kind == "field_expression" && n.Role == "argument" && parent.Role == "function" {
			method := interp.NameOf(parent.Field("field")).Last
			if interp.OnlyReads(method) || method == s.Request.Register || s.isConstMethod(method) {
				return reads
			}
			if !slices.Contains([]string{"find", "Find", "at", "front", "back", "Last", "get", "Get"}, method) {
				return writes
			}
		} else if !staysPlace(n, parent) {
			break
		}
	}
	if i == 0 {
		return reads
	}
	n, parent := path[i], path[i-1]
	result := reads
	switch parent.Kind {
	case "assignment_expression":
		result = writesIf(n.Role == "left")
	case "update_expression", "ERROR":
		result = writes
	case "binary_expression":
		result = writesIf(parent.Text == ">>" || parent.Text == "<<" && n.Role == "left")
	case "pointer_expression":
		if result = writes; i > 1 && path[i-2].Kind == "return_statement" {
			result = handsOut
		}
	case "for_range_loop":
		result = writesIf(isMutableReference(parent, parent.Field("declarator")))
	case "init_declarator":
		result = writesIf(i > 1 && isMutableReference(path[i-2], parent.Field("declarator")))
	case "argument_list":
		result = writesIf(i < 2 || !s.takesCopy(path[i-2], slices.Index(parent.Kids, n)))
	case "return_statement":
		if t := s.FunctionOf(user).Result; t.Reference && !t.Constant {
			result = handsOut
		}
	}
	return result
}

func writesIf(truth bool) use {
	if truth {
		return writes
	}
	return reads
}

// staysPlace reports whether the parent of an lvalue is that same lvalue, or a part of it.
func staysPlace(n, parent *node) bool {
	switch parent.Kind {
	case "parenthesized_expression", "qualified_identifier", "template_function":
		return true
	case "field_expression", "subscript_expression", "call_expression":
		return n.Role == "argument" || n.Role == "field" || n.Role == "function"
	case "conditional_expression":
		return n.Role != "condition"
	}
	return parent.Kind == "pointer_expression" && parent.Text == "*"
}

func isMutableReference(declaration, declarator *node) bool {
	return (declarator.Is("reference_declarator") || declarator.Is("pointer_declarator")) && !interp.IsConstant(declaration)
}

// everyFunction reports whether the project has functions of a name, and a test holds for all.
func (s *writerSearch) everyFunction(word string, test func(*interp.Function) bool) bool {
	found := false
	for _, d := range s.Program.Decls() {
		if d.Kind == program.Function && d.Name == word {
			if found = true; !test(s.FunctionOf(interp.Member{Decl: d, Class: s.OwnerOf(d)})) {
				return false
			}
		}
	}
	return found
}

func (s *writerSearch) isConstMethod(word string) bool {
	return s.everyFunction(word, func(fn *interp.Function) bool { return fn.Constant })
}

// takesCopy reports whether a call leaves one of its arguments as it is.
func (s *writerSearch) takesCopy(callNode *node, index int) bool {
	callee := callNode.Field("function")
	if callee.Is("field_expression") {
		callee = callee.Field("field")
	}
	word := interp.NameOf(callee).Last
	if callee == nil || program.IsLogging(word) || interp.IsLoggerMethod(word) || interp.OnlyReadsArguments(word) || interp.LibraryKind(word) != interp.KindForeign ||
		word == s.Request.Register || slices.Contains([]string{"MakeShared", "make_shared", "parse", "size", "Join", "Printf"}, word) {
		return true
	}
	return s.everyFunction(word, func(fn *interp.Function) bool {
		return index >= len(fn.Params) || fn.Params[index].Type.Constant || !fn.Params[index].Type.Reference
	})
}
