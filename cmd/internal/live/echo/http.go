package echo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Handler serves MCP over HTTP in four ways: /plain answers each POST with JSON, and
// the SDK serves /mcp (with sessions), /stateless (the newer era) and /sse.
func (s Server) Handler() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.sdkServer() }
	routes := http.NewServeMux()
	routes.HandleFunc("POST /plain", s.servePlain)
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(server, nil))
	routes.Handle("/stateless", mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true}))
	routes.Handle("/sse", mcp.NewSSEHandler(server, nil))
	return routes
}

func (s Server) servePlain(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if bytes.Contains(body, []byte(`"tools/`)) && r.Header.Get("Mcp-Protocol-Version") == "" {
		http.Error(w, "the version header is missing", http.StatusBadRequest)
		return
	}
	switch data := s.respond(body); {
	case data != nil:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(data)
	case bytes.Contains(body, []byte(`"id"`)):
		<-r.Context().Done()
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}

// sdkServer serves the listed tools through the SDK, which speaks both eras.
func (s Server) sdkServer(versions ...string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: cmp.Or(s.Name, "echo"), Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: versions})
	var listed []*mcp.Tool
	if err := json.Unmarshal([]byte(cmp.Or(s.Tools, tools)), &listed); err != nil {
		panic(err)
	}
	for _, tool := range listed {
		server.AddTool(tool, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			data, refusal := s.call(request.Params.Name, request.Params.Arguments)
			if refusal != nil {
				return nil, refusal
			}
			result := &mcp.CallToolResult{}
			return result, json.Unmarshal(data, result)
		})
	}
	return server
}
