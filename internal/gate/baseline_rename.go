package gate

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"audit/internal/source"
	"audit/rules"
)

// A minhash is the smallest hashes of a file's lines, sorted (the bottom-k variant).
// It tells a renamed file from a new one where git has no history, as in a shallow clone.
type minhash []uint16

const minhashSize = 16

func minhashOf(text string, size int) minhash {
	var hashes minhash
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			hashes = append(hashes, uint16(crc32.ChecksumIEEE([]byte(strings.TrimSpace(line)))))
		}
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return hashes[:min(len(hashes), size)]
}

// similarity estimates the share of all the lines of two files that both have.
func (s minhash) similarity(text string, size int) float64 {
	other := minhashOf(text, size)
	all := slices.Sorted(slices.Values(slices.Concat(s, other)))
	shared, distinct := 0, 0
	for i := 0; i < len(all) && distinct < size; i++ {
		if distinct++; i+1 < len(all) && all[i] == all[i+1] {
			shared++
			i++
		}
	}
	return float64(shared) / float64(max(distinct, 1))
}

func (s minhash) String() string {
	data, _ := binary.Append(nil, binary.BigEndian, []uint16(s))
	return hex.EncodeToString(data)
}

func parseMinhash(text string) (minhash, error) {
	data, err := hex.DecodeString(text)
	s := make([]uint16, len(data)/2)
	_, _ = binary.Decode(data, binary.BigEndian, s)
	return s, err
}

// refreshMinhashes hashes the files whose findings need it. A minhash that is still close stays, so that edits cause no merge conflicts.
func (b *Baseline) refreshMinhashes(findings []rules.Finding, files *source.Set) {
	if b.minhashes == nil {
		b.minhashes = map[string]minhash{}
	}
	done := map[string]bool{}
	for _, finding := range findings {
		if finding.Tool != "" || isInAnyFile(&finding) || done[finding.File] {
			continue
		}
		done[finding.File] = true
		if file, err := files.Read(finding.File); err == nil && b.minhashes[file.Path].similarity(file.Text, minhashSize) < 0.75 {
			b.minhashes[file.Path] = minhashOf(file.Text, minhashSize)
		}
	}
}

func isInAnyFile(finding *rules.Finding) bool {
	// These name their surface and tool, which stay the same in whichever file.
	ofTool := finding.Tool != "" && (strings.HasPrefix(finding.Rule, "parity/") || strings.HasPrefix(finding.Rule, "params/") ||
		strings.HasPrefix(finding.Rule, "handlers/") && finding.Rule != "handlers/open")
	return ofTool || strings.HasPrefix(finding.Key, KeyInAnyFile) && finding.LegacyKey != ""
}

// fits reports whether an entry was written for a finding, perhaps before files were renamed.
func (m *matching) fits(e *entry, finding *rules.Finding) bool {
	now := e.expects(finding)
	switch {
	case e.key != now.key:
		return false
	case e.subject == now.subject:
	case e.key == strings.TrimSpace(KeyOfImport):
		if !m.isRenamed(e.subject, now.subject) {
			return false
		}
	default:
		// The subject may be the file, or a suite that is named for it.
		follows := e.subject == e.file && now.subject == now.file || e.subject == stem(e.file) && now.subject == stem(now.file)
		return follows && m.isRenamed(e.file, now.file)
	}
	if e.file == now.file || isInAnyFile(finding) || finding.Tool != "" && !m.Files.Has(e.file) || m.isRenamed(e.file, now.file) {
		return true
	}
	// A duplicate or a cycle is reported in one of its files, which the order of their names chooses.
	return finding.Tool == "" && slices.ContainsFunc(finding.Related, func(other rules.Related) bool {
		return other.File == e.file && m.isNew(now.file) || m.isRenamed(e.file, other.File)
	})
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

func (m *matching) isNew(file string) bool { return !m.named[file] }

// isRenamed reports whether a file is gone, and another has its name or much of its text.
func (m *matching) isRenamed(from, to string) bool {
	answer, known := m.renames[[2]string{from, to}]
	if !known {
		answer = !m.Files.Has(from) && (path.Base(from) == path.Base(to) || m.isNew(to) && m.resembles(from, to))
		m.renames[[2]string{from, to}] = answer
	}
	return answer
}

func (m *matching) resembles(gone, candidate string) bool {
	file, err := m.Files.Read(candidate)
	if err != nil {
		return false
	}
	if m.minhashes[gone].similarity(file.Text, minhashSize) >= 0.5 {
		return true
	}
	last, known := m.lastLines[gone]
	if !known && m.LastText != nil {
		text, _ := m.LastText(gone)
		last = minhashOf(text, math.MaxInt)
		m.lastLines[gone] = last
	}
	// Git's own threshold is half of the lines, which is a third of their union.
	return last.similarity(file.Text, math.MaxInt) > 1.0/3
}
