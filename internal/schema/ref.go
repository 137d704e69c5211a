package schema

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"audit/internal/jsontree"
)

// Resolve follows a reference within one schema. It returns nil for any other.
func Resolve(root *jsontree.Node, ref string) *jsontree.Node {
	pointer, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || pointer != "" && pointer[0] != '/' {
		return nil
	}
	node := root
	for _, token := range strings.Split(pointer, "/")[1:] {
		if index, err := strconv.Atoi(token); err == nil && index >= 0 && index < len(node.Elements()) {
			node = node.Items[index]
		} else {
			node = node.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	}
	return node
}

// UnknownRef says why the $ref of a node in root leads to no schema, or returns nil.
func UnknownRef(root, node *jsontree.Node) *jsontree.Unknown {
	ref := node.Get("$ref")
	for hops := 0; node.Get("$ref") != nil; hops++ {
		if hops > jsontree.MaxDepth {
			return &jsontree.Unknown{At: ref.At, Reason: fmt.Sprintf("$ref %q leads in a circle", ref.Text)}
		}
		if node = Resolve(root, node.Get("$ref").Str()); node == nil {
			return &jsontree.Unknown{At: ref.At, Reason: fmt.Sprintf("$ref %q names nothing in this schema, and only local references are followed", ref.Text)}
		}
	}
	return nil
}
