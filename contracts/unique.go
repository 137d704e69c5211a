package contracts

import (
	"audit/internal/fault"
	"audit/rules"
)

func (v *visit) keepUnique(doc *document, scopes []scope) (err error) {
	if v.Unique != nil && !v.run.PerFile {
		v.keep().values, err = v.capture(doc, &v.Unique.Capture, scopes)
	}
	return err
}

func (c *contract) checkUnique() ([]rules.Finding, error) {
	if c.Unique == nil {
		return nil, nil
	}
	var findings []rules.Finding
	first, lastFile := map[string]value{}, map[string]string{}
	for _, v := range c.visits {
		for _, found := range v.keep().values {
			identity := c.identity(found.text)
			earlier, repeated := first[identity]
			switch {
			case !repeated:
				first[identity] = found
			case !c.Unique.AllowSameFile || lastFile[identity] != v.path:
				text := excerpt(found.text)
				finding := c.finding(found.at.Position(), text, text, "%q may occur only once; rename one", text)
				finding.Related = related(earlier.at.Position(), "it is also here")
				findings = append(findings, finding)
			}
			lastFile[identity] = v.path
		}
	}
	if len(first) == 0 && !c.AllowEmpty {
		return nil, fault.At(c.At("unique"), "%s captures nothing in the files of contract %q; correct it, or set `allow-empty: true`",
			describe(&c.Unique.Capture), c.ID)
	}
	return findings, nil
}
