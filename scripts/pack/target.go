package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A target is a platform that audit is built for.
type target struct {
	// name is GOOS-GOARCH, and npm is the same in Node's words.
	name, npm string
	// wheelTags are the platform tags. A static binary fits every C library.
	wheelTags []string
	// compilers are tried in order.
	compilers []compiler
}

// A compiler is a C compiler, with the C library that it links into the program.
type compiler struct {
	command, source string
	// isNative says that it builds only for the machine that it runs on.
	isNative bool
	library  cLibrary
}

var defaultTargets = []string{"linux-amd64", "linux-arm64", "windows-amd64"}

var targets = []target{
	{"linux-amd64", "linux-x64", []string{"manylinux_2_17_x86_64", "manylinux2014_x86_64", "musllinux_1_1_x86_64"}, []compiler{
		{"zig cc -target x86_64-linux-musl", "Zig", false, musl},
		{"cc", "with a static glibc", true, glibc},
	}},
	{"linux-arm64", "linux-arm64", []string{"manylinux_2_17_aarch64", "manylinux2014_aarch64", "musllinux_1_1_aarch64"}, []compiler{
		{"zig cc -target aarch64-linux-musl", "Zig", false, musl},
		{"aarch64-linux-gnu-gcc", "Debian's gcc-aarch64-linux-gnu", false, glibc},
		{"cc", "with a static glibc", true, glibc},
	}},
	{"windows-amd64", "win32-x64", []string{"win_amd64"}, []compiler{
		{"x86_64-w64-mingw32-gcc", "Debian's gcc-mingw-w64-x86-64", false, mingw},
	}},
	{"darwin-amd64", "darwin-x64", []string{"macosx_12_0_x86_64"}, []compiler{{"cc", "Xcode", true, cLibrary{}}}},
	{"darwin-arm64", "darwin-arm64", []string{"macosx_12_0_arm64"}, []compiler{{"cc", "Xcode", true, cLibrary{}}}},
}

func (t target) isFor(system string) bool { return strings.HasPrefix(t.name, system+"-") }

func (t target) programName() string {
	if t.isFor("windows") {
		return "audit.exe"
	}
	return "audit"
}

func (t target) needs() string {
	var choices []string
	for _, c := range t.compilers {
		choice := fmt.Sprintf("%s (%s)", strings.Fields(c.command)[0], c.source)
		if c.isNative {
			choice += " on " + t.name
		}
		choices = append(choices, choice)
	}
	return strings.Join(choices, ", or ")
}

func targetHelp() string {
	var help strings.Builder
	help.WriteString("Each target needs Go, and one of its C compilers on the PATH:\n")
	for _, t := range targets {
		fmt.Fprintf(&help, "  %-14s %s\n", t.name, t.needs())
	}
	return help.String()
}

// A build is a target with the compiler that was found for it.
type build struct {
	target
	compiler compiler
}

func plan(name string) (build, error) {
	i := slices.IndexFunc(targets, func(t target) bool { return t.name == name })
	if i < 0 {
		return build{}, fmt.Errorf("there is no target %q\n%s", name, targetHelp())
	}
	for _, c := range targets[i].compilers {
		if _, err := exec.LookPath(strings.Fields(c.command)[0]); err == nil && (!c.isNative || name == runtime.GOOS+"-"+runtime.GOARCH) {
			return build{targets[i], c}, nil
		}
	}
	return build{}, fmt.Errorf("%s needs a C compiler: %s; install it, or build other targets with --target", name, targets[i].needs())
}

// goCommand returns a go command that works on audit as this build sees it.
func (b build) goCommand(verb string, args ...string) *exec.Cmd {
	if b.isFor("linux") {
		// These select Go's own resolver and user lookup, since those of a static C library load shared objects.
		args = append(args, "-tags=netgo,osusergo")
	}
	command := exec.Command("go", slices.Concat([]string{verb}, args, []string{"audit/cmd/audit"})...)
	system, architecture, _ := strings.Cut(b.name, "-")
	command.Env = append(os.Environ(), "CGO_ENABLED=1", "GOOS="+system, "GOARCH="+architecture, "CC="+b.compiler.command, "MACOSX_DEPLOYMENT_TARGET=12.0")
	return command
}

func (b build) compile(version string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "audit-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	program, flags := filepath.Join(folder, b.programName()), "-s -w -X main.version="+version
	switch {
	case b.isFor("linux"):
		flags += " -linkmode external -extldflags -static"
	case b.isFor("windows"):
		flags += " -extldflags '-static -Wl,--no-insert-timestamp'"
	}
	if _, err := output(b.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", program)); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
