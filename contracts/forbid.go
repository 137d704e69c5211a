package contracts

func (v *visit) checkForbidden(doc *document, scopes []scope) {
	for i := range v.Forbid {
		p := &v.Forbid[i]
		for _, m := range v.findIn(doc, p, scopes) {
			found := excerpt(m.text)
			finding := v.finding(m.Position(), p.Compiled.Text, found, "%q is forbidden here", found)
			if found == "" {
				finding.Message = "this blank text matches the forbidden pattern " + p.Compiled.String()
			}
			v.report(finding)
		}
	}
}
