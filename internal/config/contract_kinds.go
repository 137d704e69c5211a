package config

import (
	"cmp"
	"strings"

	"audit/internal/fault"
)

// Within names the parts of a file that a contract looks at.
type Within struct {
	Origin

	Function []Pattern `key:"function" doc:"The name of a function or method, such as FMixer::Mute, or {regex: ...} for each whose name matches."`
	Class    []Pattern `key:"class" doc:"The name of a class or struct, or {regex: ...}. With function, the class that it belongs to."`
	Start    *Pattern  `key:"start" doc:"The marker after which the scope begins. It may lie in a comment."`
	End      *Pattern  `key:"end" doc:"The marker before which the scope ends."`
	Between  []Pattern `key:"between" doc:"Both markers, as a list of two."`
	When     []Pattern `key:"when" doc:"Keeps only the scopes that hold one of these patterns. By itself it means each such function."`
	In       string    `key:"in" enum:"each,any" doc:"Whether each file must have the scope (the default for markers), or any one of them (the default for names)."`
}

// IsAnyFunction reports whether the scopes are all functions that meet `when`, whatever their names.
func (w *Within) IsAnyFunction() bool {
	return len(w.When) > 0 && len(w.Function)+len(w.Class)+len(w.Between) == 0
}

func (w *Within) validate() error {
	if w.Start != nil && w.End != nil && !w.Has("between") {
		w.Between = []Pattern{*w.Start, *w.End}
	} else if w.Start != nil || w.End != nil || w.Has("between") && len(w.Between) != 2 {
		return fault.At(w.At(""), "a scope has two markers; write {start: ..., end: ...} or {between: [..., ...]}")
	}
	if w.Has("when") && len(w.When) == 0 {
		return fault.At(w.At("when"), "`when` lists no pattern; add one, or remove the key")
	}
	if named := len(w.Function)+len(w.Class) > 0; named == (len(w.Between) > 0) && !w.IsAnyFunction() {
		return fault.At(w.At(""), "`within` needs either a `function` or `class`, or the markers `start` and `end`, or `when`")
	}
	if w.In == "" && len(w.Between) > 0 {
		w.In = "each"
	}
	return nil
}

// MaxLines is a ceiling on length.
type MaxLines struct {
	Origin

	Limit int    `key:"limit,required" doc:"The most lines that pass."`
	Count string `key:"count" enum:"code,all,pure" doc:"Which lines count: code (the default) for those with more than comments, all, or pure for those that are not blank and do not start with # or //."`
	Per   string `key:"per" enum:"file,function" doc:"Whether the ceiling is for each file (the default) or each function."`
}

func (*MaxLines) shortKey() string { return "limit" }

// Query holds tree-sitter queries.
type Query struct {
	Origin

	Require []string `key:"require" doc:"Queries that must match in each file or scope."`
	Forbid  []string `key:"forbid" doc:"Queries that must not match."`
}

func (q *Query) validate() error {
	return cmp.Or(q.atLeastOne("`query`", "require", "forbid"),
		checkEscapes(strings.Join(q.Require, ""), true, q.At("require")), checkEscapes(strings.Join(q.Forbid, ""), true, q.At("forbid")))
}

// Includes says how includes and imports must resolve.
type Includes struct {
	Origin

	Resolve bool              `key:"resolve" doc:"Whether each include must resolve. The default is true."`
	Roots   []string          `key:"roots" format:"glob" doc:"The folders that includes are looked for in, after the file's own."`
	Only    []string          `key:"only" format:"glob" doc:"Globs on the included path. Only those that match must resolve."`
	Except  []string          `key:"except" format:"glob" doc:"Globs on the included path. Those that match need not resolve."`
	Cycles  bool              `key:"cycles" doc:"Whether to report files that include one another."`
	Symbols map[string]string `key:"symbols" doc:"Symbols, each with the header that a file must reach through its own includes to use it."`
}

func (*Includes) shortKey() string { return "resolve" }

func (i *Includes) validate() error {
	i.Resolve = i.Resolve || !i.Has("resolve")
	if !i.Resolve && !i.Cycles && len(i.Symbols) == 0 {
		return fault.At(i.At("resolve"), "this `includes` checks nothing; add `cycles` or `symbols`, or remove it")
	}
	for symbol, header := range i.Symbols {
		if symbol == "" || header == "" {
			return fault.At(i.At("symbols"), "each of `symbols` needs a name and a header, as in {FMixer: Audio/Mixer.h}")
		}
	}
	return nil
}

// Boundaries says what files may depend on.
type Boundaries struct {
	Origin

	Allow        []string `key:"allow" format:"glob" doc:"The only folders or globs of the project that the files may use, beside one another."`
	Deny         []string `key:"deny" format:"glob" doc:"Folders or globs of the project that the files must not use."`
	Forbid       []string `key:"forbid" format:"glob" doc:"Another word for deny."`
	DenyExternal []string `key:"deny-external" doc:"Globs of packages and headers from outside the project that the files must not use, as they are written."`
	Roots        []string `key:"roots" format:"glob" doc:"The folders that includes are looked for in, after the file's own."`
}

func (b *Boundaries) validate() error {
	if b.Has("allow") {
		return nil // an empty list allows only the files themselves
	}
	return b.atLeastOne("`boundaries`", "allow", "deny", "forbid", "deny-external")
}

// Names holds rules for the names of files and folders.
type Names struct {
	Origin

	Require []Pattern `key:"require" doc:"Patterns that each name must hold."`
	Forbid  []Pattern `key:"forbid" doc:"Patterns that no name may hold."`
	Case    []string  `key:"case" enum:"PascalCase,camelCase,kebab-case,snake_case,UPPER_CASE,pascal,camel,kebab,snake,upper" doc:"The case styles of which a name, up to its first dot, must have one."`
	Of      string    `key:"of" enum:"files,folders,both" doc:"Whose names to judge. By default forbid judges both, and require and case judge files."`
}

func (n *Names) validate() error { return n.atLeastOne("`names`", "require", "forbid", "case") }

// Layout says which files exist, and where.
type Layout struct {
	Origin

	Require      []string    `key:"require" format:"glob" doc:"Paths or globs that must each match a file."`
	Forbid       []string    `key:"forbid" format:"glob" doc:"Paths or globs that must match no file."`
	NoLooseFiles *LooseFiles `key:"no-loose-files" doc:"Folders that hold only folders."`
	MaxFiles     int         `key:"max-files" doc:"The most of the contract's files that lie directly in one folder."`
}

func (l *Layout) validate() error {
	return l.atLeastOne("`layout`", "require", "forbid", "no-loose-files", "max-files")
}

// LooseFiles names folders in which no file may lie directly.
type LooseFiles struct {
	Origin

	In     []string `key:"in,required" format:"glob" doc:"The folders."`
	Except []string `key:"except" format:"glob" doc:"The names or paths of the files that may lie there all the same."`
}

func (*LooseFiles) shortKey() string { return "in" }

// A Capture takes values from a file.
type Capture struct {
	Pattern

	JSON string `key:"json" doc:"A path to values in a JSON or YAML file, such as version or Modules[*].Name."`
}

func (*Capture) shortKey() string { return "regex" }

// Unique names a value that may occur only once.
type Unique struct {
	Capture

	AllowSameFile bool `key:"allow-same-file" doc:"Whether a value may be repeated within one file, as overloads are."`
}

func (u *Unique) validate() error {
	if u.Has("literal") {
		return fault.At(u.At("literal"), "a literal captures no value; use `regex`")
	}
	return u.exactlyOne("`unique`", "regex", "json")
}
