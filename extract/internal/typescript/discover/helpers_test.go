package discover

import (
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/rules"
)

// project splits text into files at lines such as "-- name --". What comes first is main.ts.
func project(text string) *source.Set {
	tree, name := fstest.MapFS{}, "main.ts"
	for line := range strings.Lines(text) {
		header, ok := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(line), " --"), "-- ")
		if ok && fs.ValidPath(header) && header != "." {
			name = header
			continue
		}
		if tree[name] == nil {
			tree[name] = &fstest.MapFile{}
		}
		tree[name].Data = append(tree[name].Data, line...)
	}
	return source.Wrap(tree)
}

// evaluate returns the value of the variable "result" in a file.
func evaluate(files *source.Set, path string) value.Value {
	m, _ := models.NewMachine(files, node.Host{})
	m.Strict = true
	mod := m.Load(path)
	m.RunLater()
	return mod.Find(m, value.String{Text: "result"})
}

// request asks for the tools in the files that match a glob.
func request(text, glob, export string) listing.Request {
	files := project(text)
	place := func(key string) rules.Position { return rules.Position{File: key} }
	paths, _ := files.Select([]string{glob}, nil, func(int) rules.Position { return place("files") })
	return listing.Request{Files: files, Paths: paths, Place: place, Export: export}
}

// show spells JSON briefly: "?" is unknown, "x?" is conditional, and "..." stands for further parts.
func show(node *jsontree.Node) string {
	if node == nil {
		return "undefined"
	}
	var parts []string
	for _, item := range node.Items {
		parts = append(parts, show(item))
	}
	for _, member := range node.Members {
		parts = append(parts, member.Key+":"+show(member.Value))
	}
	if node.Unknown != nil {
		parts = append(parts, "...")
	}
	text := node.Text
	switch node.Kind {
	case jsontree.UnknownKind:
		return "?"
	case jsontree.Array:
		text = fmt.Sprintf("[%s]", strings.Join(parts, " "))
	case jsontree.Object:
		text = fmt.Sprintf("{%s}", strings.Join(parts, " "))
	}
	if node.Conditional {
		text += "?"
	}
	return text
}

// names lists tools as show does, by their names alone.
func names(tools *jsontree.Node) string {
	list := &jsontree.Node{Kind: jsontree.Array, Unknown: tools.Unknown}
	for _, tool := range tools.Items {
		name := jsontree.Node{}
		if known := tool.Get("name"); known != nil {
			name = *known
		}
		name.Conditional = tool.Conditional
		list.Items = append(list.Items, &name)
	}
	return show(list)
}
