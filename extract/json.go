package extract

import (
	"audit/extract/internal/listing"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Decode reads a surface from JSON: a tools/list result, a whole JSON-RPC reply,
// or a bare array of tools. The name is the surface's, and the file of its positions.
func Decode(name string, data []byte) (*Surface, error) {
	file, err := source.NewFile(name, data)
	if err != nil {
		return nil, err
	}
	tools, err := toolList(file)
	if err != nil {
		return nil, err
	}
	surface := assemble(name, savedList(tools))
	surface.IsSnapshot = true
	return surface, nil
}

// jsonTools joins the lists of several files, such as the pages of one answer.
func jsonTools(request listing.Request) (listing.Result, error) {
	all := &jsontree.Node{Kind: jsontree.Array}
	for _, path := range request.Paths {
		file, err := request.Files.Read(path)
		if err != nil {
			return listing.Result{}, err
		}
		tools, err := toolList(file)
		if err != nil {
			return listing.Result{}, err
		}
		// Only the last page tells whether more follow.
		all.Items, all.At, all.Unknown = append(all.Items, tools.Items...), all.At.Or(tools.At), tools.Unknown
	}
	return savedList(all), nil
}

func toolList(file *source.File) (*jsontree.Node, error) {
	node, err := jsontree.Parse(file)
	if err != nil {
		return nil, err
	}
	if failure := node.Get("error"); failure != nil && node.Get("jsonrpc") != nil {
		return nil, fault.At(failure.At.Position(), "this is a JSON-RPC error, not a tool list; save the server's answer again")
	}
	if result := node.Get("result"); result != nil {
		node = result
	}
	list := node.Get("tools")
	switch {
	case node.Is(jsontree.Array):
		list = node
	case list == nil && node.Get("inputSchema") != nil:
		list = &jsontree.Node{Kind: jsontree.Array, At: node.At, Items: []*jsontree.Node{node}}
	case !list.Is(jsontree.Array):
		return nil, fault.At(node.At.Position(), `this is no tool list; expected {"tools": [...]}, a JSON-RPC reply with that result, or an array of tools`)
	}
	if cursor := node.Get("nextCursor"); cursor.Str() != "" {
		list.Unknown = &jsontree.Unknown{At: cursor.At, Reason: "this is one page of a longer list; save the other pages too"}
	}
	if partial := node.Get("_meta", metaUnresolved); len(partial.Elements()) > 0 {
		list.Unknown = &jsontree.Unknown{At: partial.At, Reason: snapshotUnknown}
	}
	for _, tool := range list.Items {
		restoreMarks(tool)
	}
	return list, nil
}
