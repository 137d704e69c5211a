package discover

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"audit/extract/internal/listing"
	"audit/internal/source"

	"audit/internal/jsontree"
	"audit/rules"
)

// read evaluates a project, of which the files under lib/ are outside `files`.
func read(files map[string]string, request listing.Request) (listing.Result, error) {
	fsys := fstest.MapFS{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fsys[name] = &fstest.MapFile{Data: []byte(files[name])}
		if !strings.HasPrefix(name, "lib/") {
			request.Paths = append(request.Paths, name)
		}
	}
	request.Files, request.NameMethod, request.SchemaMethod = source.Wrap(fsys), "GetName", "BuildInputSchema"
	request.Place = func(key string) rules.Position { return rules.Position{File: "config#" + key} }
	return Tools(request)
}

// probe returns the value of the function result() in a snippet.
func probe(snippet string) (*jsontree.Node, error) {
	const tool = "\nstruct Probe { auto GetName() { return \"probe\"; } auto BuildInputSchema() { return std::vector{result()}; } };"
	result, err := read(map[string]string{"mixer.cpp": snippet + tool}, listing.Request{Defines: map[string]string{"STEREO": "1", "LEGACY": "false"}})
	if err != nil || len(result.Tools.Items) == 0 {
		return nil, err
	}
	schema := result.Tools.Items[len(result.Tools.Items)-1].Get("inputSchema")
	if len(schema.Elements()) == 1 {
		return schema.Items[0], nil
	}
	return schema, nil
}

// show spells JSON with sorted keys. What is unknown is ?, what is conditional has a ~ before it, and ... stands for more parts.
func show(n *jsontree.Node) string {
	if n == nil {
		return "nothing"
	}
	text := n.Text
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	for _, member := range n.Members {
		parts = append(parts, strconv.Quote(member.Key)+":"+show(member.Value))
	}
	if n.Kind == jsontree.Object {
		slices.Sort(parts)
	}
	if n.Unknown != nil {
		parts = append(parts, "...")
	}
	switch n.Kind {
	case jsontree.UnknownKind:
		text = "?"
	case jsontree.String:
		text = strconv.Quote(n.Text)
	case jsontree.Array:
		text = "[" + strings.Join(parts, ",") + "]"
	case jsontree.Object:
		text = "{" + strings.Join(parts, ",") + "}"
	}
	if n.Conditional {
		return "~" + text
	}
	return text
}
