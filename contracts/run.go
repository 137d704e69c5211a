package contracts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"audit/contracts/internal/imports"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/pattern"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// A run is one check of a project. It first visits each file, once for all of
// its contracts, and then judges what spans files from what the visits kept.
type run struct {
	Options
	config    *Config
	files     *source.Set
	contracts []*contract

	selections      selections
	patterns        *pattern.Set
	queries         map[dialect]*querySet
	resolver        *imports.Resolver
	allIncludeRoots func() [][]string
	// reported counts the findings of the visits so far.
	reported atomic.Int64
}

// maxFindings keeps a flood of findings from using up the memory.
const maxFindings = 200_000

func floodError() error {
	return fmt.Errorf("the contracts have over %d findings; find the one that matches too much with `audit contracts --only ID`, and narrow it", maxFindings)
}

// A contract is one of the config's, with its files.
type contract struct {
	*config.Contract
	run *run
	// paths are sorted.
	paths []string
	// includeRoots and boundaryRoots are the include folders, without globs.
	includeRoots, boundaryRoots []string
	// linkRoots are the further folders that the paths of `links` may start from.
	linkRoots []string
	// loaded are the modules that `clean-stdout` followed.
	loaded []string
	// seesAll says that the contract visits all of its files, though the report may be on fewer.
	seesAll bool
	// visits are in the order of paths.
	visits []*visit
}

func newRun(files *source.Set, settings *Config, options Options) (*run, error) {
	r := &run{Options: options, config: settings, files: files, resolver: imports.NewResolver(files)}
	r.selections.paths, r.allIncludeRoots = map[string][]string{}, sync.OnceValue(r.findIncludeRoots)
	only := make([]string, len(options.Only))
	for i, id := range options.Only {
		if only[i] = strings.TrimPrefix(id, "contract/"); !slices.Contains(settings.ContractIDs(), only[i]) {
			return nil, fmt.Errorf("no contract has the id %q; %s", id, spell.Hint(only[i], settings.ContractIDs()))
		}
	}
	var patterns []*pattern.Pattern
	for _, c := range settings.Contracts {
		isAsked, isOff := slices.Contains(only, c.ID), settings.IsOff(c.Rule())
		if isAsked && isOff && !options.PerFile {
			return nil, fault.At(c.At("id"), "contract %q is off, so nothing would be checked; give it another `severity`", c.ID)
		}
		if len(only) > 0 && !isAsked || isOff {
			continue
		}
		r.contracts = append(r.contracts, &contract{Contract: c, run: r})
		for _, p := range c.Patterns() {
			patterns = append(patterns, p.Compiled)
		}
	}
	r.patterns = pattern.NewSet(patterns)
	for _, c := range r.contracts {
		if err := c.prepare(); err != nil {
			return nil, err
		}
	}
	r.planQueries()
	return r, nil
}

func (c *contract) prepare() (err error) {
	if c.paths, err = c.selectFiles(); err != nil {
		return err
	}
	c.seesAll = c.spansFiles() && !c.run.PerFile || !slices.ContainsFunc(c.paths, func(path string) bool { return !c.run.reportsOn(path) })
	if c.Includes != nil {
		if c.includeRoots, err = c.run.folders(c.Includes.Roots, c.Includes.ItemsAt("roots")); err != nil {
			return err
		}
	}
	if c.Links != nil {
		if c.linkRoots, err = c.run.folders(c.Links.Roots, c.Links.ItemsAt("roots")); err != nil {
			return err
		}
	}
	if c.Boundaries != nil {
		return c.prepareBoundaries()
	}
	return nil
}

func (r *run) check() (*Result, error) {
	result := &Result{}
	if err := r.visitFiles(result); err != nil {
		return nil, err
	}
	findings, err := parallel.Map(r.contracts, (*contract).conclude)
	if err != nil {
		return nil, err
	}
	result.Findings = slices.Concat(findings...)
	rules.Sort(result.Findings)
	covered := map[string]bool{}
	for _, c := range r.contracts {
		result.Contracts = append(result.Contracts, c.ID)
		result.Read = append(result.Read, c.loaded...)
	}
	slices.Sort(result.Read)
	result.Read = slices.Compact(result.Read)
	for _, paths := range append(r.selections.all(), result.Read) {
		for _, path := range paths {
			covered[path] = true
		}
	}
	unreported := func(path string) bool { return !r.reportsOn(path) }
	result.Files = slices.DeleteFunc(slices.Sorted(maps.Keys(covered)), unreported)
	result.Read, result.Binary = slices.DeleteFunc(result.Read, unreported), slices.DeleteFunc(result.Binary, unreported)
	return result, nil
}

