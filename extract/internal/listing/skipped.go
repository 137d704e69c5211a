package listing

import (
	"slices"

	"audit/internal/jsontree"
)

// DependsOnSkippedCall reports whether a call that was skipped for its cost has left anything but a description unknown.
func DependsOnSkippedCall(node *jsontree.Node) bool {
	if node == nil {
		return false
	}
	return node.Unknown != nil && node.Unknown.Origin.Has(jsontree.SkippedCall) ||
		slices.ContainsFunc(node.Items, DependsOnSkippedCall) ||
		slices.ContainsFunc(node.Members, func(member jsontree.Member) bool {
			harmless := member.Value.Is(jsontree.UnknownKind) && (member.Key == "description" || member.Key == "_meta")
			return !harmless && DependsOnSkippedCall(member.Value)
		})
}
