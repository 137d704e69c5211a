package pysource

import (
	"strings"

	"audit/internal/source"
)

var importLists = source.Derive(func(file *source.File) (names []string, _ error) {
	for rest := file.Text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimLeft(line, " \t")
		prefix := ""
		if from, ok := strings.CutPrefix(line, "from "); ok {
			if prefix, line, ok = strings.Cut(from, " import "); !ok {
				continue
			}
			if prefix = strings.TrimSpace(prefix); !strings.HasSuffix(prefix, ".") {
				prefix += "."
			}
			if strings.HasPrefix(line, "(") && !strings.Contains(line, ")") {
				more, _, _ := strings.Cut(rest[:min(len(rest), 1<<14)], ")")
				line += "\n" + more
			}
		} else if line, ok = strings.CutPrefix(line, "import "); !ok {
			continue
		}
		for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",()\n", r) }) {
			if words := strings.Fields(part); len(words) > 0 && words[0][0] != '#' {
				names = append(names, prefix+words[0])
			}
		}
	}
	return names, nil
})

// Imports returns the dotted names that a file seems to import: "a.b" for "from a import b".
// It goes by lines and does not parse, so it serves to plan work and never to decide a result.
func Imports(file *source.File) []string {
	names, _ := importLists.Of(file)
	return names
}

// LibraryOf returns an installed package for MCP that a file imports, or "". The official SDK and fastmcp go before others.
func LibraryOf(file *source.File, isOwn func(module string) bool) (library string) {
	if !strings.Contains(file.Text, "mcp") {
		return ""
	}
	for _, name := range Imports(file) {
		switch top, _, _ := strings.Cut(name, "."); {
		case top == "mcp" || top == "fastmcp":
			return top
		case library == "" && strings.Contains(top, "mcp") && !isOwn(top):
			library = top
		}
	}
	return library
}

// IsStandard reports whether a top-level module belongs to the standard library.
func IsStandard(name string) bool { return strings.Contains(standardModules, " "+name+" ") }

const standardModules = " " +
	"__future__ _thread abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cmath cmd " +
	"code codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg csv ctypes " +
	"curses dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp " +
	"fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac " +
	"html http imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math " +
	"mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath numbers opcode operator optparse os pathlib pdb pickle " +
	"pickletools pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat " +
	"queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal " +
	"site smtplib socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sys sysconfig " +
	"syslog tabnanny tarfile tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback " +
	"tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound " +
	"wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo "
