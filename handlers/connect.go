package handlers

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"audit/extract"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
)

// followFirstHop reads the surface, opens the front ends that the route names, and follows the tools.
func (c *check) followFirstHop(files *source.Set, surfaceNamed func(string) (*extract.Surface, error)) error {
	senders, err := c.senders(files)
	if err != nil {
		return err
	}
	c.allSends = func() ([]send, error) { return findSends(files, senders) }
	farEnd := sync.OnceValues(func() (*hop, error) { return c.openFarEnd(files) })
	isDirect := len(c.route.Files) > 0 && len(senders) == 0
	return parallel.Do(
		func() (err error) {
			if c.route.Surface != "" {
				c.surface, err = surfaceNamed(c.route.Surface)
			}
			switch {
			case err != nil || c.surface == nil && len(senders) > 0:
				return err
			case c.surface == nil:
				return errors.New("there is no surface and no send, so nothing would be checked; pass a surface, or a route with `sends`")
			case isDirect:
				c.first, err = farEnd()
			default:
				c.first, err = c.openServer(files, senders)
			}
			if err != nil {
				return err
			}
			return c.followTools()
		},
		func() (err error) {
			if isDirect {
				_, err = farEnd()
			} else if len(senders) > 0 {
				if c.far, err = farEnd(); err == nil {
					c.far.probeName(dispatch.Call{}) // this parses the dispatch, for which all commands would wait
				}
			}
			return err
		},
	)
}

func (c *check) senders(files *source.Set) ([]dispatch.Sender, error) {
	var senders []dispatch.Sender
	for _, settings := range c.route.Sends {
		paths, err := files.Select(settings.Files, c.excluded(), settings.ItemsAt("files"))
		if err != nil {
			return nil, err
		}
		if paths = slices.DeleteFunc(paths, lang.IsTest); len(paths) == 0 && len(settings.Files) > 0 {
			return nil, fault.At(settings.At("files"), "these files are all tests, whose sends do not count; name the server's source")
		}
		senders = append(senders, dispatch.Sender{Call: settings.Call, Paths: paths, Arguments: settings.Positions(), At: settings.At("call")})
	}
	return senders, nil
}

func (c *check) excluded() []string { return slices.Concat(c.Exclude, c.route.Exclude) }

func (c *check) openServer(files *source.Set, senders []dispatch.Sender) (*hop, error) {
	server := dispatch.Server{Senders: senders}
	if through := c.route.Through; through != nil {
		paths, err := files.Select(through.Files, c.excluded(), through.ItemsAt("files"))
		if err != nil {
			return nil, err
		}
		server.Through = &dispatch.Through{
			Member: through.Member, Function: through.Function, Paths: paths, Arguments: through.Positions(), At: c.route.At("through"),
		}
	}
	receiver, err := dispatch.HandlersOf(c.surface, server, c.route.At("surface"))
	return &hop{receiver: receiver}, err
}

func (c *check) openFarEnd(files *source.Set) (*hop, error) {
	route := c.route
	paths, err := files.Select(route.Files, c.excluded(), route.ItemsAt("files"))
	if err != nil {
		return nil, err
	}
	farEnd := dispatch.FarEnd{Files: files, Paths: paths, AnyCase: route.AnyCase, Defines: route.Defines}
	for i, entry := range route.Entries {
		farEnd.Entries = append(farEnd.Entries, entry.Dispatch())
		farEnd.Entries[i].At = route.ItemsAt("entries")(i)
	}
	receiver, err := dispatch.FrontEnds.FarEnd(farEnd, route.At("files"))
	return &hop{receiver: receiver, copies: route.Copies, local: route.Local}, err
}

func findSends(files *source.Set, senders []dispatch.Sender) ([]send, error) {
	var all []send
	for _, sender := range senders {
		if len(sender.Paths) == 0 {
			continue
		}
		found, err := dispatch.FrontEnds.Sends(files, sender)
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			s.Via = cmp.Or(s.Via, sender.Call)
			all = append(all, s)
		}
	}
	return all, nil
}
