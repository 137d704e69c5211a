package python

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/extract"
	"audit/internal/jsontree"
)

const header = "import os, sys\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP('probe')\n"

// read lists a project, which is a server.py that follows the header, and perhaps more files as in a txtar archive.
func read(project string, assume extract.Assumptions) (*extract.Surface, error) {
	archive, files := txtar.Parse([]byte(project)), fstest.MapFS{}
	if len(archive.Comment) > 0 {
		files["server.py"] = &fstest.MapFile{Data: []byte(header + string(archive.Comment))}
	}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return extract.Read(files, extract.Spec{Name: "probe", Language: "python", Files: []string{"**/*.py"}, Assume: assume})
}

// summary spells tools as name(parameter ...), with ? after what is conditional, and then the rules of the findings.
func summary(surface *extract.Surface, err error) string {
	if err != nil {
		return "error"
	}
	mark := func(name string, node *jsontree.Node) string {
		if node.Conditional {
			return name + "?"
		}
		return name
	}
	var words []string
	for _, tool := range surface.Tools {
		var parameters []string
		for _, property := range tool.Definition.Get("inputSchema", "properties").Fields() {
			parameters = append(parameters, mark(property.Key, property.Value))
		}
		words = append(words, strings.TrimSuffix(mark(tool.Name, &jsontree.Node{Conditional: tool.Conditional})+"("+strings.Join(parameters, " ")+")", "()"))
	}
	slices.Sort(words)
	for _, finding := range surface.Findings {
		words = append(words, "!"+strings.TrimPrefix(finding.Rule, "extract/"))
	}
	return strings.Join(slices.Compact(words), " ")
}

// TestDiscovery runs the projects of discovery.txt. Each begins with "=== title: summary".
func TestDiscovery(t *testing.T) {
	for _, block := range strings.Split(readFile(t, "testdata/discovery.txt"), "\n=== ")[1:] {
		first, project, _ := strings.Cut(block, "\n")
		title, want, _ := strings.Cut(first, ": ")
		t.Run(title, func(t *testing.T) {
			surface, err := read(project+"\n", extract.Assumptions{})
			if got := summary(surface, err); got != want {
				t.Errorf("got %q, want %q; %v", got, want, err)
				if surface != nil {
					t.Log(surface.Findings)
				}
			}
		})
	}
}

func TestAssumptionsMakeToolsDefinite(t *testing.T) {
	const tools = "def start(write, level):\n  if write: mcp.tool('write')(len_)\n  if level > 1: mcp.tool('deep')(len_)\n" +
		"  mcp.tool(os.getenv('NAME', 'read'))(len_)\n  mcp.run()\ndef len_(): ...\n"
	for name, main := range map[string]string{
		"argparse": "import argparse\np = argparse.ArgumentParser()\np.add_argument('--write', action='store_true')\n" +
			"p.add_argument('--level', type=int, default=1)\nif __name__ == '__main__': start(**vars(p.parse_args()))",
		"click": "import click\n@click.command()\n@click.option('--write', is_flag=True)\n@click.option('--level', type=int, default=1)\n" +
			"def main(write, level): start(write, level)\nif __name__ == '__main__': main()",
		"typer": "import typer\ndef main(write: bool = False, level: int = typer.Option(1)): start(write, level)\nif __name__ == '__main__': typer.run(main)",
	} {
		for want, assume := range map[string]extract.Assumptions{
			"deep? read? write?": {},
			"read":               {Env: map[string]string{}, Args: []string{}},
			"deep other write":   {Env: map[string]string{"NAME": "other"}, Args: []string{"--write", "--level=2"}},
		} {
			if got := summary(read(tools+main, assume)); got != want {
				t.Errorf("%s with %v: got %q, want %q", name, assume, got, want)
			}
		}
	}
}

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	const plain = header + "@mcp.tool()\ndef café(size: int):\n    '''Brews.\n    Slowly.'''\n    if size:\n        pass\n"
	for name, text := range map[string]string{
		"plain":   plain,
		"tabs":    strings.ReplaceAll(plain, "    ", "\t"),
		"CRLF":    strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":     "\uFEFF" + plain,
		"Latin-1": "# -*- coding: latin-1 -*-\n" + strings.ReplaceAll(plain, "é", "\xe9"),
	} {
		if got := summary(read("-- server.py --\n"+text, extract.Assumptions{})); got != "café(size)" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestRunawayInputEndsAsUnresolved(t *testing.T) {
	for name, program := range map[string]string{
		"endless loop":    "while True: pass",
		"recursion":       "def f(): return f()\nf()",
		"doubling text":   "s = 'x'\nfor i in range(99): s += s",
		"doubling list":   "l = [1]\nfor i in range(99): l += l",
		"huge range":      "x = list(range(10 ** 12))",
		"endless nesting": "x = " + strings.Repeat("[", 20000) + strings.Repeat("]", 20000),
		"attribute hook":  "class A:\n  def __getattr__(self, name): return self.other\nA().x",
	} {
		surface, err := read("@mcp.tool()\ndef a(): ...\n"+program, extract.Assumptions{})
		if got := summary(surface, err); got != "a !unresolved" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func FuzzTools(f *testing.F) {
	for _, block := range strings.Split(readFile(f, "testdata/discovery.txt"), "\n=== ")[1:] {
		f.Add(block[strings.IndexByte(block, '\n'):])
	}
	for _, name := range []string{"language.txtar", "servers.txtar"} {
		sections := sectionsOf(f, name)
		for _, program := range sections {
			f.Add("out = print\n" + sections["header"] + sections["both/header"] + program)
		}
	}
	f.Fuzz(func(t *testing.T, project string) {
		for _, file := range txtar.Parse([]byte(project)).Files {
			if !fs.ValidPath(file.Name) || file.Name == "." {
				return // no file system has such a path
			}
		}
		if surface, err := read(project, extract.Assumptions{}); err == nil && len(surface.Tools) == 0 && !surface.Partial {
			t.Error("no tools passed as a complete list")
		}
	})
}
