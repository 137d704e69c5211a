package contracts

import (
	"fmt"
	"slices"
	"strings"

	"audit/contracts/internal/imports"
	"audit/internal/fault"
	"audit/internal/lang/mask"
	"audit/internal/source"
)

// checkImports does the kinds that look at a file's includes and imports.
func (v *visit) checkImports(doc *document) error {
	checksIncludes := v.Includes != nil && imports.HasPaths(doc.Path)
	if !checksIncludes && v.Boundaries == nil {
		return nil
	}
	if !imports.CanRead(doc.Path) {
		// Data and prose import nothing, but this code might cross a boundary unseen.
		if language := mask.LanguageOf(doc.Path); language != mask.Other && language != mask.YAML && language != mask.Shell {
			return fault.At(v.At("boundaries"),
				"cannot read the imports of %s; audit knows C, C++, C#, Go, Java, Python, TypeScript and JavaScript, so exclude the file", doc.Path)
		}
		return nil
	}
	all, err := imports.Of(doc.File)
	if err != nil {
		return err
	}
	v.hasImports = true
	for _, i := range all {
		if v.Boundaries != nil {
			v.checkBoundary(i)
		}
		if checksIncludes {
			v.checkInclude(i)
		}
	}
	if checksIncludes {
		return v.checkSymbols(doc)
	}
	return nil
}

func (v *visit) checkInclude(i imports.Import) {
	settings, resolver := v.Includes, v.run.resolver
	written := source.Clean(i.Path)
	isChosen := i.IsLocal && (len(settings.Only) == 0 || source.MatchAny(settings.Only, written))
	v.hasChosenInclude = v.hasChosenInclude || isChosen
	mustResolve := settings.Resolve && isChosen && !source.MatchAny(settings.Except, written)
	if !mustResolve && !settings.Cycles {
		return
	}
	if target, ok := resolver.Resolve(i, v.includeRoots); ok {
		if settings.Cycles && !i.IsLazy {
			v.keep().edges = append(v.keep().edges, edge{i, target})
		}
		return
	}
	if !mustResolve {
		return
	}
	finding := v.finding(i.At.Position(), i.Path, i.Path, "%q matches no file", i.Path)
	if mask.LanguageOf(v.path) == mask.C {
		finding.Message += " beside this one or below the roots"
	}
	if meant, ok := resolver.Meant(i, v.includeRoots); ok {
		spelling := imports.Spelling(i, meant, v.includeRoots)
		finding.Message += fmt.Sprintf("; did you mean %q?", spelling)
		if resolver.IsOnlyMatch(i, meant, v.includeRoots) && !v.run.resolvesForAnother(i) &&
			strings.Contains(i.At.Text(), i.Path) && !strings.ContainsAny(spelling, "\"'`\\\n>") {
			finding.Fixable, finding.Replacement = true, strings.Replace(i.At.Text(), i.Path, spelling, 1)
		}
	} else {
		finding.Message += "; correct it, or list it under `except`"
	}
	v.report(finding)
}

// resolvesForAnother reports whether the roots of some contract lead to an include, which shows that the compiler finds it as it is.
func (r *run) resolvesForAnother(i imports.Import) bool {
	return slices.ContainsFunc(r.allIncludeRoots(), func(roots []string) bool {
		_, resolves := r.resolver.Resolve(i, roots)
		return resolves
	})
}

// findIncludeRoots returns the roots of each contract on includes, also of those that do not run.
func (r *run) findIncludeRoots() (all [][]string) {
	for _, c := range r.config.Contracts {
		if c.Includes != nil {
			roots, _ := r.folders(c.Includes.Roots, c.Includes.ItemsAt("roots"))
			all = append(all, roots)
		}
	}
	return all
}
