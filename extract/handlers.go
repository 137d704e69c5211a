package extract

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/rules"
)

func init() { dispatch.FrontEnds.Sends, dispatch.FrontEnds.FarEnd = findSends, openFarEnd }

// handlersOf returns the way to the handlers of the tools that a request has listed.
func handlersOf(spec Spec, request listing.Request, result listing.Result) dispatch.Served {
	resume, open := result.Handlers, frontEndOf(spec.Language).server
	return dispatch.ServedBy(func(server dispatch.Server, at rules.Position) (dispatch.Receiver, error) {
		switch {
		case resume != nil:
			return resume(server)
		case open != nil:
			return open(request, server)
		}
		return nil, fault.At(at, "cannot find the handlers of surface %q from its %s declarations; "+
			"under `handlers` in the config, name them with `files` and `entries`, as `audit init` does", spec.Name, spec.Language)
	})
}

func findSends(files *source.Set, sender dispatch.Sender) ([]dispatch.Send, error) {
	var all []dispatch.Send
	example, isFollowed := sender.Paths[0], false
	byLanguage := groupByLanguage(sender.Paths)
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		find := frontEndOf(language).sends
		if find == nil {
			continue
		}
		sender.Paths, isFollowed = byLanguage[language], true
		found, err := find(files, sender)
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

// openFarEnd picks the language whose files name the entries, since a folder's glob matches files of several.
func openFarEnd(farEnd dispatch.FarEnd, at rules.Position) (dispatch.Receiver, error) {
	byLanguage := groupByLanguage(farEnd.Paths)
	delete(byLanguage, "")
	if len(byLanguage) == 0 {
		return nil, fault.At(at, "cannot follow handlers in the language of %s; point `files` at the far end's source", farEnd.Paths[0])
	}
	languages := slices.Sorted(maps.Keys(byLanguage))
	chosen, example := languages[0], ""
	for _, language := range languages {
		i := slices.IndexFunc(byLanguage[language], func(name string) bool { return len(languages) > 1 && namesEntry(farEnd.Files, name, farEnd.Entries) })
		if i >= 0 && example != "" {
			return nil, fault.At(at, "both %s and %s name an entry; narrow `files` to the far end's language", example, byLanguage[language][i])
		} else if i >= 0 {
			chosen, example = language, byLanguage[language][i]
		}
	}
	farEnd.Paths = byLanguage[chosen]
	return frontEndOf(chosen).farEnd(farEnd)
}

func namesEntry(files *source.Set, name string, entries []dispatch.Entry) bool {
	file, err := files.Read(name)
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
