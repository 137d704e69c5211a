package live

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"audit/internal/jsontree"
)

// A Response is a server's answer to a call, in the form of an MCP tool result.
type Response struct {
	// Root has `isError`, `content` and `structuredContent`. Where the server
	// sent no structured content, the first text that is JSON stands for it.
	Root *jsontree.Node
	// Structured is true when the server itself sent the structured content.
	Structured bool
}

func newResponse(answer reply, acp bool) (*Response, error) {
	if answer.rpcError != nil {
		return refusalResponse(*answer.rpcError), nil
	}
	result, err := answer.parse()
	if err != nil {
		return nil, err
	}
	isToolResult := result.Get("content").Is(jsontree.Array) || result.Get("structuredContent") != nil
	switch {
	case result.Get("resultType").Str() == "input_required" && !acp:
		return nil, errors.New("it asks for input, which audit cannot give")
	case !isComplete(result) && !acp:
		return nil, fmt.Errorf("it has the `resultType` %s, which audit did not ask for", Clip(result.Get("resultType").String(), 40))
	case !isToolResult && !acp && !result.Is(jsontree.Object):
		return nil, errors.New("it is not an object")
	case !isToolResult && (acp || len(result.Members) > 0):
		// A bare value is the tool's data, and is also kept where the server put it.
		root := &jsontree.Node{Kind: jsontree.Object, Members: slices.Clone(result.Members)}
		root.Set("structuredContent", result)
		return &Response{Root: root, Structured: acp}, nil
	}
	return ResponseOf(result), nil
}

// isComplete reports whether a result is the final one. Older revisions have no `resultType`.
func isComplete(result *jsontree.Node) bool {
	kind := result.Get("resultType")
	return kind == nil || kind.Is(jsontree.Null) || kind.Str() == "complete"
}

// ResponseOf reads a tool result, which must be an object.
func ResponseOf(result *jsontree.Node) *Response {
	r := &Response{Root: result}
	if structured := result.Get("structuredContent"); structured != nil && !structured.Is(jsontree.Null) {
		r.Structured = true
		return r
	}
	for _, text := range r.texts() {
		if parsed, err := jsontree.ParseBytes("", []byte(text)); err == nil && json.Valid([]byte(text)) {
			result.Set("structuredContent", parsed)
			break
		}
	}
	return r
}

// Refusal returns a failed response with a message, to stand for one that never came.
func Refusal(message string) *Response { return refusalResponse(jsonrpc.Error{Message: message}) }

// refusalResponse presents a JSON-RPC error as a failed result, with the error under `error`.
func refusalResponse(failure jsonrpc.Error) *Response {
	type text struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	for {
		data, _ := json.Marshal(map[string]any{"isError": true, "content": []text{{"text", failure.Message}}, "error": failure})
		if root, err := jsontree.ParseBytes("", data); err == nil {
			return ResponseOf(root)
		}
		failure.Data = nil // it nests too deeply
	}
}

// At returns the value at a dotted path from the root, or nil.
func (r *Response) At(path string) *jsontree.Node { return Descend(r.Root, path) }

// Descend returns the value at a dotted path, or nil. Numbers index an array, and `length` counts it.
func Descend(node *jsontree.Node, path string) *jsontree.Node {
	if path == "" {
		return node
	}
	for step := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(node.Elements()) {
			node = node.Items[index]
		} else if step == "length" && node.Is(jsontree.Array) {
			node = jsontree.NewNumber(float64(len(node.Items)), node.At)
		} else {
			node = node.Get(step)
		}
	}
	return node
}

// Spell gives a string as it is, and any other value as JSON.
func Spell(node *jsontree.Node) string {
	if node.Is(jsontree.String) {
		return node.Text
	}
	return node.String()
}

// Body returns the tool's data: its structured content, or else its content.
func (r *Response) Body() *jsontree.Node {
	if structured := r.Root.Get("structuredContent"); structured != nil && !structured.Is(jsontree.Null) {
		return structured
	}
	return cmp.Or(r.Root.Get("content"), r.Root)
}

// OwesOutput reports whether a tool's output schema applies to the response. An error result need not have structured content, but what it has must fit.
func (r *Response) OwesOutput() bool { return r.Structured || !r.Root.Get("isError").IsTrue() }

// Failed reports whether the response, or anything under its `data` or `result`, says that the call failed.
func (r *Response) Failed() bool { return r.Root.Get("isError").IsTrue() || len(r.failures()) > 0 }

// failures returns the objects that say so, outermost first.
func (r *Response) failures() []*jsontree.Node {
	var found []*jsontree.Node
	var visit func(node *jsontree.Node, isPayload bool)
	visit = func(node *jsontree.Node, isPayload bool) {
		if success := node.Get("success"); success.Is(jsontree.Bool) && !success.IsTrue() || node.Get("isError").IsTrue() {
			found = append(found, node)
		}
		for _, item := range node.Elements() {
			visit(item, isPayload)
		}
		for _, member := range node.Members {
			if isPayload || member.Key == "data" || member.Key == "result" {
				visit(member.Value, true)
			}
		}
	}
	if structured := r.Root.Get("structuredContent"); structured != nil {
		visit(structured, false)
	}
	return found
}

// statusObjects returns the objects whose `error` and `message` tell the outcome, the most telling first.
func (r *Response) statusObjects() []*jsontree.Node {
	statusObjects := r.failures()
	slices.Reverse(statusObjects)
	structured := r.Root.Get("structuredContent")
	if len(statusObjects) > 0 && structured.Get("success").IsTrue() {
		// The words of an outer success say nothing about the failure within.
		return statusObjects
	}
	return append(statusObjects, structured, structured.Get("result"), structured.Get("data"))
}

// ErrorText returns the error or error code that the response names, or "".
func (r *Response) ErrorText() string {
	return strings.Join(r.words("error", "errorCode", "code"), ": ")
}

// Note returns the response's `message`. A response that is only text has that text as its message.
func (r *Response) Note() string {
	words := r.words("message")
	if len(words) == 0 && (r.Failed() && r.ErrorText() == "" || !r.Body().Is(jsontree.Object) && r.Body() == r.Root.Get("content")) {
		words = r.texts()
	}
	return strings.Join(words, "; ")
}

// Message returns all that the response says about its outcome, and none of its data.
func (r *Response) Message() string {
	parts := []string{r.ErrorText(), r.Note()}
	if r.Failed() {
		for _, text := range r.texts() {
			if !json.Valid([]byte(text)) && !strings.Contains(parts[1], text) {
				parts = append(parts, text)
			}
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// words collects the distinct strings under some keys of the statusObjects.
func (r *Response) words(keys ...string) []string {
	var words []string
	for _, status := range r.statusObjects() {
		for _, key := range keys {
			value := status.Get(key)
			for _, word := range []string{value.Str(), value.Get("code").Str(), value.Get("message").Str()} {
				if word != "" && !slices.Contains(words, word) && (key != "code" || r.Failed()) {
					words = append(words, word)
				}
			}
		}
	}
	return words
}

// Text returns the whole response as text: its text content, or else its data as JSON.
func (r *Response) Text() string {
	if texts := r.texts(); len(texts) > 0 {
		return strings.Join(texts, "\n")
	}
	return Spell(r.Body())
}

func (r *Response) texts() []string {
	var texts []string
	for _, item := range r.Root.Get("content").Elements() {
		if text := item.Get("text").Str(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
