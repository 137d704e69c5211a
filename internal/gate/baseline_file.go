package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// BaselineFile is the baseline's name in a project's root.
const BaselineFile = ".audit-baseline.json"

// baselineVersion is the newest baseline format that this build reads.
const baselineVersion = 1

// A storedEntry is one line of the file.
type storedEntry struct {
	Rule    string `json:"rule"`
	Subject string `json:"subject"`
	File    string `json:"file"`
	Key     string `json:"key,omitempty"`
	Size    int    `json:"size,omitempty"`
	Note    bool   `json:"note,omitempty"`
	Count   int    `json:"count"`
}

// Encode returns the content of the baseline's file. Each entry has a line of its own, so that diffs and merges are small.
func (b *Baseline) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"entries\": [", baselineVersion)
	for i, e := range b.entries {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		if err := encoder.Encode(storedEntry{e.rule, e.subject, e.file, e.key, e.size, e.note, e.count}); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes(), nil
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
	if marker := strings.Index(file.Text, "\n<<<<<<< "); marker >= 0 {
		return nil, fault.At(file.Span(marker+1, marker+1).Position(),
			"the baseline has a merge conflict; keep the entries of both sides, then run `audit baseline --prune`")
	}
	document, err := jsontree.Parse(file)
	if err != nil {
		return nil, corrupt(err)
	}
	if version := document.Get("version"); wholeNumber(version) > baselineVersion {
		return nil, fault.At(version.At.Position(),
			"the baseline has format version %s, and this audit reads only %d; upgrade audit", version, baselineVersion)
	}
	if wholeNumber(document.Get("version")) != baselineVersion || !document.Get("entries").Is(jsontree.Array) {
		return nil, corrupt(fault.At(document.At.Position(), `a baseline needs "version": %d and a list of "entries"`, baselineVersion))
	}
	var entries []entry
	for _, node := range document.Get("entries").Elements() {
		e, err := parseEntry(node)
		if err != nil {
			return nil, corrupt(err)
		}
		entries = append(entries, e)
	}
	return newBaseline(entries), nil
}

func corrupt(cause error) error {
	return fmt.Errorf("%w\nThe baseline is corrupt; restore it from git, or delete it and run `audit baseline`", cause)
}

func parseEntry(node *jsontree.Node) (entry, error) {
	for _, member := range node.Fields() {
		switch {
		case slices.Contains([]string{"rule", "subject", "file", "key"}, member.Key) && member.Value.Is(jsontree.String):
		case (member.Key == "size" || member.Key == "count") && wholeNumber(member.Value) > 0:
		case member.Key == "note" && member.Value.Is(jsontree.Bool):
		default:
			return entry{}, fault.At(member.At.Position(), "an entry cannot have %q: %s", member.Key, member.Value)
		}
	}
	e := entry{
		kind{node.Get("rule").Str(), node.Get("subject").Str(), node.Get("file").Str(), node.Get("key").Str()},
		allowance{wholeNumber(node.Get("size")), node.Get("note").IsTrue()},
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
