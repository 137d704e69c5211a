package config

import (
	"audit/internal/fault"
	"audit/internal/lang/mask"
)

// Agree holds places whose values must agree.
type Agree struct {
	Origin

	Relation    string  `key:"relation" enum:"equal,same-set,subset" doc:"equal (the default): there is one value. same-set: each place has the same values. subset: each value of the first place is in all the others."`
	Per         string  `key:"per" enum:"tool,action" doc:"Compares the values of each tool, or of each action, by themselves."`
	IgnoreStyle bool    `key:"ignore-style" doc:"Whether set_gain, set-gain and SetGain are the same value."`
	Places      []Place `key:"places,required" doc:"Where the values come from."`
}

func (*Agree) shortKey() string { return "places" }

func (a *Agree) validate() error {
	if a.Relation == "" {
		a.Relation = "equal"
	}
	for _, place := range a.Places {
		switch {
		case a.Relation == "equal" && place.Surface != "":
			return fault.At(a.At("relation"), "a surface has many names; set `relation` to same-set or subset")
		case a.Per == "" && place.Group != nil:
			return fault.At(place.At("group"), "`group` needs `per: tool` or `per: action` beside `places`; add that, or remove it")
		case a.Per != "" && place.Surface == "" && place.Group == nil:
			return fault.At(place.At(""), "with `per`, a place in files needs a `group`: a regex that captures the name of the %s that its values belong to", a.Per)
		case a.Per != "" && place.Surface != "" && place.Names != "parameters" && (a.Per == "action" || place.Names == "tools"):
			return fault.At(place.At("names"), "a surface has no %s per %s; set `names` to parameters, or to actions with `per: tool`", place.Names, a.Per)
		}
	}
	if len(a.Places) < 2 && a.Relation != "equal" {
		return fault.At(a.At("places"), "one place has nothing to agree with; add another")
	}
	return nil
}

// A Place is a source of values.
type Place struct {
	Capture

	Name    string    `key:"name" doc:"What messages call the place. The default is its globs."`
	Files   []string  `key:"files" format:"glob" doc:"Globs of the files to capture from. The default is the contract's files."`
	File    string    `key:"file" format:"glob" doc:"One file to capture from."`
	View    mask.View `key:"view" enum:"raw,no-comments,code" doc:"What the regex sees. The default is the contract's view."`
	Within  *Within   `key:"within" doc:"Narrows the place to a function, a class, or the text between two markers."`
	Group   *Group    `key:"group" doc:"With per, the regex that captures the tool or action that the values after it belong to."`
	Surface string    `key:"surface" doc:"The surface whose names are the values."`
	Names   string    `key:"names" enum:"tools,actions,parameters,files" doc:"Whose names are the values: a surface's tools (the default), actions or parameters, or the place's files."`
	Tool    string    `key:"tool" doc:"The one tool whose actions or parameters to take."`
}

func (p *Place) validate() error {
	if p.File != "" {
		p.Files = append(p.Files, p.File)
	}
	switch ofFiles := p.Names == "files"; {
	case p.Has("literal"):
		return fault.At(p.At("literal"), "a literal captures no value; use `regex`")
	case p.Surface == "" && (p.Has("names") && !ofFiles || p.Has("tool")):
		return fault.At(p.At(""), "`names` and `tool` need a `surface`; add it, or remove them")
	case p.Surface != "" && (len(p.Files) > 0 || ofFiles || p.Within != nil || p.Group != nil):
		return fault.At(p.At("surface"), "a place is a surface or some files, not both; split it in two")
	case p.Tool != "" && p.Names == "tools":
		return fault.At(p.At("tool"), "`tool` selects actions or parameters; set `names` to one of those")
	case ofFiles && (p.JSON != "" || p.Within != nil || p.Group != nil && p.Group.Of != "path"):
		return fault.At(p.At("names"), "`names: files` reads only paths, so it takes no `json` or `within`, and its `group` needs `of: path`")
	case ofFiles:
		return nil
	case p.Surface != "" && p.Names == "" && p.Tool != "":
		p.Names = "actions"
	case p.Surface != "" && p.Names == "":
		p.Names = "tools"
	}
	return p.exactlyOne("a place", "regex", "json", "surface")
}

// A Group finds the name of the tool or action that values belong to.
type Group struct {
	Pattern

	Of string `key:"of" enum:"text,path" doc:"Whether the regex looks at the file's text before a value (the default), or at the file's path."`
}

func (*Group) shortKey() string { return "regex" }

func (g *Group) validate() error {
	if g.Has("literal") {
		return fault.At(g.At("literal"), "a literal captures no name; use `regex`")
	}
	return g.Pattern.validate()
}

// Links says which paths in a file must exist.
type Links struct {
	Capture

	Markdown bool     `key:"markdown" doc:"Whether to check the links and images of Markdown and HTML. The default is true without regex or json."`
	Roots    []string `key:"roots" format:"glob" doc:"The folders that a captured path may start from, beside the file's own and the root."`
	Except   []string `key:"except" doc:"Globs of the paths that need not exist, as they are written or from the root."`
}

func (*Links) shortKey() string { return "markdown" }

func (l *Links) validate() error {
	captures := l.Regex != "" || l.JSON != ""
	switch l.Markdown = l.Markdown || !captures && !l.Has("markdown"); {
	case l.Has("literal"):
		return fault.At(l.At("literal"), "a literal captures no path; use `regex`")
	case !l.Markdown || captures:
		return l.exactlyOne("`links`", "regex", "json")
	}
	return nil
}
