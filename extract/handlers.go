package extract

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/rules"
)

// Code is the source that serves and sends calls. It is how the handlers
// package reaches the front ends, and no part of the stable API.
type Code struct{ Files *source.Set }

// Server returns the handlers of a surface that Read gave. At is the place of any error.
func (Code) Server(surface *Surface, server dispatch.Server, at rules.Position) (dispatch.Receiver, error) {
	if surface.handlers != nil {
		return surface.handlers(server)
	}
	open := frontEndOf(surface.spec.Language).server
	if open == nil {
		return nil, fault.At(at, "cannot find the handlers of surface %q from its %s declarations; under `handlers` in the config, name them with `files` and `entries`",
			surface.Name, surface.spec.Language)
	}
	return open(surface.request, server)
}

// Sends returns every send in a sender's files.
func (c Code) Sends(sender dispatch.Sender) ([]dispatch.Send, error) {
	var all []dispatch.Send
	example, isFollowed := sender.Paths[0], false
	byLanguage := groupByLanguage(sender.Paths)
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		find := frontEndOf(language).sends
		if find == nil {
			continue
		}
		sender.Paths, isFollowed = byLanguage[language], true
		found, err := find(c.Files, sender)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if !isFollowed {
		return nil, fault.At(sender.At, "cannot follow sends in the language of %s; point `files` at the server's source", example)
	}
	return all, nil
}

// FarEnd returns the code that receives a bridge's commands. At is the place of any error.
// A folder's glob matches files of several languages; the far end is in the one whose files name its entries.
func (c Code) FarEnd(farEnd dispatch.FarEnd, at rules.Position) (dispatch.Receiver, error) {
	byLanguage := groupByLanguage(farEnd.Paths)
	delete(byLanguage, "")
	if len(byLanguage) == 0 {
		return nil, fault.At(at, "cannot follow handlers in the language of %s; point `files` at the far end's source", farEnd.Paths[0])
	}
	languages := slices.Sorted(maps.Keys(byLanguage))
	chosen, example := languages[0], ""
	for _, language := range languages {
		i := slices.IndexFunc(byLanguage[language], func(name string) bool { return len(languages) > 1 && c.namesEntry(name, farEnd.Entries) })
		if i >= 0 && example != "" {
			return nil, fault.At(at, "both %s and %s name an entry; narrow `files` to the far end's language", example, byLanguage[language][i])
		} else if i >= 0 {
			chosen, example = language, byLanguage[language][i]
		}
	}
	farEnd.Files, farEnd.Paths = c.Files, byLanguage[chosen]
	return frontEndOf(chosen).farEnd(farEnd)
}

func (c Code) namesEntry(name string, entries []dispatch.Entry) bool {
	file, err := c.Files.Read(name)
	if err != nil {
		return false // the front end reports that, if it needs the file
	}
	return slices.ContainsFunc(entries, func(entry dispatch.Entry) bool {
		return slices.ContainsFunc(slices.Concat(entry.Functions, entry.Registers, entry.Attributes, entry.Classes), func(written string) bool {
			word := written[strings.LastIndexAny(written, ".:")+1:]
			if !strings.Contains(file.Text, word) {
				return false
			}
			code := mask.Code.Of(file)
			return regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).MatchString(code)
		})
	})
}
