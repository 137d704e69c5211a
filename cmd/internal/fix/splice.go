package fix

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/lang"
	"audit/internal/source"
)

var errEncoding = errors.New("it cannot be edited without changing its encoding; save it as UTF-8")

// splice makes edits of a file's decoded text in its bytes. All other bytes stay as they are, and with
// them the encoding, the BOM and the line ends. The edits are in order.
func splice(file *source.File, data []byte, edits []snippet.Edit) ([]byte, error) {
	if saved, err := source.NewFile(file.Path, data); err != nil || saved.Text != file.Text {
		return nil, errChanged
	}
	text, encode := string(data), func(text string) []byte { return []byte(text) }
	for _, order := range []byteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == 0xFEFF {
			text, encode = fromUTF16(data, order), func(text string) []byte { return toUTF16(text, order) }
		}
	}
	// A C++ compiler reads a file without a BOM in the code page of its machine.
	language := lang.Of(file.Path)
	needsASCII := !utf8.ValidString(text) || language == lang.CPP && isASCII(text)
	lineEnd := "\n"
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		lineEnd = "\r"
	}
	lines, edits := strings.SplitAfter(text, lineEnd), slices.Clone(edits)
	// From the end, so that the start of a line is still as it was.
	for i := len(edits) - 1; i >= 0; i-- {
		if needsASCII {
			edits[i].Text = inASCII(edits[i].Text, language)
		}
		if !spliceLine(lines, file, edits[i], lineEnd) {
			return nil, errEncoding
		}
	}
	result := encode(strings.Join(lines, ""))
	edited, err := source.NewFile(file.Path, result)
	if err != nil || !bytes.Equal(encode(text), data) || edited.Text != snippet.Apply(file.Span(0, len(file.Text)), edits) {
		return nil, errEncoding
	}
	return result, nil
}

// spliceLine makes an edit within one line, whose other characters may be in any encoding.
func spliceLine(lines []string, file *source.File, edit snippet.Edit, lineEnd string) bool {
	number := file.Line(int(edit.At.Start)) - 1
	if number >= len(lines) {
		return false
	}
	before := file.Text[file.Offset(number+1, 1):edit.At.Start]
	line, ending := lines[number], lineEnd
	if strings.HasSuffix(line, "\r\n") || !strings.HasSuffix(line, lineEnd) && strings.HasSuffix(lines[0], "\r\n") {
		ending = "\r\n"
	}
	start := len(before)
	if number == 0 && strings.HasPrefix(line, "\uFEFF") {
		start += len("\uFEFF")
	}
	if start > len(line) || !strings.HasSuffix(line[:start], before) {
		// The place is as many ASCII characters from the start as in the decoded text.
		start = 0
		for skip := len(strings.Map(onlyASCII, before)); start < len(line) && (skip > 0 || line[start] >= utf8.RuneSelf); start++ {
			if line[start] < utf8.RuneSelf {
				skip--
			}
		}
	}
	rest, ok := strings.CutPrefix(line[start:], edit.At.Text())
	lines[number] = line[:start] + strings.ReplaceAll(edit.Text, "\n", ending) + rest
	return ok
}

func onlyASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return -1
	}
	return r
}

func isASCII(text string) bool { return len(strings.Map(onlyASCII, text)) == len(text) }

// inASCII escapes other characters, which an edit has only in string literals.
func inASCII(text string, language *lang.Language) string {
	var escaped strings.Builder
	for _, r := range text {
		if r > unicode.MaxASCII {
			escaped.WriteString(snippet.Escape(r, language))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func fromUTF16(data []byte, order byteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func toUTF16(text string, order byteOrder) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}
