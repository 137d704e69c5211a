package typescript

import (
	"maps"

	"audit/extract/internal/typescript/builtin"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/node"
	"audit/extract/internal/typescript/zod"
	"audit/internal/resolve"
	"audit/internal/source"
)

// virtualRoot is where code believes the project to lie, so that results do not depend on the checkout.
const virtualRoot = "/project"

// packages returns the library models for one machine, by package name.
func packages(host node.Host) map[string]interp.Package {
	all := map[string]interp.Package{}
	maps.Copy(all, host.Packages())
	maps.Copy(all, zod.Packages())
	return all
}

// newMachine returns a machine with the standard library and the library models.
func newMachine(files *source.Set, host node.Host) (*interp.Machine, *builtin.Library) {
	library := builtin.New(host.Real)
	host.Define(library)
	return interp.New(interp.Options{
		Files:    files,
		Resolver: resolve.NewTypeScript(files),
		Root:     virtualRoot,
		Globals:  library.Global,
		Methods:  builtin.Method,
		Packages: packages(host),
		Readers:  []string{"ajv", "ajv-formats", "jsonschema", "@cfworker/json-schema", "assert", "debug", "pino", "winston", "chalk", "yaml", "js-yaml"},
	}), library
}
