package program

import (
	"fmt"
	"slices"

	"audit/internal/lang/cppsource"
)

// userType reads a class or enum whose head ends in its opening brace.
func (o *outline) userType(head []token, keyword int, in scope, typeParams []string) {
	name, bases := typeHead(head, keyword)
	if head[keyword].text == "enum" {
		o.enum(head[keyword:], name, in)
	} else {
		class := o.add(Class, name, in, nil)
		class.TypeParams = typeParams
		for _, base := range bases {
			class.Bases = append(class.Bases,
				&Decl{Kind: Alias, At: base[0].at, Namespace: in.namespace, Owner: in.owner, unit: o.unit, position: class.position, code: aliasOf(base)})
		}
		o.declarations(scope{namespace: in.namespace, owner: class, anonymous: in.anonymous, depth: in.depth + 1})
	}
	// Variables or a typedef's name may follow.
	following := o.next()
	if o.push(following); following.kind == cppsource.Word || following.text == "*" {
		o.push(slices.Concat(head[:keyword], []token{name})...)
	}
}

// typeHead returns the name and the bases in the head of a class or enum.
func typeHead(head []token, keyword int) (name token, bases [][]token) {
	name = head[keyword].spelled(fmt.Sprintf("unnamed%d", head[keyword].at.Start))
	for i := keyword + 1; i < len(head)-1; i++ {
		switch t := head[i]; {
		case t.text == "<":
			i = angleCloser(head, i)
		case t.text == ":":
			for _, base := range splitList(head[i+1 : len(head)-1]) {
				for slices.Contains([]string{"public", "protected", "private", "virtual"}, textAt(base, 0)) {
					base = base[1:]
				}
				if len(base) > 0 {
					bases = append(bases, base)
				}
			}
			return name, bases
		case t.kind == cppsource.Word && t.text != "final" && t.text != "class" && t.text != "struct":
			name = t
		}
	}
	return name, nil
}

func (o *outline) enum(head []token, name token, in scope) {
	body := o.rest(o.next)
	text := &code{tokens: slices.Concat([]token{head[0], head[len(head)-1]}, body, []token{name.spelled(";")})}
	enum := o.add(Enum, name, in, text)
	enum.Scoped = textAt(head, 1) == "class" || textAt(head, 1) == "struct"
	in.owner = enum
	for i := 0; i < len(body); i++ {
		if nesting(body[i].text) > 0 {
			i = closer(body, i)
		} else if isWordAt(body, i) && (i == 0 || body[i-1].text == ",") {
			o.add(Enumerator, body[i], in, text)
		}
	}
}
