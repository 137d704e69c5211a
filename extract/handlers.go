package extract

import (
	cpphandlers "audit/extract/internal/cpp/handlers"
	"audit/extract/internal/csharp"
	"audit/extract/internal/listing"
	pyhandlers "audit/extract/internal/python/handlers"
	tshandlers "audit/extract/internal/typescript/handlers"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/rules"
)

// A handlerFrontEnd is what a language can tell about handlers. It may lack any part.
type handlerFrontEnd struct {
	// server follows the tools that the same request lists.
	server func(listing.Request, dispatch.Server) (dispatch.Receiver, error)
	// sends returns every send in the sender's paths, through wrappers.
	sends  func(*source.Set, dispatch.Sender) ([]dispatch.Send, error)
	farEnd func(dispatch.FarEnd) (dispatch.Receiver, error)
}

func handlerFrontEndOf(language string) handlerFrontEnd {
	if language == lang.JavaScript.Name {
		language = lang.TypeScript.Name
	}
	return map[string]handlerFrontEnd{
		lang.TypeScript.Name: {tshandlers.Server, tshandlers.Sends, tshandlers.FarEnd},
		lang.Python.Name:     {pyhandlers.Server, pyhandlers.Sends, pyhandlers.FarEnd},
		lang.CSharp.Name:     {farEnd: csharp.FarEnd},
		lang.CPP.Name:        {farEnd: cpphandlers.FarEnd},
	}[language]
}

// Code is the source that serves and sends calls. It is how the handlers
// package reaches the front ends, and no part of the stable API.
type Code struct{ Files *source.Set }

// Server returns the handlers of a surface that Read gave. At is the place of any error.
func (Code) Server(surface *Surface, server dispatch.Server, at rules.Position) (dispatch.Receiver, error) {
	open := handlerFrontEndOf(surface.spec.Language).server
	if open == nil {
		return nil, fault.At(at, "cannot find the handlers of surface %q from its %s declarations; under `handlers` in the config, name them with `files` and `entries`",
			surface.Name, surface.spec.Language)
	}
	return open(surface.request, server)
}

// Sends returns every send in a sender's files.
func (c Code) Sends(sender dispatch.Sender) ([]dispatch.Send, error) {
	language, paths := mainLanguage(sender.Paths)
	find := handlerFrontEndOf(language).sends
	if find == nil {
		return nil, fault.At(sender.At, "cannot follow sends in the language of %s; point `files` at the server's source", paths[0])
	}
	sender.Paths = paths
	return find(c.Files, sender)
}

// FarEnd returns the code that receives a bridge's commands. At is the place of any error.
func (c Code) FarEnd(farEnd dispatch.FarEnd, at rules.Position) (dispatch.Receiver, error) {
	language, paths := mainLanguage(farEnd.Paths)
	open := handlerFrontEndOf(language).farEnd
	if open == nil {
		return nil, fault.At(at, "cannot follow handlers in the language of %s; point `files` at the far end's source", paths[0])
	}
	farEnd.Files, farEnd.Paths = c.Files, paths
	return open(farEnd)
}

// mainLanguage returns the language of most of some files, and those files. A folder's glob matches others too.
func mainLanguage(paths []string) (string, []string) {
	byLanguage := map[string][]string{}
	main := ""
	for _, name := range paths {
		language := handlerLanguageOf(name)
		byLanguage[language] = append(byLanguage[language], name)
		if language != "" && (main == "" || len(byLanguage[language]) > len(byLanguage[main])) {
			main = language
		}
	}
	return main, byLanguage[main]
}

func handlerLanguageOf(name string) string {
	switch language := lang.Of(name); language {
	case lang.TypeScript, lang.JavaScript:
		return lang.TypeScript.Name
	case lang.CPP, lang.Python, lang.CSharp:
		return language.Name
	}
	return ""
}
