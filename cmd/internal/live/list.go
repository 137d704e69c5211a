package live

import (
	"context"
	"fmt"
	"slices"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// The limits of one tool list.
const (
	maxPages    = 10_000
	maxListSize = source.MaxFileSize
	// listTimeouts is how long all pages together may take, in timeouts of one answer.
	listTimeouts = 5
)

// Tools returns the tools of all pages as a JSON array, with their schemas as the server
// sent them. Keys are sorted, since some servers give them in a new order each time.
func (c *Client) Tools(ctx context.Context) ([]byte, error) {
	t := c.target
	if t.settings.IsACP() {
		return nil, fault.At(t.Position(),
			"%q speaks ACP, which has no tool listing; check it with `probes` and `audit drift --against %s`, or with `audit run`", t.Name, t.Name)
	}
	badPaging := func(format string, args ...any) error {
		return t.serverError(WrongProtocol, fmt.Sprintf(format, args...), nil).advise("fix the paging of its tools/list")
	}
	limit := listTimeouts * t.timeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, t.serverError(Unreachable, fmt.Sprintf("its tool list did not end within %v", limit), nil).
		advise("fix the paging of its tools/list; if it is only slow, raise `timeout`"))
	defer cancel()
	c.link.diagnostics.update(func() { c.link.diagnostics.toolsChanged = false })
	tools := &jsontree.Node{Kind: jsontree.Array}
	seen, size := map[string]bool{}, 0
	for cursor := (*string)(nil); ; {
		answer, err := c.ask(ctx, "tools/list", 0, func(ctx context.Context) (reply, error) { return c.session.list(ctx, cursor) })
		if err != nil {
			return nil, c.unanswered(err)
		}
		page, err := readPage(answer)
		if err != nil {
			return nil, t.serverError(WrongProtocol, err.Error(), c.link)
		}
		next := page.Get("nextCursor")
		if cursor != nil && *cursor == "" && startsOver(page, tools) {
			break
		}
		if tools.Items = append(tools.Items, page.Get("tools").Items...); !next.Is(jsontree.String) {
			break
		}
		if size += len(answer.result); seen[next.Text] {
			return nil, badPaging("it repeats the cursor %q, so its tool list never ends", next.Text)
		} else if len(seen) >= maxPages || size > maxListSize {
			return nil, badPaging("its tool list passes the limit of %d pages or %d MiB", maxPages, maxListSize>>20)
		}
		cursor, seen[next.Text] = &next.Text, true
	}
	return []byte(t.Secrets.hideInListing(tools).String()), nil
}

// startsOver reports whether the page after an empty cursor has nothing new. Such a server meant "" as the end.
func startsOver(page, listed *jsontree.Node) bool {
	names := map[string]bool{}
	for _, tool := range listed.Items {
		names[tool.Get("name").Str()] = true
	}
	tools := page.Get("tools").Items
	hasNew := slices.ContainsFunc(tools, func(tool *jsontree.Node) bool { return !names[tool.Get("name").Str()] })
	return !hasNew && (len(tools) > 0 || page.Get("nextCursor").Str() == "")
}

// ToolsChanged reports whether the server has announced a change since Tools was last called.
func (c *Client) ToolsChanged() (changed bool) {
	c.link.diagnostics.update(func() { changed = c.link.diagnostics.toolsChanged })
	return changed
}

func readPage(answer reply) (*jsontree.Node, error) {
	if answer.rpcError != nil {
		return nil, fmt.Errorf("it answers tools/list with the error %q", answer.rpcError.Message)
	}
	page, err := answer.parse()
	switch cursor := page.Get("nextCursor"); {
	case err != nil:
		return nil, fmt.Errorf("its answer to tools/list is not usable: %w", err)
	case !isComplete(page):
		return nil, fmt.Errorf("its answer to tools/list has the `resultType` %s", page.Get("resultType"))
	case !page.Get("tools").Is(jsontree.Array):
		return nil, fmt.Errorf("its answer to tools/list has no list of `tools`")
	case cursor != nil && !cursor.Is(jsontree.String) && !cursor.Is(jsontree.Null):
		return nil, fmt.Errorf("its `nextCursor` is %s, which is not a string", cursor)
	}
	return page, nil
}
