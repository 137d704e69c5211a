package extract

import (
	cpp "audit/extract/internal/cpp/discover"
	cpphandlers "audit/extract/internal/cpp/handlers"
	"audit/extract/internal/csharp"
	"audit/extract/internal/listing"
	pyhandlers "audit/extract/internal/python/handlers"
	pytests "audit/extract/internal/python/tests"
	"audit/extract/internal/testcalls"
	typescript "audit/extract/internal/typescript/discover"
	tshandlers "audit/extract/internal/typescript/handlers"
	tstests "audit/extract/internal/typescript/tests"
	"audit/internal/dispatch"
	"audit/internal/lang"
	"audit/internal/source"
)

// A frontEnd is what can be read in one language. It may lack any part.
type frontEnd struct {
	tools func(listing.Request) (listing.Result, error)
	// server follows the tools that the same request lists, unless the result has Handlers for that.
	server func(listing.Request, dispatch.Server) (dispatch.Receiver, error)
	// sends returns every send in the sender's paths, through wrappers.
	sends  func(*source.Set, dispatch.Sender) ([]dispatch.Send, error)
	farEnd func(dispatch.FarEnd) (dispatch.Receiver, error)
	// tests returns the calls in each of some test files.
	tests func(testcalls.Request) ([][]testcalls.Call, error)
}

func frontEndOf(language string) frontEnd {
	switch lang.FamilyOf(language) {
	case lang.TypeScript.Name:
		return frontEnd{typescript.Tools, tshandlers.Server, tshandlers.Sends, tshandlers.FarEnd, tstests.Calls}
	case lang.Python.Name:
		return frontEnd{tools: pyhandlers.Tools, sends: pyhandlers.Sends, farEnd: pyhandlers.FarEnd, tests: pytests.Calls}
	case lang.CPP.Name:
		return frontEnd{tools: cpp.Tools, farEnd: cpphandlers.FarEnd}
	case lang.CSharp.Name:
		return frontEnd{farEnd: csharp.FarEnd}
	case "json":
		return frontEnd{tools: jsonTools}
	}
	return frontEnd{}
}

// groupByLanguage sorts files by the name of their front end. Those that have none are under "".
func groupByLanguage(paths []string) map[string][]string {
	byLanguage := map[string][]string{}
	for _, name := range paths {
		family := ""
		if language := lang.Of(name); language != nil && frontEndOf(language.Name).farEnd != nil {
			family = lang.FamilyOf(language.Name)
		}
		byLanguage[family] = append(byLanguage[family], name)
	}
	return byLanguage
}
