package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
)

// A use is what a piece of code does with a static.
type use int

const (
	reads use = iota
	mayWrite
	writes
	handsOut
)

// classify tells what is done with the name at the end of a path of nodes. It may be given another name within a scope.
func (s *writerSearch) classify(user interp.Member, path []*node) (result use, alias string, scope *node) {
	i := len(path) - 1
	for ; i > 0; i-- {
		if n, parent := path[i], path[i-1]; parent.Kind == "field_expression" && n.Role == "argument" && parent.Role == "function" {
			switch method := interp.NameOf(parent.Field("field")).Last; {
			case method == "clear" || method == "Empty" || method == "Reset":
				return mayWrite, "", nil // in a store of tools, that is a shutdown
			case interp.ChangesContainer(method):
				return writes, "", nil
			case interp.OnlyReads(method) || method == s.request.Register || s.isConstMethod(method):
				return reads, "", nil
			case !slices.Contains([]string{"find", "Find", "at", "front", "back", "Last", "get", "Get"}, method):
				return mayWrite, "", nil
			}
		} else if !staysPlace(n, parent) {
			break
		}
	}
	if i == 0 {
		return reads, "", nil
	}
	return s.classifyPlace(user, path[:i+1])
}

// classifyPlace is classify for a path that ends in a whole lvalue.
func (s *writerSearch) classifyPlace(user interp.Member, path []*node) (result use, alias string, scope *node) {
	i := len(path) - 1
	n, parent, outer := path[i], path[i-1], path[max(i-2, 0)]
	// In a store, what a structured binding can change is the value of an entry.
	named := parent.Field("declarator").Last()
	if named.Is("structured_binding_declarator") && !s.loads {
		named = named.Last()
	}
	switch declarator := parent.Field("declarator"); parent.Kind {
	case "assignment_expression":
		result = useIf(n.Role == "left", writes)
	case "update_expression", "ERROR":
		result = mayWrite
	case "binary_expression":
		result = useIf(parent.Text == ">>" || parent.Text == "<<" && n.Role == "left", mayWrite)
	case "pointer_expression":
		if result = mayWrite; outer.Kind == "return_statement" {
			result = handsOut
		}
	case "for_range_loop":
		if result = useIf(isMutableReference(parent, declarator), mayWrite); result != reads {
			alias, scope = interp.NameOf(named).Last, parent.Field("body")
		}
	case "init_declarator":
		if result = useIf(isMutableReference(outer, declarator), mayWrite); result != reads && i > 2 && path[i-3].Kind == "compound_statement" {
			alias, scope = interp.NameOf(named).Last, path[i-3]
		}
	case "argument_list":
		index := slices.Index(parent.Kids, n)
		if result = useIf(!s.takesCopy(outer, index), mayWrite); result == mayWrite && !s.loads && s.changesArgument(outer, index) {
			result = writes
		}
	case "return_statement":
		t := s.FunctionOf(user).Result
		result = useIf(t.Reference && !t.Constant, handsOut)
	}
	return result, alias, scope
}

func useIf(truth bool, result use) use {
	if truth {
		return result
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

// functionsCalled returns the project's functions and methods of a name.
func (s *search) functionsCalled(word string) []*decl {
	if s.functionsNamed == nil {
		s.functionsNamed = map[string][]*decl{}
		for _, d := range s.Program.Decls() {
			if d.Kind == program.Function {
				s.functionsNamed[d.Name] = append(s.functionsNamed[d.Name], d)
			}
		}
	}
	return s.functionsNamed[word]
}

// everyFunction reports whether the project has functions of a name, and a test holds for all.
func (s *writerSearch) everyFunction(word string, test func(*interp.Function) bool) bool {
	named := s.functionsCalled(word)
	return len(named) > 0 && !slices.ContainsFunc(named, func(d *decl) bool { return !test(s.FunctionOf(s.memberOf(d))) })
}

// changesArgument reports whether a call certainly changes one of its arguments.
func (s *writerSearch) changesArgument(callNode *node, index int) bool {
	word := interp.NameOf(cmp.Or(callNode.Field("function").Field("field"), callNode.Field("function"))).Last
	return strings.HasPrefix(word, "erase") || slices.ContainsFunc(s.functionsCalled(word), func(d *decl) bool {
		fn := s.FunctionOf(s.memberOf(d))
		if fn.Body == nil || index >= len(fn.Params) || s.seen[d] {
			return false
		}
		s.seen[d] = true
		inner := &writerSearch{search: s.search, seen: s.seen, followed: map[*node]bool{}}
		inner.inCode(fn.Member, target{name: fn.Params[index].Name}, fn.Body)
		delete(s.seen, d)
		return slices.ContainsFunc(inner.found, func(w write) bool { return w.isCertain })
	})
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
	if callee == nil || program.IsLogging(word) || interp.IsLoggerMethod(word) || interp.OnlyReadsArguments(word) ||
		interp.LibraryKind(word) != interp.KindForeign || word == s.request.Register ||
		slices.Contains([]string{"MakeShared", "make_shared", "parse", "size", "Join", "Printf"}, word) {
		return true
	}
	return s.everyFunction(word, func(fn *interp.Function) bool {
		return index >= len(fn.Params) || fn.Params[index].Type.Constant || !fn.Params[index].Type.Reference
	})
}
