// Package models joins the interpreter with the models of the libraries that it knows.
package models

import (
	"maps"

	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/node"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// virtualRoot is where code believes the project to lie, so that results do not depend on the checkout.
const virtualRoot = "/" + builtin.CheckoutName

// readers are the packages that are taken to change nothing that they are given. docs/typescript.md lists them.
var readers = []string{
	"ajv", "ajv-formats", "jsonschema", "@cfworker/json-schema", "assert", "yaml", "js-yaml",
	"debug", "pino", "winston", "chalk",
	"http", "https", "express", "fastify", "hono", "koa",
}

// packages returns the library models for one machine, by package name.
func packages(host node.Host) map[string]interp.Package {
	all := map[string]interp.Package{}
	maps.Copy(all, host.Packages())
	maps.Copy(all, zod.Packages(host.ZodMajor))
	return all
}

// NewMachine returns a machine with the standard library and the library models.
func NewMachine(files *source.Set, host node.Host) (*interp.Machine, *builtin.Library) {
	host = host.Started()
	library := builtin.New(host.Real)
	host.Define(library)
	return interp.New(interp.Options{
		Files:    files,
		Resolver: tssource.NewResolver(files),
		Root:     virtualRoot,
		Globals:  library.Global,
		Methods:  library.Method,
		Packages: packages(host),
		Readers:  readers,
		WriteTo:  host.WriteTo,
	}), library
}
