package mcpserver

import (
	"cmp"
	"fmt"
	"slices"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
	"audit/internal/gate"
	"audit/internal/spell"
	"audit/rules"
)

type auditInput struct {
	Checks    []string `json:"checks,omitempty" jsonschema:"The checks to run. The default is all that the project configures, and lint if it has no config."`
	Target    string   `json:"target,omitempty" jsonschema:"A tool's name, or a file or folder: only the findings about it count."`
	Rules     []string `json:"rules,omitempty" jsonschema:"Only the findings of these rules count, such as parity/action-missing."`
	Baselined bool     `json:"baselined,omitempty" jsonschema:"Also list and count the findings that the baseline accepts, to work them off."`
	Format    string   `json:"format,omitempty" jsonschema:"auto gives findings only when something fails; summary never does; detailed always does."`
	paging
}

func runAudit(c *call, in auditInput) (verdict, error) {
	check := func(p *project.Project) ([]checkrun.Check, error) { return p.CheckOnly(in.Checks) }
	if c.Config.Path == "" {
		check = func(p *project.Project) ([]checkrun.Check, error) { return p.CheckWithoutConfig(in.Checks) }
		if err := c.findServers(); err != nil {
			return verdict{}, err
		}
	}
	t, err := c.target(in.Target)
	if err != nil {
		return verdict{}, err
	}
	r, err := c.Judge(check, project.Gate{FailOn: rules.Error, NoBaseline: in.Baselined, Rules: in.Rules})
	if err == nil && in.Target != "" {
		err = c.narrow(r, t)
	}
	if err == nil && in.Target != "" && r.Baselined > 0 {
		// Only what the baseline accepts about the target is worth telling.
		var all *checkrun.Report
		if all, err = c.Judge(check, project.Gate{NoBaseline: true, Rules: in.Rules}); err == nil {
			r.Baselined = len(slices.DeleteFunc(all.Findings(), func(f rules.Finding) bool { return !t.concerns(f) })) - len(r.Findings())
		}
	}
	if err != nil {
		return verdict{}, err
	}
	if r.Baselined > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("The baseline accepts %s; `baselined: true` lists them.", spell.Count(r.Baselined, "finding")))
	}
	if in.Baselined {
		in.Format = cmp.Or(in.Format, formatDetailed)
	}
	return newVerdict(r, c.format(in.Format), in.paging), nil
}

// A target is a tool or a path. With neither it is the whole project.
type target struct{ tool, path string }

// target reads an argument as a tool's name if it is one, and else as a path.
func (c *call) target(given string) (target, error) {
	if given == "" {
		return target{}, nil
	}
	path, err := c.path(given)
	if err != nil {
		return target{}, err
	}
	var tools []string
	var unreadable error
	for _, name := range c.Config.StaticSurfaceNames() {
		if surface, err := c.Surface(name); err == nil {
			tools = append(tools, surface.Names()...)
		} else {
			unreadable = err
		}
	}
	switch slices.Sort(tools); {
	case slices.Contains(tools, given):
		return target{tool: given}, nil
	case c.exists(path):
		return target{path: path}, nil
	case unreadable != nil:
		return target{}, unreadable
	}
	return target{}, problem(codeBadArguments, "Pass a name that list_tools gives, or a path from the root; or leave out `target`.",
		"%q is neither a tool nor a path of the project; %s", given, spell.Hint(given, slices.Compact(tools)))
}

// concerns reports whether a finding is about the target. A part that could not be read, and has no tool, may be.
func (t target) concerns(f rules.Finding) bool {
	if t.tool != "" {
		return f.Tool == t.tool || f.Tool == "" && gate.IsUnresolved(f)
	}
	return t.path == "" || isUnder(t.path, f.File) || slices.ContainsFunc(f.Related, func(r rules.Related) bool { return isUnder(t.path, r.File) })
}

// narrow drops the findings about other things. The checks have seen the whole project, since an edit here can break a file there.
func (c *call) narrow(r *checkrun.Report, t target) error {
	before := r.Summary()
	looked := c.Files.Loaded()
	for i := range r.Checks {
		check := &r.Checks[i]
		check.Findings = slices.DeleteFunc(check.Findings, func(f rules.Finding) bool { return !t.concerns(f) })
		check.Checked += "; only findings about the target count"
		looked = append(looked, check.Files...)
	}
	if t.tool != "" {
		// Contracts are about files, so their pass would say nothing of a tool.
		r.Checks = slices.DeleteFunc(r.Checks, func(check checkrun.Check) bool { return check.Name == "contracts" && len(check.Findings) == 0 })
	}
	unseen := t.path != "" && !slices.ContainsFunc(looked, func(file string) bool { return isUnder(t.path, file) })
	if len(r.Checks) == 0 || unseen && len(r.Findings()) == 0 {
		return problem(codeCannotCheck, "Leave out `target` or `checks`, or add it to the config.",
			"none of these checks looks at %s, so nothing was checked", t.tool+t.path)
	}
	after := r.Summary()
	elsewhere := checkrun.Summary{Errors: before.Errors - after.Errors, Warnings: before.Warnings - after.Warnings}.String()
	if elsewhere != "" {
		r.Remarks = append(r.Remarks, fmt.Sprintf("Apart from %s, the project has %s.", t.tool+t.path, elsewhere))
	}
	return nil
}
