package analyzers

import (
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// places turns the positions of findings into those of a driver.
type places struct {
	pass    *analysis.Pass
	project *project
	// names gives the driver's name for each of the package's paths.
	names map[string]string
	files map[string]*token.File // by name
}

func newPlaces(pass *analysis.Pass, p *project, names []string) *places {
	pl := &places{pass, p, map[string]string{}, map[string]*token.File{}}
	for _, name := range names {
		if path, inside := source.Relative(p.root, name); inside && p.files.Has(path) {
			pl.names[path] = name
		}
	}
	// Not every driver lists a package's headers.
	if paths := pl.paths(); len(paths) > 0 {
		all, _ := p.files.Paths()
		for _, other := range all {
			if _, listed := pl.names[other]; !listed && mask.LanguageOf(other) == mask.C && path.Dir(other) == path.Dir(paths[0]) {
				pl.names[other] = filepath.Join(p.root, filepath.FromSlash(other))
			}
		}
	}
	for _, file := range pass.Files {
		parsed := pass.Fset.File(file.Package)
		pl.files[parsed.Name()] = parsed
	}
	return pl
}

func (pl *places) paths() []string { return slices.Sorted(maps.Keys(pl.names)) }

func (pl *places) diagnostic(finding rules.Finding) analysis.Diagnostic {
	message := finding.Message
	if finding.Why != "" {
		message += " (" + strings.Join(strings.Fields(finding.Why), " ") + ")"
	}
	pos, ok := pl.pos(finding.Position)
	if !ok {
		// A folder has no place of its own, so one of its files stands for it.
		pos, _ = pl.pos(rules.Position{File: pl.paths()[0], Line: 1})
		message = finding.File + ": " + message
	}
	d := analysis.Diagnostic{Pos: pos, Category: finding.Rule, Message: spell.Plain(message + " [" + finding.Rule + "]")}
	for _, related := range finding.Related {
		if pos, ok := pl.pos(related.Position); ok {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, Message: spell.Plain(related.Message)})
		}
	}
	return d
}

// pos goes by line and column, since offsets differ between the decoded text and a file with CRLF.
func (pl *places) pos(at rules.Position) (token.Pos, bool) {
	name, ok := pl.names[at.File]
	if !ok {
		return token.NoPos, false
	}
	text, err := pl.project.files.Read(at.File)
	if err != nil {
		return token.NoPos, false
	}
	file := pl.files[name]
	if file == nil {
		file = pl.pass.Fset.AddFile(name, -1, len(text.Text))
		file.SetLinesForContent([]byte(text.Text + "\n")[:max(len(text.Text), 1)])
		pl.files[name] = file
	}
	line := min(at.Line, file.LineCount())
	return file.LineStart(line) + token.Pos(text.Offset(line, at.Column)-text.Offset(line, 1)), true
}
