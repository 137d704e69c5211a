// Command pack builds audit for each target, and packs it as an archive, an npm package and a wheel.
// Run it through scripts/release. The same commit and compilers give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// packageName is what npm and pip install. The command is audit, but npm has a package of that name.
const packageName = "mcp-source-audit"

const summary = "Check MCP servers by reading their source"

const outputFolder = "dist"

func main() {
	names := pflag.StringSlice("target", defaultTargets, "build only this `target`; may be repeated")
	pflag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: scripts/release [--target TARGET] [VERSION]\n\n%s\n%s", pflag.CommandLine.FlagUsages(), targetHelp())
	}
	pflag.Parse()
	if err := run(*names, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "scripts/release:", err)
		os.Exit(2)
	}
}

func run(names, args []string) error {
	r, err := newRelease(args)
	if err != nil {
		return err
	}
	// Every compiler is looked for first, since a build takes minutes.
	builds := make([]build, len(names))
	problems := make([]error, len(names))
	for i, name := range names {
		builds[i], problems[i] = plan(name)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	files := []file{r.npmLauncher()}
	for _, b := range builds {
		fmt.Fprintf(os.Stderr, "building %s with %s\n", b.name, b.compiler.command)
		notices, err := b.notices()
		if err != nil {
			return err
		}
		program, err := b.compile(r.version.tag)
		if err != nil {
			return err
		}
		files = append(files, r.archive(b.target, program, notices), r.npmPlatform(b.target, program, notices), r.wheel(b.target, program, notices))
	}
	return write(outputFolder, files, r.version)
}

// A release is what all targets share.
type release struct {
	version version
	// time is that of every file in the packages.
	time   time.Time
	manual []file
}

func newRelease(args []string) (r release, err error) {
	switch len(args) {
	case 0:
		tag, err := output(exec.Command("git", "describe", "--tags", "--always", "--dirty"))
		if err != nil {
			return r, fmt.Errorf("%w; pass a version such as v1.2.0", err)
		}
		args = []string{tag}
	case 1:
	default:
		return r, errors.New("pass one version, and name a target with --target")
	}
	if r.version, err = parseVersion(args[0]); err != nil {
		return r, err
	}
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		epoch, _ = output(exec.Command("git", "log", "-1", "--format=%ct"))
	}
	r.time = time.Now()
	if seconds, err := strconv.ParseInt(epoch, 10, 64); err == nil {
		r.time = time.Unix(seconds, 0).UTC()
	}
	r.manual, err = readFiles(os.DirFS("."), "README*", "LICENSE*", "docs/*.*", "docs/*/*.*")
	return r, err
}

// write puts the files in a folder, with the checksums of all that it then holds of this version.
func write(folder string, files []file, v version) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(folder, f.name), f.data, 0o666); err != nil {
			return err
		}
		fmt.Println(filepath.Join(folder, f.name))
	}
	all, err := readFiles(os.DirFS(folder), "audit-"+v.tag+"-*", "*-"+v.npm+".tgz", "*-"+v.python+"-*.whl")
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, f := range all {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

// output runs a program, and returns what it printed.
func output(command *exec.Cmd) (string, error) {
	var problems strings.Builder
	command.Stderr = &problems
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("`%s %s` failed: %w\n%s", command.Args[0], command.Args[1], err, strings.TrimSpace(problems.String()))
	}
	return strings.TrimSpace(string(text)), nil
}
