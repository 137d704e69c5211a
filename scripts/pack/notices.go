package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// vendoredC names the authors of the C code that the Go bindings of tree-sitter carry without its licences,
// which are all MIT. A package with C code that is linked in and not listed here stops the release.
var vendoredC = map[string]string{
	bindings:                            "2018-2024 Max Brunsfeld",
	bindings + "/cpp":                   "2014 Max Brunsfeld",
	bindings + "/csharp":                "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.",
	bindings + "/golang":                "2014 Max Brunsfeld",
	bindings + "/javascript":            "2014 Max Brunsfeld",
	bindings + "/python":                "2016 Max Brunsfeld",
	bindings + "/typescript/tsx":        "2017 Max Brunsfeld",
	bindings + "/typescript/typescript": "2017 Max Brunsfeld",
}

const bindings = "github.com/smacker/go-tree-sitter"

// A cLibrary is the C library that a compiler links statically. The zero cLibrary is none.
type cLibrary struct {
	title string
	// licence is the path of its text: below Zig's folder of libraries, or where Debian and Ubuntu keep it.
	licence string
}

var (
	musl  = cLibrary{"musl (MIT)", "libc/musl/COPYRIGHT"}
	glibc = cLibrary{"The GNU C Library (LGPL-2.1-or-later)", "/usr/share/doc/libc6/copyright"}
	mingw = cLibrary{"The runtime of mingw-w64", "/usr/share/doc/mingw-w64-common/copyright"}
)

func (l cLibrary) text() ([]byte, error) {
	if filepath.IsAbs(l.licence) {
		return os.ReadFile(l.licence)
	}
	// Some releases of Zig print JSON, and others their own notation.
	settings, err := output(exec.Command("zig", "env"))
	if folder := regexp.MustCompile(`lib_dir"?\s*[:=]\s*"([^"]+)"`).FindStringSubmatch(settings); folder != nil {
		return os.ReadFile(filepath.Join(folder[1], l.licence))
	}
	if err == nil {
		err = os.ErrNotExist
	}
	return nil, err
}

// A goPackage is a part of what `go list` tells.
type goPackage struct {
	ImportPath, Dir string
	CgoFiles        []string
	Module          *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// notices returns the licences of all that this build links in.
func (b build) notices() (file, error) {
	listing, err := output(b.goCommand("list", "-deps", "-json=ImportPath,Dir,CgoFiles,Module"))
	if err != nil {
		return file{}, err
	}
	texts := map[string]string{}
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			return file{}, err
		}
		if err := p.addNotices(texts); err != nil {
			return file{}, err
		}
	}
	if library := b.compiler.library; library.title != "" {
		text, err := library.text()
		if err != nil {
			return file{}, fmt.Errorf("cannot read the licence of the C library, %s: %w; build on Debian or Ubuntu, or with Zig", library.title, err)
		}
		texts[library.title] = string(text)
	}
	notices := file{name: "THIRD-PARTY-NOTICES.txt", data: []byte("The audit program holds the following works of others.\n")}
	for _, title := range slices.Sorted(maps.Keys(texts)) {
		notices.data = fmt.Appendf(notices.data, "\n==== %s ====\n\n%s\n", title, strings.TrimSpace(texts[title]))
	}
	return notices, nil
}

func (p goPackage) addNotices(texts map[string]string) (err error) {
	switch {
	case p.ImportPath == "runtime":
		// Homebrew moves the licence out of GOROOT, to the folder above it.
		root := filepath.Join(p.Dir, "..", "..")
		if texts["The Go standard library"], err = licenceIn(root); err != nil {
			texts["The Go standard library"], err = licenceIn(filepath.Dir(root))
		}
		return err
	case p.Module == nil || p.Module.Main:
		return nil
	}
	licence, err := licenceIn(p.Module.Dir)
	if texts[p.Module.Path+" "+p.Module.Version] = licence; err != nil || len(p.CgoFiles) == 0 {
		return err
	}
	authors, isKnown := vendoredC[p.ImportPath]
	if !isKnown {
		return fmt.Errorf("%s has C code whose licence is not known; add it to vendoredC in scripts/pack/notices.go", p.ImportPath)
	}
	texts["The C code in "+p.ImportPath] = regexp.MustCompile(`(?m)^Copyright.*`).ReplaceAllLiteralString(licence, "Copyright (c) "+authors)
	if p.ImportPath == bindings {
		header, err := os.ReadFile(filepath.Join(p.Dir, "utf8.h"))
		texts["The Unicode macros of ICU, in tree-sitter"], _, _ = strings.Cut(string(header), "*   file name")
		return err
	}
	return nil
}

func licenceIn(folder string) (text string, _ error) {
	files, err := readFiles(os.DirFS(folder), "LICEN[CS]E*", "[Ll]icen[cs]e", "[Ll]icen[cs]e.[mt]*", "COPYING*", "NOTICE*", "PATENTS")
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no licence file, so its code cannot be passed on", folder)
	}
	for _, f := range files {
		text += string(f.data) + "\n"
	}
	return text, err
}
