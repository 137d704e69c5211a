// Package listing is what the language front ends are asked, and what they answer.
package listing

import (
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/rules"
)

// A Request asks for the tools of one surface.
type Request struct {
	Files *source.Set
	// Paths are the files to look for tools in: sorted, and at least one.
	Paths []string
	// Place tells where a config key such as "export" was written, for errors.
	Place func(key string) rules.Position

	Assume Assumptions

	// Export names the TypeScript value that holds the tools. Without it they are discovered.
	Export string
	// ZodMajor, if set, replaces the major version of zod that the project has.
	ZodMajor int

	// The C++ settings. The two method names are never empty.
	Register, Registry       string
	NameMethod, SchemaMethod string
	Defines                  map[string]string
}

// Assumptions say how the server is started.
type Assumptions struct {
	// Env, unless it is nil, is the whole environment: a variable that it lacks is unset.
	Env map[string]string
	// Args, unless it is nil, holds the arguments after the program's name.
	Args []string
}

// A Result is a surface's tool list as its server would send it.
type Result struct {
	// Tools is an array of objects with name, description, inputSchema and so on.
	// An item is Conditional when the tool is not always served, and the array
	// has an Unknown when there may be more tools. Its place is where a new tool belongs.
	// Unknown parts and repeated names are reported by the caller.
	Tools *jsontree.Node
	// Guesses are further tools that were recognised by their shape, since the way to the
	// list could not be followed. The Unknown of Tools, if there is one, says where it was lost.
	Guesses []*jsontree.Node
	// SharesCauses asks for one finding where one cause leaves several tools unknown, as a registry does.
	SharesCauses bool
	// Findings holds what only the front end can see, such as a class that is not served.
	Findings []rules.Finding
	// Functions, if set, finds the functions that serve the tools. That saves a second start-up.
	Functions func() []Function
	// Handlers, if set, follows calls into those functions, from the start-up that has run.
	Handlers func(dispatch.Server) (dispatch.Receiver, error)
}

// A Function is the code that serves a tool.
type Function struct {
	Tool, Name string
	At         source.Span
	// Parameters are its own. TakesAny is set if it takes other names too.
	Parameters []string
	TakesAny   bool
	// Roots are the folders from which its program imports.
	Roots []string
}
