package contracts

import (
	"path"
	"slices"

	"audit/contracts/internal/imports"
	"audit/contracts/internal/stdout"
	"audit/internal/fault"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/rules"
)

// A loadedModule is a file that a server loads.
type loadedModule struct {
	*stdout.Module
	path string
	// importedAt is no place for an entry point.
	importedAt source.Span
}

// checkStdout reports the writes to stdout in the contract's files, and in all that those load.
func (c *contract) checkStdout() (findings []rules.Finding, err error) {
	if !c.CleanStdout {
		return nil, nil
	}
	var modules []loadedModule
	seen := map[string]bool{}
	for _, name := range c.applicable() {
		if !stdout.CanRead(name) {
			return nil, fault.At(c.At("clean-stdout"), "cannot tell what %s writes; `clean-stdout` knows TypeScript, JavaScript and Python, so let `files` name the server's entry points", name)
		}
		modules, seen[name] = append(modules, loadedModule{path: name}), true
	}
	var program stdout.Program
	for next := 0; next < len(modules); next++ {
		file, err := c.run.files.Read(modules[next].path)
		if err != nil {
			return nil, err
		}
		m, err := program.Add(file, modules[next].importedAt.File == nil)
		if err != nil {
			return nil, err
		}
		modules[next].Module = m
		for _, at := range m.ComputedImports {
			findings = append(findings, c.notFollowed(at, "the name of this module is computed"))
		}
		all, _ := imports.Of(file) // Only those of Go can fail.
		for _, i := range all {
			targets, found := c.loadedBy(i)
			targets = slices.DeleteFunc(targets, func(name string) bool { return seen[name] || source.MatchAny(c.excluded(), name) })
			if len(targets) == 0 && found || i.Module.IsTypeOnly || !m.RunsOnStdio(i.At) || c.run.resolver.IsErased(i) {
				continue
			}
			if !found {
				findings = append(findings, c.notFollowed(i.At, "this module is not among the project's files"))
			}
			for _, name := range targets {
				modules, seen[name] = append(modules, loadedModule{path: name, importedAt: i.At}), true
			}
		}
	}
	for _, m := range modules {
		c.loaded = append(c.loaded, m.path)
		for _, at := range m.SyntaxErrors {
			findings = append(findings, c.unresolved(at.Position(), "audit cannot parse this code, which may write to stdout; simplify it, or exclude the file"))
		}
		for _, write := range program.Writes(m.Module) {
			finding := c.finding(write.At.Position(), write.Name, "", "%s writes to stdout, where a server on stdio must send only the protocol; %s", write.Name, write.Remedy)
			if m.importedAt.File != nil {
				finding.Related = related(m.importedAt.Position(), "the server loads the file here")
			}
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// notFollowed is only a note, since most such imports are of packages or generated constants.
func (c *contract) notFollowed(at source.Span, reason string) rules.Finding {
	finding := c.unresolved(at.Position(), reason+", so what it writes is not known; add its files to `files`")
	finding.Severity = rules.Note
	return finding
}

// loadedBy returns the project's code that an import runs. Found is false for a relative import that leads nowhere.
func (c *contract) loadedBy(i imports.Import) (files []string, found bool) {
	found = !i.IsLocal
	for _, name := range c.run.resolver.Candidates(i, nil) {
		if found = found || c.run.files.Has(name) || lang.Of(i.At.File.Path) == lang.Python; !c.run.files.Has(name) || !stdout.CanRead(name) {
			continue
		}
		files = append(files, name)
		// Python runs each package on the way to a module.
		for folder := path.Dir(name); lang.Of(name) == lang.Python && folder != "." && c.run.files.Has(folder+"/__init__.py"); folder = path.Dir(folder) {
			if folder+"/__init__.py" != name {
				files = append(files, folder+"/__init__.py")
			}
		}
	}
	return files, found
}
