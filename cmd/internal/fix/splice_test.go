package fix

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/source"
)

// insertion returns an edit that adds a line behind the first "a" of a file.
func insertion(t *testing.T, files *source.Set, path string) []snippet.Edit {
	t.Helper()
	file, err := files.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	end := strings.Index(file.Text, `"a"`) + len(`"a"`)
	return []snippet.Edit{{At: file.Span(end, end), Text: ",\n\"é\""}}
}

func patchOf(t *testing.T, content string, mode os.FileMode) (patch *Patch, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "list.cpp")
	if err := errors.Join(os.WriteFile(path, []byte(content), mode), os.Chmod(path, mode)); err != nil {
		t.Fatal(err)
	}
	patch = NewPatch(source.Wrap(os.DirFS(filepath.Dir(path))))
	if err := patch.apply(insertion(t, patch.Files, "list.cpp")); err != nil {
		t.Fatal(err)
	}
	return patch, path
}

func TestAFileStaysAsItWasSaved(t *testing.T) {
	wide := func(order byteOrder, text string) string { return string(toUTF16("\uFEFF"+text, order)) }
	for name, test := range map[string][2]string{
		"ASCII":     {"{\"a\"}\n", "{\"a\",\n\"\\u00E9\"}\n"},
		"UTF-8":     {"/*ü*/{\"a\"}", "/*ü*/{\"a\",\n\"é\"}"},
		"BOM, CRLF": {"\uFEFF{\"a\"}\r\n", "\uFEFF{\"a\",\r\n\"é\"}\r\n"},
		"mixed":     {"//\r\n{\"a\"}\n//\r\n", "//\r\n{\"a\",\n\"\\u00E9\"}\n//\r\n"},
		"CR":        {"//\r{\"a\"}\r", "//\r{\"a\",\r\"\\u00E9\"}\r"},
		"Latin-1":   {"/*\xfc*/{\"a\"} //\xe9\n", "/*\xfc*/{\"a\",\n\"\\u00E9\"} //\xe9\n"},
		"UTF-16LE":  {wide(binary.LittleEndian, "{\"a\"}\r\n"), wide(binary.LittleEndian, "{\"a\",\r\n\"é\"}\r\n")},
		"UTF-16BE":  {wide(binary.BigEndian, "//🎵\n{\"a\"}"), wide(binary.BigEndian, "//🎵\n{\"a\",\n\"é\"}")},
	} {
		t.Run(name, func(t *testing.T) {
			patch, path := patchOf(t, test[0], 0o777)
			before, _ := os.Stat(path)
			if err := patch.Write(filepath.Dir(path), true); err != nil {
				t.Fatal(err)
			}
			got, _ := os.ReadFile(path)
			if after, _ := os.Stat(path); string(got) != test[1] || after.Mode() != before.Mode() {
				t.Errorf("got %q with mode %v, want %q", got, after.Mode(), test[1])
			}
		})
	}
}

func TestAFileThatChangedMeanwhileIsNotWritten(t *testing.T) {
	patch, path := patchOf(t, `{"a"}`, 0o666)
	if err := os.WriteFile(path, []byte("newer"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := patch.Write(filepath.Dir(path), true)
	if got, _ := os.ReadFile(path); !errors.Is(err, errChanged) || string(got) != "newer" {
		t.Errorf("got %q and the error %v", got, err)
	}
}
