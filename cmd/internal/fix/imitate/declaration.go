package imitate

import (
	"slices"
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A declaration is a property, with the source that declares it.
type declaration struct {
	jsontree.Member
	// requirement is the entry of the `required` list, or nil.
	requirement *jsontree.Node
	// unit is all of that source, and is zero if it cannot be told from that of other properties.
	// Where it is a statement such as `Schema.Field("gain");`, core is the link alone. Else they are one.
	unit, core snippet.Unit
}

// saysRequired reports whether the declaration itself makes its property required, with no list elsewhere.
func (d *declaration) saysRequired() bool {
	if d.requirement == nil {
		return false
	}
	tokens := snippet.TokensIn(d.requirement.At)
	isListed := len(tokens) == 1 && tokens[0].Content() == d.Key
	return d.unit.Contains(d.requirement.At) || !isListed
}

// eachPart visits the spans of a schema's keys and values.
func eachPart(node *jsontree.Node, visit func(at source.Span, isProperty bool)) {
	visit(node.At, false)
	for _, item := range node.Items {
		eachPart(item, visit)
	}
	for _, member := range node.Members {
		visit(member.At, false)
		for _, property := range member.Value.Members {
			visit(property.At, member.Key == "properties")
		}
		eachPart(member.Value, visit)
	}
}

// locate finds the smallest unit that declares a property and no other.
func (s *Index) locate(d *declaration) {
	ownKeys, parts := map[place]bool{placeOf(d.At): true}, []source.Span(nil)
	eachPart(d.Value, func(at source.Span, isProperty bool) {
		if parts = append(parts, at); isProperty {
			ownKeys[placeOf(at)] = true
		}
	})
	hasOthers := func(at source.Span) bool {
		keys := s.keys[at.File]
		first, _ := slices.BinarySearch(keys, at.Start)
		end, _ := slices.BinarySearch(keys, at.End)
		return slices.ContainsFunc(keys[first:end], func(offset int32) bool { return !ownKeys[place{at.File, offset}] })
	}
	hasOwn := func(u snippet.Unit) bool { return slices.ContainsFunc(parts, u.Contains) }
	units := snippet.Enclosing(d.At)
	for i, u := range units {
		if hasOthers(u.Span()) {
			return
		}
		switch isKey := u.IsLiteral() && u.Tokens()[0].Kind != snippet.Group; {
		case u.Kind == snippet.Link:
			d.core = withModifiers(u, hasOwn, hasOthers)
			if d.unit = d.core; isStatementOf(units[i+1], d.core) {
				d.unit = withStatements(units[i+1], hasOwn, hasOthers)
			}
			if d.unit.Kind == snippet.Statement && d.unit != units[i+1] {
				d.core = d.unit
			}
		case u.Kind == snippet.Statement:
			d.unit = withStatements(u, hasOwn, hasOthers)
		case hasOthers(u.Row()), !isKey && (!u.IsArgument() || u.Tokens()[0].At.Start == d.At.Start):
			d.unit = u
		default:
			continue
		}
		if d.core.Kind == snippet.None {
			d.core = d.unit
		}
		// A block of its own keeps a declaration's variables to itself.
		if outer := snippet.Enclosing(d.unit.Row()); d.core.Kind == snippet.Statement &&
			len(outer) > 0 && outer[0].Span() == d.unit.Row() && !hasOthers(d.unit.Row()) {
			d.unit, d.core = outer[0], outer[0]
		}
		return
	}
}

// withModifiers extends a link over those after it that refine it, as in `.Number("gain").Max(6)`.
func withModifiers(link snippet.Unit, hasOwn func(snippet.Unit) bool, hasOthers func(source.Span) bool) snippet.Unit {
	for {
		next, ok := link.Neighbour(+1)
		if !ok || hasOthers(next.Span()) {
			return link
		}
		// The last link may end the chain, as Build() does.
		_, isFollowed := next.Neighbour(+1)
		if !hasOwn(next) && (!isFollowed || !isBare(next)) {
			return link
		}
		link, _ = link.Through(next)
	}
}

// withStatements extends a statement over those beside it that build the same schema.
func withStatements(statement snippet.Unit, hasOwn func(snippet.Unit) bool, hasOthers func(source.Span) bool) snippet.Unit {
	for _, direction := range []int{-1, +1} {
		for {
			next, ok := statement.Neighbour(direction)
			if !ok || !hasOwn(next) || hasOthers(next.Span()) {
				break
			}
			statement, _ = statement.Through(next)
		}
	}
	return statement
}

// isStatementOf reports whether a unit is a statement that only calls some links on a variable, or on a part of one.
func isStatementOf(u, links snippet.Unit) bool {
	tokens, own := u.Tokens(), links.Tokens()
	start := slices.Index(tokens, own[0])
	if u.Kind != snippet.Statement || start < 1 || own[0].Kind != snippet.Punct || tokens[0].Text() == "return" {
		return false
	}
	rest := tokens[start+len(own):]
	return (len(rest) == 0 || rest[0].Text() == ";") &&
		!slices.ContainsFunc(tokens[:start], func(t *snippet.Token) bool { return t.Text() == "=" || t.Text()[0] == '(' })
}

func isBare(link snippet.Unit) bool { return strings.HasSuffix(link.Span().Text(), "()") }

// bareLinks returns the links without arguments at the top of a declaration.
func (d *declaration) bareLinks() (links []snippet.Unit) {
	for _, t := range d.core.Tokens() {
		if link := snippet.Enclosing(t.At)[0]; t.Text() == "()" && link.Kind == snippet.Link {
			links = append(links, link)
		}
	}
	return links
}

// style is equal for declarations that differ only in their names and texts.
func (d *declaration) style() string {
	var text strings.Builder
	for _, t := range snippet.TokensIn(d.core.Span()) {
		switch {
		case t.At.Start == d.At.Start:
		case t.Kind == snippet.String && t.Content() != "":
			text.WriteString(`"`)
		case t.Kind != snippet.Group:
			text.WriteString(t.Text() + " ")
		}
	}
	for _, keyword := range d.Value.Members {
		if text.WriteString(keyword.Key + " "); !d.core.Contains(keyword.Value.At) {
			text.WriteString(keyword.Value.String())
		}
	}
	if d.saysRequired() {
		text.WriteString("required")
	}
	return text.String()
}

// wrap returns a new core as it stands beside the declaration: in a statement like its own, if it has one.
func (d *declaration) wrap(core string) string {
	return snippet.Apply(d.unit.Span(), []snippet.Edit{{At: d.core.Span(), Text: core}})
}

// receiver returns the variable that a declaration's statements add the property to, or "".
func (d *declaration) receiver() string {
	if d.core.Kind != snippet.Statement {
		return ""
	}
	units := snippet.Enclosing(d.At)
	tokens := units[slices.IndexFunc(units, func(u snippet.Unit) bool { return u.Kind == snippet.Statement })].Tokens()
	if len(tokens) < 2 || tokens[0].At.Start == d.At.Start || tokens[1].Text() != "." && tokens[1].Text() != "->" && tokens[1].Text()[0] != '[' {
		return ""
	}
	return tokens[0].Text()
}
