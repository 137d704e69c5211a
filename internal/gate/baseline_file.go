package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// BaselineFile is the baseline's name in a project's root.
const BaselineFile = ".audit-baseline.json"

// baselineVersion is the format that this build writes. Format 1 has one list of entries, each with its file.
const baselineVersion = 2

// A storedEntry is one line of the file.
type storedEntry struct {
	Rule string `json:"rule"`
	// Subject is nil when it is the file, so that a rename does not change the line.
	Subject *string `json:"subject,omitempty"`
	Key     string  `json:"key,omitempty"`
	Size    int     `json:"size,omitempty"`
	Note    bool    `json:"note,omitempty"`
	Legacy  bool    `json:"legacy,omitempty"`
	Count   int     `json:"count"`
}

// Encode returns the content of the baseline's file. Each entry has a line of its own, so that diffs and merges are small.
func (b *Baseline) Encode() []byte {
	byFile := map[string][]storedEntry{}
	for _, e := range b.entries {
		stored := storedEntry{e.rule, &e.subject, e.key, e.size, e.note, e.legacy, e.count}
		if e.subject == e.file {
			stored.Subject = nil
		}
		byFile[e.file] = append(byFile[e.file], stored)
	}
	out := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"files\": [", baselineVersion)
	for _, file := range b.inOrder(slices.Sorted(maps.Keys(byFile))) {
		out = fmt.Appendf(out, "\n    {\"file\":%s,", compact(file))
		if lines := b.minhashes[file]; len(lines) > 0 {
			out = fmt.Appendf(out, `"minhash":"%s",`, lines)
		}
		out = append(out, `"entries":[`...)
		for _, stored := range byFile[file] {
			out = fmt.Appendf(out, "\n      %s,", compact(stored))
		}
		out = append(bytes.TrimSuffix(out, []byte(",")), "\n    ]},"...)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), "\n  ]\n}\n"...)
}

func compact[T string | storedEntry](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Strings and numbers always encode.
	return bytes.TrimSpace(out.Bytes())
}

// inOrder leaves the files that have a place where they are, and sorts the others in among them.
func (b *Baseline) inOrder(sorted []string) (files []string) {
	placed := map[string]bool{}
	for _, file := range b.order {
		if _, needed := slices.BinarySearch(sorted, file); needed && !placed[file] {
			files, placed[file] = append(files, file), true
		}
	}
	for _, file := range sorted {
		if !placed[file] {
			at, _ := slices.BinarySearch(files, file)
			files = slices.Insert(files, at, file)
		}
	}
	return files
}

// ReadBaseline returns the baseline among a project's files, which is empty if there is none.
func ReadBaseline(files *source.Set) (*Baseline, error) {
	file, err := files.Read(BaselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Accept(nil), nil
	}
	if err != nil {
		return nil, err
	}
	return ParseBaseline(file)
}

// ParseBaseline reads a baseline's file.
func ParseBaseline(file *source.File) (*Baseline, error) {
	if marker := conflictMarker(file.Text); marker >= 0 {
		return nil, fault.At(file.Span(marker, marker).Position(), "the baseline has a merge conflict; run `audit baseline --prune`, which resolves it")
	}
	document, err := jsontree.Parse(file)
	if err != nil {
		return nil, corrupt(err)
	}
	b := &Baseline{minhashes: map[string]minhash{}, places: map[kind]source.Span{}}
	switch version := document.Get("version"); {
	case wholeNumber(version) > baselineVersion:
		return nil, fault.At(version.At.Position(),
			"the baseline has format version %s, and this audit reads only up to %d; upgrade audit", version, baselineVersion)
	case wholeNumber(version) == 1:
		err = b.parseEntries(document, true)
	case wholeNumber(version) == baselineVersion && document.Get("files").Is(jsontree.Array):
		for _, group := range document.Get("files").Elements() {
			if err = b.parseGroup(group); err != nil {
				break
			}
		}
	default:
		err = fault.At(document.At.Position(), `a baseline needs "version": %d and a list of "files"`, baselineVersion)
	}
	if err != nil {
		return nil, corrupt(err)
	}
	b.entries = merged(b.entries)
	return b, nil
}

func corrupt(cause error) error {
	return fmt.Errorf("%w\nThe baseline is corrupt; restore it from git, or delete it and run `audit baseline`", cause)
}

func (b *Baseline) parseGroup(group *jsontree.Node) error {
	file := group.Get("file")
	lines, err := parseMinhash(group.Get("minhash").Str())
	if err != nil || !file.Is(jsontree.String) {
		return fault.At(group.At.Position(), `each of the "files" needs a "file", and its "minhash" must be hexadecimal`)
	}
	b.order, b.minhashes[file.Text] = append(b.order, file.Text), lines
	return b.parseEntries(group, false)
}

// parseEntries reads the entries of a file's group, or of a whole baseline of format 1.
func (b *Baseline) parseEntries(holder *jsontree.Node, legacy bool) error {
	if !holder.Get("entries").Is(jsontree.Array) {
		return fault.At(holder.At.Position(), `this needs a list of "entries"`)
	}
	for _, node := range holder.Get("entries").Elements() {
		e, err := parseEntry(node, legacy)
		if err != nil {
			return err
		}
		if !legacy {
			if e.file = holder.Get("file").Str(); node.Get("subject") == nil {
				e.subject = e.file
			}
		}
		b.entries, b.places[e.kind] = append(b.entries, e), node.At
	}
	return nil
}

func parseEntry(node *jsontree.Node, legacy bool) (entry, error) {
	for _, member := range node.Fields() {
		switch key := member.Key; {
		case (key == "rule" || key == "subject" || key == "key" || key == "file" && legacy) && member.Value.Is(jsontree.String):
		case (key == "size" || key == "count") && wholeNumber(member.Value) > 0:
		case (key == "note" || key == "legacy") && member.Value.Is(jsontree.Bool):
		default:
			return entry{}, fault.At(member.At.Position(), "an entry cannot have %q: %s", key, member.Value)
		}
	}
	e := entry{
		kind{node.Get("rule").Str(), node.Get("subject").Str(), node.Get("file").Str(), node.Get("key").Str()},
		allowance{wholeNumber(node.Get("size")), node.Get("note").IsTrue()},
		legacy || node.Get("legacy").IsTrue(),
		wholeNumber(node.Get("count")),
	}
	if e.rule == "" || e.count == 0 {
		return entry{}, fault.At(node.At.Position(), `an entry needs a "rule" and a "count"`)
	}
	return e, nil
}

// wholeNumber returns a positive whole number, and 0 for anything else.
func wholeNumber(node *jsontree.Node) int {
	number, _ := node.Float()
	if number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
		return 0
	}
	return int(number)
}
