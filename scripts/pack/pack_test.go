package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestVersionsAsEachRegistrySpellsThem(t *testing.T) {
	for tag, want := range map[string]string{
		"v1.2.0":             "1.2.0 1.2.0",
		"10.0.3":             "10.0.3 10.0.3",
		"v1.2.0-beta.3":      "1.2.0-beta.3 1.2.0b3",
		"v1.2.0-rc1":         "1.2.0-rc1 1.2.0rc1",
		"v1.2.0-4-gAB-dirty": "1.2.0-dev.g4gabdirty 1.2.0.dev0+g4gabdirty",
		"0123456":            "0.0.0-dev.g0123456 0.0.0.dev0+g0123456",
	} {
		if v, err := parseVersion(tag); err != nil || v.npm+" "+v.python != want {
			t.Errorf("%s: got %+v, %v; want %s", tag, v, err, want)
		}
	}
	if _, err := parseVersion("../v1"); err == nil {
		t.Error("a path passes for a version")
	}
}

var (
	sample        = release{version: version{"v1.2.0", "1.2.0", "1.2.0"}, time: time.Unix(1e9, 0), manual: []file{{name: "README.md", data: []byte("# audit")}}}
	sampleNotices = file{name: "NOTICES", data: []byte("MIT")}
)

func untar(archive file) map[string]file {
	files := map[string]file{}
	reader := tar.NewReader(must(gzip.NewReader(bytes.NewReader(archive.data))))
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		files[header.Name] = file{header.Name, must(io.ReadAll(reader)), header.Mode&0o111 != 0}
	}
	return files
}

func TestTheLauncherDependsOnEveryPlatform(t *testing.T) {
	var main npmManifest
	files := untar(sample.npmLauncher())
	check(json.Unmarshal(files["package/package.json"].data, &main))
	if !files["package/"+main.Bin["audit"]].isProgram {
		t.Errorf("the command is missing from %+v", main)
	}
	for _, target := range targets {
		var platform npmManifest
		files := untar(sample.npmPlatform(target, []byte("program"), sampleNotices))
		check(json.Unmarshal(files["package/package.json"].data, &platform))
		// The launcher finds a package by these.
		if main.OptionalDependencies[main.Name+"-"+platform.OS[0]+"-"+platform.CPU[0]] != platform.Version || main.OptionalDependencies[platform.Name] == "" {
			t.Errorf("%+v does not depend on %+v", main, platform)
		}
		if !files["package/"+target.programName()].isProgram || files["package/NOTICES"].data == nil {
			t.Errorf("%s lacks the program or the notices", platform.Name)
		}
	}
}

func TestAWheelRecordsItsFiles(t *testing.T) {
	wheel := sample.wheel(targets[0], []byte("program"), sampleNotices)
	stem, _, _ := strings.Cut(wheel.name, "-py3-")
	content := must(zip.NewReader(bytes.NewReader(wheel.data), int64(len(wheel.data))))
	record := string(must(fs.ReadFile(content, stem+".dist-info/RECORD")))
	for _, entry := range content.File[:len(content.File)-1] {
		data := must(fs.ReadFile(content, entry.Name))
		sum := sha256.Sum256(data)
		if line := fmt.Sprintf("%s,sha256=%s,%d\n", entry.Name, base64.RawURLEncoding.EncodeToString(sum[:]), len(data)); !strings.Contains(record, line) {
			t.Errorf("RECORD lacks %s", line)
		}
	}
	if info := must(fs.Stat(content, stem+".data/scripts/audit")); info.Mode()&0o111 == 0 {
		t.Errorf("the program has the mode %s", info.Mode())
	}
}

func TestChecksumsCoverEveryTargetOfOneVersion(t *testing.T) {
	folder, older := t.TempDir(), sample
	older.version = version{"v1.1.0", "1.1.0", "1.1.0"}
	for _, r := range []release{older, sample} {
		for _, target := range targets[:3] {
			check(write(folder, []file{r.npmLauncher(), r.archive(target, nil, sampleNotices), r.wheel(target, nil, sampleNotices)}, r.version))
		}
	}
	sums := string(must(os.ReadFile(filepath.Join(folder, "SHA256SUMS"))))
	want := fmt.Sprintf("%x  audit-v1.2.0-windows-amd64.zip\n", sha256.Sum256(sample.archive(targets[2], nil, sampleNotices).data))
	if strings.Count(sums, "\n") != 7 || !strings.Contains(sums, want) {
		t.Errorf("got:\n%s", sums)
	}
}

func TestNoticesFollowTheBuild(t *testing.T) {
	notices, err := build{target: targets[0], compiler: compiler{command: "cc"}}.notices()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"==== github.com/spf13/cobra": true, "Damien Guard": true, "The Go Authors": true, "Unicode, Inc.": true,
		"github.com/dop251/goja": false, // only the tests link it
	} {
		if bytes.Contains(notices.data, []byte(text)) != want {
			t.Errorf("whether the notices hold %q: want %v", text, want)
		}
	}
}

func TestAMissingCompilerIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := plan("windows-amd64"); err == nil || !strings.Contains(err.Error(), "gcc-mingw-w64-x86-64") {
		t.Errorf("got %v", err)
	}
}
