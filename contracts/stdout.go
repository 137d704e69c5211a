package contracts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/contracts/internal/imports"
	"audit/contracts/internal/stdout"
	"audit/internal/checkrun"
	"audit/internal/fault"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/rules"
)

// A loadedModule is a file that a server loads.
type loadedModule struct {
	*stdout.Module
	path string
	// importedAt is empty for an entry point.
	importedAt source.Span
	names      []string
	// isOffStdio says that only another subcommand or transport calls its functions.
	isOffStdio bool
}

// A loader follows a server's imports.
type loader struct {
	*contract
	program stdout.Program
	modules []loadedModule
	// pending and offStdio are the modules to be read. The latter come last, since another import may need all of them.
	pending, offStdio []loadedModule
	seen              map[string]bool
	findings          []rules.Finding
}

// checkStdout reports the writes to stdout in the contract's files, and in all that those load.
func (c *contract) checkStdout() ([]rules.Finding, error) {
	if !c.CleanStdout {
		return nil, nil
	}
	// Each package is a program of its own: one that redirects console.log does nothing for another.
	programs := map[string]*loader{}
	for _, name := range c.applicable() {
		if !stdout.CanRead(name) {
			return nil, fault.At(c.At("clean-stdout"),
				"cannot tell what %s writes; `clean-stdout` knows TypeScript, JavaScript and Python, so let `files` name the server's entry points", name)
		}
		folder := c.run.files.NearestWith(path.Dir(name), lang.Of(name).Manifests...)
		if programs[folder] == nil {
			programs[folder] = &loader{contract: c, seen: map[string]bool{}}
		}
		programs[folder].pending = append(programs[folder].pending, loadedModule{path: name})
	}
	var findings []rules.Finding
	for _, folder := range slices.Sorted(maps.Keys(programs)) {
		if err := programs[folder].loadAll(); err != nil {
			return nil, err
		}
		findings = append(findings, programs[folder].findings...)
	}
	return checkrun.Distinct(findings), nil
}

func (l *loader) loadAll() error {
	for _, queue := range []*[]loadedModule{&l.pending, &l.offStdio} {
		for ; len(*queue) > 0; *queue = (*queue)[1:] {
			if err := l.load((*queue)[0]); err != nil {
				return err
			}
		}
	}
	for _, m := range l.modules {
		l.loaded = append(l.loaded, m.path)
		l.report(m)
	}
	return nil
}

func (l *loader) load(m loadedModule) error {
	if l.seen[m.path] {
		return nil
	}
	l.seen[m.path] = true
	file, err := l.run.files.Read(m.path)
	if err == nil {
		m.Module, err = l.program.Add(file, m.importedAt.File == nil, m.names)
	}
	if err != nil {
		return err
	}
	l.modules = append(l.modules, m)
	for _, at := range m.ComputedImports {
		if !m.isOffStdio {
			l.followComputed(at)
		}
	}
	all, err := imports.Of(file)
	for _, i := range all {
		targets, found := l.loadedBy(i)
		l.program.NoteImport(targets, i.Module)
		targets = slices.DeleteFunc(targets, func(name string) bool {
			isVendored := lang.RoleOf(name) == lang.Foreign && lang.RoleOf(m.path) != lang.Foreign
			return l.seen[name] || isVendored || source.MatchAny(l.excluded(), name)
		})
		if len(targets) == 0 && found || i.Module.IsTypeOnly || i.IsLazy && m.isOffStdio || !m.RunsOnStdio(i.At) || l.run.resolver.IsErased(i) {
			continue
		}
		if !found {
			l.findings = append(l.findings, l.notFollowed(i.At, "this module is not among the project's files"))
		}
		queue, names := &l.pending, i.Module.Names
		if lang.Of(m.path) == lang.Python {
			names = []string{i.At.Text()}
		}
		if m.isOffStdio || m.UsesOnlyOffStdio(names) {
			queue = &l.offStdio
		}
		for _, name := range targets {
			*queue = append(*queue, loadedModule{path: name, importedAt: i.At, names: names, isOffStdio: queue == &l.offStdio})
		}
	}
	return err
}

func (l *loader) report(m loadedModule) {
	for _, write := range l.program.Writes(m.Module) {
		if m.isOffStdio && !write.AtImport {
			continue
		}
		finding := l.finding(write.At.Position(), write.Name, "",
			"%s writes to stdout, where a server on stdio must send only the protocol; %s", write.Name, write.Remedy)
		if m.importedAt.File != nil {
			finding.Related = related(m.importedAt.Position(), "the server loads the file here")
		}
		l.findings = append(l.findings, finding)
	}
	if m.isOffStdio {
		return
	}
	for _, at := range m.SyntaxErrors {
		l.findings = append(l.findings, l.unresolved(at.Position(), "audit cannot parse this code, which may write to stdout; simplify it, or exclude the file"))
	}
}

// followComputed loads all of a folder for an import such as `./tools/${name}.js` or f"tools.{name}".
func (l *loader) followComputed(call source.Span) {
	_, prefix, _ := strings.Cut(call.Text(), "(")
	prefix = strings.TrimPrefix(strings.TrimSpace(prefix), "f")
	folder, isLiteral := "", false
	if quote := strings.IndexAny(prefix, "`'\""); quote == 0 {
		end := 1 + max(strings.IndexAny(prefix[1:], "`'\"${"), 0)
		rest := strings.TrimSpace(prefix[min(end+1, len(prefix)):])
		isLiteral = strings.HasPrefix(prefix[end:], prefix[:1]) && (strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")"))
		prefix = prefix[1:end]
		if lang.Of(call.File.Path) != lang.Python {
			if strings.HasPrefix(prefix, ".") {
				folder = path.Join(path.Dir(call.File.Path), path.Dir(prefix+"x"))
			}
		} else if name, isPackage := strings.CutSuffix(prefix, "."); isPackage {
			for _, module := range l.run.resolver.Candidates(imports.Import{Path: name, At: call, IsLocal: strings.HasPrefix(name, ".")}, nil) {
				folder = strings.TrimSuffix(module, "/__init__.py")
			}
		}
	}
	var files []string
	if isLiteral { // of Python's import_module; a module that is not among the files is a package
		files, _ = l.loadedBy(imports.Import{Path: prefix, At: call, IsLocal: strings.HasPrefix(prefix, ".")})
	} else if folder != "" && folder != path.Dir(call.File.Path) {
		files, _ = l.run.files.Glob(folder, l.excluded())
		files = slices.DeleteFunc(files, func(name string) bool { return !stdout.CanRead(name) || lang.IsTest(name) })
	}
	for _, name := range files {
		l.pending = append(l.pending, loadedModule{path: name, importedAt: call})
	}
	l.program.NoteImport(files, tssource.Import{})
	if len(files) == 0 && !isLiteral {
		l.findings = append(l.findings, l.notFollowed(call, "the name of this module is computed"))
	}
}

// notFollowed is only a note, since most such imports are of packages or generated constants.
func (c *contract) notFollowed(at source.Span, reason string) rules.Finding {
	finding := c.unresolved(at.Position(), reason+", so what it writes is not known; add its files to `files`")
	finding.Severity = rules.Note
	return finding
}

// loadedBy returns the project's code that an import runs. Found is false for a relative import that leads nowhere.
func (c *contract) loadedBy(i imports.Import) (files []string, found bool) {
	found = !i.IsLocal || path.Ext(i.Path) == ".json"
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