func (r *run) visitFiles(result *Result) error {
	byPath := map[string][]*visit{}
	for _, c := range r.contracts {
		if !c.ReadsEachFile() {
			continue
		}
		visits := make([]visit, len(c.paths))
		for i, path := range c.paths {
			if !r.isExempt(path) && (c.seesAll || r.reportsOn(path)) {
				visits[i] = visit{contract: c, path: path}
				c.visits, byPath[path] = append(c.visits, &visits[i]), append(byPath[path], &visits[i])
			}
		}
	}
	paths := slices.Sorted(maps.Keys(byPath))
	isText, err := parallel.Map(paths, func(path string) (bool, error) { return r.visitFile(path, byPath[path]) })
	for i, text := range isText {
		if text {
			result.Read = append(result.Read, paths[i])
		} else {
			result.Binary = append(result.Binary, paths[i])
		}
	}
	return err
}

func (r *run) visitFile(path string, visits []*visit) (isText bool, err error) {
	if r.reported.Load() > maxFindings {
		return false, floodError()
	}
	file, err := r.files.Read(path)
	if errors.Is(err, source.ErrBinary) && !slices.ContainsFunc(visits, func(v *visit) bool { return expectsText(v.Files, path) }) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	doc := r.open(file, visits)
	defer doc.close()
	for _, v := range visits {
		if err := v.check(doc); err != nil {
			return false, err
		}
		if r.reported.Add(int64(len(v.findings))) > maxFindings {
			return false, floodError()
		}
	}
	return true, doc.unsearched
}

// spansFiles reports whether the verdict on one file depends on the visits to others.
func (c *contract) spansFiles() bool {
	return c.Unique != nil || c.UnitySafe || c.CleanStdout || c.Includes != nil && c.Includes.Cycles || slices.ContainsFunc(c.Require, holdsInAny) ||
		c.Agree != nil || c.Layout != nil || c.Within != nil && c.Within.In != "each" && slices.ContainsFunc(c.paths, c.run.reportsOn)
}

// conclude gathers the findings of the visits, and adds those that span files.
func (c *contract) conclude() ([]rules.Finding, error) {
	if c.seesAll {
		if err := c.checkNotVacuous(); err != nil {
			return nil, err
		}
	}
	findings := c.checkNames()
	for _, v := range c.visits {
		findings = append(findings, v.findings...)
	}
	if c.run.PerFile {
		return c.run.narrowed(findings), nil
	}
	for _, check := range []func() ([]rules.Finding, error){c.checkRequiredAnywhere, c.checkCycles, c.checkLayout, c.checkUnique, c.checkUnity, c.checkStdout} {
		more, err := check()
		if err != nil {
			return nil, err
		}
		findings = append(findings, more...)
	}
	disagreements, err := c.checkAgree()
	return append(c.run.narrowed(findings), disagreements...), err
}

// reportsOn reports whether a file is among those that were asked for.
func (r *run) reportsOn(path string) bool {
	return len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, func(asked string) bool { return isWithin(path, asked) })
}

func (r *run) narrowed(findings []rules.Finding) []rules.Finding {
	return slices.DeleteFunc(findings, func(f rules.Finding) bool { return !r.concerns(f) })
}

// concerns reports whether a finding touches the files that were asked for.
// One that has no file of its own lies in the config, and concerns all.
func (r *run) concerns(f rules.Finding) bool {
	return r.reportsOn(f.File) || f.File == r.config.Path ||
		slices.ContainsFunc(r.Paths, func(asked string) bool { return isWithin(asked, f.File) }) ||
		slices.ContainsFunc(f.Related, func(related rules.Related) bool { return r.reportsOn(related.File) })
}

func isWithin(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// finding returns a finding of the contract. The key tells it from others in the baseline.
func (c *contract) finding(at rules.Position, subject, key, format string, args ...any) rules.Finding {
	return rules.Finding{
		Rule: c.Rule(), Severity: c.Severity, Why: c.Why,
		Subject: subject, Key: key, Position: at, Message: fmt.Sprintf(format, args...),
	}
}

// unresolved returns the finding for a part that the contract could not check.
func (c *contract) unresolved(at rules.Position, reason string) rules.Finding {
	finding := rules.New("extract/unresolved", c.Rule(), at, fmt.Sprintf("cannot check contract %q here: %s", c.ID, reason))
	finding.Severity = c.Severity
	return finding
}

// startOf is where a finding about a whole file or folder lies.
func startOf(path string) rules.Position { return rules.Position{File: path, Line: 1, Column: 1} }

func related(at rules.Position, format string, args ...any) []rules.Related {
	return []rules.Related{{Position: at, Message: fmt.Sprintf(format, args...)}}
}
