package interp

import (
	"audit/extract/internal/eval"
	"audit/internal/source"
	"audit/internal/syntax"
)

// changesByFile tells what the functions of a file assign to and fill.
var changesByFile = source.Derive(func(file *source.File) (eval.Changes, error) {
	found := eval.Changes{}
	p, err := programs.Of(file)
	if err != nil {
		return found, err
	}
	p.root.Walk(func(n syntax.Node) bool {
		if isFunction(n.Kind()) && !isConstructor(n) {
			n.Walk(func(n syntax.Node) bool { addChange(found, n); return true })
			return false
		}
		return true
	})
	return found, nil
})

func changesIn(file *source.File) eval.Changes {
	if file == nil || syntax.LanguageOf(file.Path) == nil {
		return nil
	}
	found, _ := changesByFile.Of(file) // a file whose code runs has been parsed
	return found
}

func addChange(c eval.Changes, n syntax.Node) {
	target, kind := assigned(n), eval.Assigned
	if n.Kind() == "call_expression" {
		switch calleeName(n.First()) {
		case "push", "unshift", "set", "add":
			target, kind = n.First().Field("object"), eval.Filled
		}
	} else if target.Kind() == "subscript_expression" {
		target, kind = target.Field("object"), eval.Filled
	}
	switch target = unwrap(target); target.Kind() {
	case "identifier":
		c[target.Text()] |= kind
	case "member_expression":
		c["."+keyOf(target.Field("property")).Text] |= kind
	}
}
