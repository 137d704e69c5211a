package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// unpinnedZod warns when an installer may choose another major version of zod, and the list would then differ.
func unpinnedZod(req listing.Request, tools *jsontree.Node) []rules.Finding {
	seen := map[string]bool{}
	for _, tool := range tools.Elements() {
		file := cmp.Or(tool.Get("inputSchema"), tool).At.File
		if file == nil || seen[path.Dir(file.Path)] || !strings.Contains(file.Text, "zod") && !strings.Contains(file.Text, "z.object(") {
			continue
		}
		seen[path.Dir(file.Path)] = true
		unpinned, ok := zod.FindUnpinned(req.Files, path.Dir(file.Path))
		if !ok {
			continue
		}
		req.ZodMajor = unpinned.Other
		other, _ := evaluateTools(req) // where that fails, no tool stays as it is
		changed := changedTools(tools, other.Tools)
		if len(changed) == 0 {
			return nil
		}
		return []rules.Finding{rules.New("schema/unpinned-zod", "zod", unpinned.At.Position(), fmt.Sprintf(
			`this package leaves the major version of zod to the installer, and zod %d changes the listing of %s; put "zod": "^%d" under "dependencies"`,
			unpinned.Other, spell.List(changed, 3), unpinned.Used))}
	}
	return nil
}

// changedTools names the tools of a list that another list lacks, or has with other schemas.
func changedTools(tools, others *jsontree.Node) (names []string) {
	for _, tool := range tools.Items {
		same := func(other *jsontree.Node) bool {
			return !slices.ContainsFunc([]string{"name", "inputSchema", "outputSchema"},
				func(key string) bool { return tool.Get(key).String() != other.Get(key).String() })
		}
		if !slices.ContainsFunc(others.Elements(), same) {
			names = append(names, tool.Get("name").Str())
		}
	}
	return names
}
