package live

import (
	"context"
	"fmt"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// The limits of one tool list.
const (
	maxPages    = 10_000
	maxListSize = source.MaxFileSize
)

// Tools returns the tools of all pages as a JSON array, with their schemas as the server
// sent them. Keys are sorted, since some servers give them in a new order each time.
func (c *Client) Tools(ctx context.Context) ([]byte, error) {
	t := c.target
	if t.settings.IsACP() {
		return nil, fault.At(t.Position(), "%q speaks ACP, which has no tool listing; check it with `probes` and `audit drift --against %s`, or with `audit run`", t.Name, t.Name)
	}
	tools := &jsontree.Node{Kind: jsontree.Array}
	seen, size := map[string]bool{}, 0
	for cursor := ""; ; {
		answer, err := c.ask(ctx, "tools/list", 0, func(ctx context.Context) (reply, error) { return c.session.list(ctx, cursor) })
		if err != nil {
			return nil, c.unanswered(err)
		}
		page, err := readPage(answer)
		if err != nil {
			return nil, t.trouble(WrongProtocol, err.Error(), c.link)
		}
		tools.Items = append(tools.Items, page.Get("tools").Items...)
		cursor, size = page.Get("nextCursor").Str(), size+len(answer.result)
		switch {
		case cursor == "":
			return []byte(t.Secrets.hideInListing(tools).String()), nil
		case seen[cursor]:
			return nil, t.trouble(WrongProtocol, fmt.Sprintf("it repeats the cursor %q, so its tool list never ends", cursor), nil).advise("mend the paging of its tools/list")
		case len(seen) >= maxPages || size > maxListSize:
			return nil, t.trouble(WrongProtocol, fmt.Sprintf("its tool list passes the limit of %d pages or %d MiB", maxPages, maxListSize>>20), nil).advise("mend the paging of its tools/list")
		}
		seen[cursor] = true
	}
}

func readPage(answer reply) (*jsontree.Node, error) {
	if answer.refusal != nil {
		return nil, fmt.Errorf("it answers tools/list with the error %q", answer.refusal.Message)
	}
	page, err := answer.parse()
	switch cursor := page.Get("nextCursor"); {
	case err != nil:
		return nil, fmt.Errorf("its answer to tools/list is not usable: %w", err)
	case !page.Get("tools").Is(jsontree.Array):
		return nil, fmt.Errorf("its answer to tools/list has no list of `tools`")
	case cursor != nil && !cursor.Is(jsontree.String) && !cursor.Is(jsontree.Null):
		return nil, fmt.Errorf("its `nextCursor` is %s, which is not a string", cursor)
	}
	return page, nil
}
