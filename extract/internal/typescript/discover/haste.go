package discover

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/syntax"
)

// bundleStub treats a large script that has nothing to do with tools as the installed package that it was built from.
func bundleStub(file *source.File) value.Value {
	const largest, functions = 512 << 10, 100
	if len(file.Text) < largest || syntax.LanguageOf(file.Path) != syntax.JavaScript ||
		strings.Count(file.Text[:largest], "function") < functions || interp.ContainsAny(file.Text, "ListTools", "McpServer", "FastMCP") && isSeed(file.Text) {
		return nil
	}
	return value.Unknownf(file.Span(0, 0), "it comes from this bundle, which is not evaluated")
}

var incidentalFiles = source.Derive(func(file *source.File) (bool, error) {
	return !isSeed(file.Text) && !speaksOfTools(file.Text) && !strings.Contains(file.Text, "zod"), nil
})

// isIncidental reports whether a file is unlikely to bear on the tools. Should it do so
// after all, the result shows it, and discovery runs again without haste.
func isIncidental(file *source.File) bool {
	incidental, _ := incidentalFiles.Of(file)
	return incidental
}

// sufferedFromHaste reports whether a call that was passed over has left anything but a description unknown.
func sufferedFromHaste(node *jsontree.Node) bool {
	return node.Gap != nil && strings.Contains(node.Gap.Reason, interp.PassedOver) ||
		slices.ContainsFunc(node.Items, sufferedFromHaste) ||
		slices.ContainsFunc(node.Members, func(member jsontree.Member) bool {
			harmless := member.Value.Is(jsontree.Unknown) && (member.Key == "description" || member.Key == "_meta")
			return !harmless && sufferedFromHaste(member.Value)
		})
}
