package live

import (
	"context"
	"fmt"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
)

// identify makes sure that this is the server that the config expects.
func (c *Client) identify(ctx context.Context) error {
	expect, name := c.target.settings.Expect, c.session.serverName()
	if expect.Name != "" && name != expect.Name {
		return c.wrongServer(ctx, fmt.Sprintf("its name is not %q", expect.Name))
	}
	probe := expect.Probe
	if probe == nil {
		return nil
	}
	response, err := c.Call(ctx, probe.Tool, probe.Arguments, 0)
	if err != nil {
		return c.unanswered(err)
	}
	found, what := jsontree.NewString(response.Text(), source.Span{}), "the answer"
	if probe.Path != "" {
		found, what = response.At(probe.Path), probe.Path
	}
	shown := c.target.Secrets.Excerpt(found.String())
	switch {
	case response.Failed():
		return c.wrongServer(ctx, fmt.Sprintf("the call of %q failed: %s", probe.Tool, c.target.Secrets.Excerpt(response.Message())))
	case found == nil:
		return c.wrongServer(ctx, fmt.Sprintf("the answer of %q has no %s: %s", probe.Tool, what, c.target.Secrets.Excerpt(response.Body().String())))
	case probe.Equals != nil && !jsontree.Equal(found, probe.Equals):
		return c.wrongServer(ctx, fmt.Sprintf("%s of %q is %s, not %s", what, probe.Tool, shown, probe.Equals))
	case !strings.Contains(Spell(found), probe.Includes):
		return c.wrongServer(ctx, fmt.Sprintf("%s of %q is %s, which lacks %q", what, probe.Tool, shown, probe.Includes))
	}
	return nil
}

// wrongServer lists what was found instead.
func (c *Client) wrongServer(ctx context.Context, cause string) error {
	found := "a server that gives no name"
	if name := c.session.serverName(); name != "" {
		found = fmt.Sprintf("the server %q", name)
	}
	listing, _ := c.Tools(ctx)
	if tools, _ := jsontree.ParseBytes("", listing); len(tools.Elements()) > 0 {
		var names []string
		for _, tool := range tools.Items {
			names = append(names, tool.Get("name").Str())
		}
		found += ", with the tools " + spell.List(names, 8)
	}
	return c.target.serverError(WrongServer, cause+"\nfound instead: "+found, nil)
}
