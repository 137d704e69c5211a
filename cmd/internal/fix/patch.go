// Package fix mends findings by editing source. Every edit is made in memory and proved by evaluating
// the result, and a Patch reaches the disk only when it is written.
package fix

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/source"
	"audit/rules"
)

// A Patch is the edits that are proved so far.
type Patch struct {
	// Files is the project as it is with them.
	Files *source.Set
	// Fixed are the findings that they remove, and Unfixed those for which no edit was found.
	Fixed   []rules.Finding
	Unfixed []Unfixed

	// before and after hold the bytes of each edited file.
	before, after map[string][]byte
}

// An Unfixed is a finding that was left alone.
type Unfixed struct {
	rules.Finding
	Reason string
}

// NewPatch returns a patch of some files that changes nothing yet.
func NewPatch(files *source.Set) *Patch {
	return &Patch{Files: files, before: map[string][]byte{}, after: map[string][]byte{}}
}

// Paths returns the files that the patch changes, sorted.
func (p *Patch) Paths() []string { return slices.Sorted(maps.Keys(p.after)) }

// preview returns the project after some more edits, and the bytes of the files that they change.
func (p *Patch) preview(edits []snippet.Edit) (*source.Set, map[string][]byte, error) {
	byFile := map[*source.File][]snippet.Edit{}
	for _, edit := range edits {
		byFile[edit.At.File] = append(byFile[edit.At.File], edit)
	}
	changed := map[string][]byte{}
	for file, edits := range byFile {
		data, err := p.bytesOf(file.Path)
		if err == nil {
			changed[file.Path], err = splice(file, data, snippet.Layout(edits))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	return p.Files.With(changed), changed, nil
}

func (p *Patch) bytesOf(path string) (data []byte, err error) {
	if p.after[path] != nil {
		return p.after[path], nil
	}
	if p.before[path] == nil {
		p.before[path], err = fs.ReadFile(p.Files, path)
	}
	return p.before[path], err
}

func (p *Patch) apply(edits []snippet.Edit) error {
	files, changed, err := p.preview(edits)
	if err == nil {
		p.Files = files
		maps.Copy(p.after, changed)
	}
	return err
}

// Replace makes the replacements that some findings name. One is kept if check, which
// gives the findings of a state of the files, no longer has it and has no new one.
func (p *Patch) Replace(wanted []rules.Finding, check func(*source.Set) ([]rules.Finding, error)) error {
	if len(wanted) == 0 {
		return nil
	}
	// A replacement changes no line number.
	type ruleAtLine struct {
		rule, file string
		line       int
	}
	count := func(files *source.Set) (map[ruleAtLine]int, error) {
		findings, err := check(files)
		counts := map[ruleAtLine]int{}
		for _, finding := range findings {
			counts[ruleAtLine{finding.Rule, finding.File, finding.Line}]++
		}
		return counts, err
	}
	before, err := count(p.Files)
	for batches := [][]rules.Finding{wanted}; len(batches) > 0 && err == nil; batches = batches[1:] {
		batch, allowed := batches[0], maps.Clone(before)
		var edits []snippet.Edit
		for _, finding := range batch {
			file, err := p.Files.Read(finding.File)
			if err != nil {
				return err
			}
			at := file.Span(file.Offset(finding.Line, finding.Column), file.Offset(finding.Line, finding.Column+finding.Width))
			edits = append(edits, snippet.Edit{At: at, Text: finding.Replacement})
			allowed[ruleAtLine{finding.Rule, finding.File, finding.Line}]--
		}
		files, _, failure := p.preview(edits)
		var after map[ruleAtLine]int
		if failure == nil {
			after, failure = count(files)
		}
		switch {
		case failure == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(after)), func(at ruleAtLine) bool { return after[at] > allowed[at] }):
			before, p.Fixed, err = after, append(p.Fixed, batch...), p.apply(edits)
		case len(batch) > 1:
			batches = append(batches, batch[:len(batch)/2], batch[len(batch)/2:])
		case failure != nil:
			p.Unfixed = append(p.Unfixed, Unfixed{batch[0], failure.Error()})
		default:
			p.Unfixed = append(p.Unfixed, Unfixed{batch[0], "the corrected line would break a contract as well"})
		}
	}
	return err
}

// Diff returns the changes to some files as a unified diff, for `git apply` in the project's root.
func (p *Patch) Diff(paths ...string) []byte {
	var out []byte
	for _, path := range paths {
		// The first line repeats the names, in a form that git would take for its own header.
		_, hunks, _ := bytes.Cut(diff.Diff(quotedPath("a/"+path), p.before[path], quotedPath("b/"+path), p.after[path]), []byte("\n"))
		out = append(out, hunks...)
	}
	return out
}

// quotedPath spells a path as git does when it holds a character that would end or garble it.
func quotedPath(path string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' || c == 0x7F {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	if len(quoted) == len(path)+1 {
		return path
	}
	return string(quoted) + `"`
}
