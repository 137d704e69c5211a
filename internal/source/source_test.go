package source

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"audit/rules"
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const text = "// café’s\nint x;\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, saved := range map[string]string{
		"CRLF":         crlf,
		"CR":           strings.ReplaceAll(text, "\n", "\r"),
		"BOM":          "\uFEFF" + text,
		"UTF-16LE":     inUTF16(crlf, binary.LittleEndian),
		"UTF-16BE":     inUTF16(text, binary.BigEndian),
		"Windows-1252": "// caf\xe9\x92s\nint x;\n",
	} {
		if file, err := NewFile("a.cpp", []byte(saved)); err != nil || file.Text != text {
			t.Errorf("%s: got %v, %v", name, file, err)
		}
	}
	if _, err := NewFile("a.cpp", []byte("\x7fELF\x00")); !errors.Is(err, ErrBinary) {
		t.Errorf("a binary file gave %v", err)
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	long := strings.Repeat("é𝄞a", 1000)
	file := &File{Path: "a", Text: "first\n" + long + "word rest\nlast"}
	start := strings.Index(file.Text, "word")
	got := file.Span(start, len(file.Text)).Position()
	if got.Line != 2 || got.Column != 3001 || got.Width != len("word rest") || got.SourceLine != long+"word rest" {
		t.Errorf("got line %d, column %d, width %d", got.Line, got.Column, got.Width)
	}
	if offset := file.Offset(2, 3001); offset != start {
		t.Errorf("the offset is %d, want %d", offset, start)
	}
}

func TestSelect(t *testing.T) {
	set := Wrap(fstest.MapFS{"src/a.ts": {}, "src/deep/[id].ts": {}, "src/b.h": {}, "src/node_modules/c.ts": {}})
	for glob, want := range map[string]string{
		"./src/*.ts":       "src/a.ts",
		`src\**\*.ts`:      "src/a.ts src/deep/[id].ts",
		"src/*.{h,cpp}":    "src/b.h",
		"src/deep/":        "src/deep/[id].ts",
		"src/deep/[id].ts": "src/deep/[id].ts",
		"src/A.ts":         `config:3:1: "src/A.ts" matches no file; did you mean "src/a.ts"?`,
		"lib/**":           `config:3:1: "lib/**" matches no file; the root has no folder "lib", so correct the path or pass --root`,
		"../src":           `config:3:1: glob "../src" leaves the root; write it relative to the root, or pass another --root`,
	} {
		paths, err := set.Select([]string{glob}, nil, func(int) rules.Position { return rules.Position{File: "config", Line: 3, Column: 1} })
		if err != nil {
			paths = []string{err.Error()}
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s: got %s, want %s", glob, got, want)
		}
	}
}

func TestWorkTreeStaysInsideItsRoot(t *testing.T) {
	dir := t.TempDir()
	root := filepath.Join(dir, "root")
	err := errors.Join(
		os.Mkdir(root, 0o777),
		os.WriteFile(filepath.Join(dir, "secret"), []byte("x"), 0o666),
		os.WriteFile(filepath.Join(root, "a"), []byte("x"), 0o666),
		os.Symlink("a", filepath.Join(root, "inside")),
		os.Symlink("../secret", filepath.Join(root, "outside")),
		os.Symlink("loop", filepath.Join(root, "loop")),
		os.Symlink(".", filepath.Join(root, "self")),
	)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := OpenWorkTree(root)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	set := Wrap(tree)
	if paths, err := set.Paths(); err != nil || !slices.Equal(paths, []string{"a", "inside", "loop", "outside"}) {
		t.Errorf("listed %v, %v", paths, err)
	}
	for path, readable := range map[string]bool{"inside": true, "outside": false, "../secret": false, "loop": false} {
		if _, err := set.Read(path); (err == nil) != readable {
			t.Errorf("reading %s gave %v", path, err)
		}
	}
}

// walkLog notes the folders that are listed.
type walkLog struct {
	fstest.MapFS
	listed []string
}

func (w *walkLog) ReadDir(name string) ([]fs.DirEntry, error) {
	w.listed = append(w.listed, name)
	return w.MapFS.ReadDir(name)
}

func TestExcludedFolderIsWalkedOnlyForAnImport(t *testing.T) {
	tree := &walkLog{MapFS: fstest.MapFS{"src/a.h": {}, "src/Vendor/json.h": {}, "Build/huge.o": {}}}
	set := Wrap(tree)
	if paths, err := set.Glob("**", []string{"**/Vendor/**", "./Build/", "src/*.md"}); err != nil || !slices.Equal(paths, []string{"src/a.h"}) {
		t.Errorf("listed %v, %v", paths, err)
	}
	if !set.Has("src/Vendor/json.h") || set.Has("src/Vendor/Json.h") {
		t.Error("an excluded file must be found by its exact name, and only by that")
	}
	if want := []string{".", "src", "src/Vendor"}; !slices.Equal(tree.listed, want) {
		t.Errorf("walked %v, want %v", tree.listed, want)
	}
}
