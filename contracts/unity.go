package contracts

import (
	"path"
	"slices"
	"strings"

	"audit/contracts/internal/unity"
	"audit/internal/fault"
	"audit/rules"
)

func (v *visit) keepDefinitions(doc *document) {
	if v.UnitySafe && !v.run.PerFile && isTranslationUnit(doc.Path) {
		v.keep().definitions = unity.Definitions(doc.File)
	}
}

func isTranslationUnit(name string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx"}, path.Ext(name))
}

// checkUnity reports each definition that collides with one in an earlier file of its module.
func (c *contract) checkUnity() (findings []rules.Finding, err error) {
	if !c.UnitySafe {
		return nil, nil
	}
	if !c.AllowEmpty && !slices.ContainsFunc(c.paths, isTranslationUnit) {
		return nil, fault.At(c.At("files"), "contract %q has no .cpp file, so it checks nothing; correct `files`", c.ID)
	}
	paths, err := c.run.files.Paths()
	modules := map[string]bool{".": true}
	for _, name := range paths {
		if strings.HasSuffix(strings.ToLower(name), ".build.cs") {
			modules[path.Dir(name)] = true
		}
	}
	earlier := map[[2]string][]unity.Definition{}
	for _, v := range c.visits {
		module := path.Dir(v.path)
		for !modules[module] {
			module = path.Dir(module)
		}
		for _, d := range v.keep().definitions {
			key := [2]string{module, d.Name}
			if i := slices.IndexFunc(earlier[key], d.CollidesWith); i >= 0 {
				other := earlier[key][i]
				finding := c.finding(d.At.Position(), d.Name, d.Signature,
					"%s %s%s is also defined in %s, and a unity build can join the two files; rename one, or move it to a header",
					d.Kind, d.Name, d.Signature, path.Base(other.At.File.Path))
				finding.Related = related(other.At.Position(), "the other is here")
				findings = append(findings, finding)
			}
			earlier[key] = append(earlier[key], d)
		}
	}
	return findings, err
}
