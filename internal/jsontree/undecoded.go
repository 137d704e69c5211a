package jsontree

import (
	"slices"

	"audit/internal/source"
)

// MarkUndecoded makes unknown each string and key that has characters of a file whose encoding is not known.
func (n *Node) MarkUndecoded() {
	const reason = "this text is in an encoding that is not known; save the file as UTF-8"
	if n == nil {
		return
	}
	if n.Kind == String && source.IsUndecoded(n.Text) {
		*n = Node{Kind: UnknownKind, Conditional: n.Conditional, At: n.At, Unknown: &Unknown{At: n.At, Reason: reason}}
	}
	for _, item := range n.Items {
		item.MarkUndecoded()
	}
	n.Members = slices.DeleteFunc(n.Members, func(member Member) bool {
		member.Value.MarkUndecoded()
		isUndecoded := source.IsUndecoded(member.Key)
		if isUndecoded && n.Unknown == nil {
			n.Unknown = &Unknown{At: member.At, Reason: reason}
		}
		return isUndecoded
	})
}
