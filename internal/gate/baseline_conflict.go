package gate

import (
	"maps"
	"strings"

	"audit/internal/source"
)

const oursMarker = "<<<<<<<"

// conflictMarker returns the offset of the first conflict that git left in a text, or -1.
func conflictMarker(text string) int { return strings.Index("\n"+text, "\n"+oursMarker) }

// ResolveBaseline is ParseBaseline for a file that may have merge conflicts. It accepts what either side accepts.
func ResolveBaseline(file *source.File) (*Baseline, error) {
	if conflictMarker(file.Text) < 0 {
		return ParseBaseline(file)
	}
	ours, err := ParseBaseline(sideOf(file, oursMarker))
	if err != nil {
		return nil, err
	}
	theirs, err := ParseBaseline(sideOf(file, "======="))
	if err != nil {
		return nil, err
	}
	// What lies outside the conflicts is on both sides, and must not count twice.
	had := map[entry]int{}
	for _, e := range ours.entries {
		had[e.uncounted()] = e.count
	}
	for _, e := range theirs.entries {
		if e.count -= had[e.uncounted()]; e.count > 0 {
			ours.entries = append(ours.entries, e)
		}
	}
	ours.entries = merged(ours.entries)
	maps.Copy(theirs.minhashes, ours.minhashes)
	ours.minhashes = theirs.minhashes
	return ours, nil
}

// sideOf keeps, of each conflict, the section that starts with a marker. Other lines become empty, so that positions hold.
func sideOf(file *source.File, marker string) *source.File {
	var text strings.Builder
	keep := true
	for line := range strings.Lines(file.Text) {
		switch start := line[:min(len(line), len(marker))]; start {
		case oursMarker, "|||||||", "=======", ">>>>>>>":
			keep, line = start == marker || start == ">>>>>>>", "\n"
		}
		if !keep {
			line = "\n"
		}
		text.WriteString(line)
	}
	return &source.File{Path: file.Path, Text: text.String()}
}
