package mcpserver

import (
	"context"
	_ "embed" // for the guide
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/rules"
)

const (
	guideURI = "audit://guide"
	rulesURI = "audit://rules"
)

//go:embed guide.md
var guide string

func addResources(sdk *mcp.Server) {
	const markdown, json = "text/markdown", "application/json"
	sdk.AddResource(&mcp.Resource{URI: guideURI, Name: "guide", Description: "How to use this server while editing a project.", MIMEType: markdown},
		reader(markdown, func(string) (string, bool) { return guide, true }))
	sdk.AddResource(&mcp.Resource{URI: rulesURI, Name: "rules", Description: "Every rule, with its severity, remedy and an example.", MIMEType: json},
		reader(json, func(string) (string, bool) { return string(encode(rules.All())), true }))
	sdk.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: rulesURI + "/{+id}", Name: "rule", Description: "One rule, by a finding's `rule`.", MIMEType: json},
		reader(json, func(uri string) (string, bool) {
			id, _ := url.PathUnescape(strings.TrimPrefix(uri, rulesURI+"/"))
			record, ok := rules.Lookup(id)
			return string(encode(record)), ok
		}))
}

func reader(mediaType string, read func(uri string) (string, bool)) mcp.ResourceHandler {
	return func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		uri := request.Params.URI
		text, ok := read(uri)
		if !ok {
			return nil, mcp.ResourceNotFoundError(uri)
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: mediaType, Text: text}}}, nil
	}
}
