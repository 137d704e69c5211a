package contracts

import (
	"maps"
	"path"
	"slices"

	"audit/internal/fault"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

func (c *contract) checkLayout() ([]rules.Finding, error) {
	if c.Layout == nil {
		return nil, nil
	}
	all, err := c.run.files.Glob(".", c.excluded())
	if err != nil {
		return nil, err
	}
	for i, glob := range c.Layout.Forbid {
		if err := c.run.files.CheckListed(glob, c.Layout.Forbid, c.excluded()); err != nil {
			return nil, fault.At(c.Layout.ItemsAt("forbid")(i), "%w", err)
		}
	}
	own := all
	if len(c.Files) > 0 {
		own = c.applicable()
	}
	loose, err := c.looseFiles(own)
	return slices.Concat(c.missingFiles(all), c.forbiddenFiles(all), loose, c.crowdedFolders(own)), err
}

func (c *contract) missingFiles(all []string) (findings []rules.Finding) {
	for i, glob := range c.Layout.Require {
		if slices.ContainsFunc(all, func(name string) bool { return covers(glob, name) }) {
			continue
		}
		finding := c.finding(c.Layout.ItemsAt("require")(i), glob, "", "%q must exist, but no file matches it", glob)
		if near, ok := spell.Nearest(source.Clean(glob), all); ok {
			finding.Related = related(startOf(near), "this file has nearly that name")
		}
		findings = append(findings, finding)
	}
	return findings
}

func (c *contract) forbiddenFiles(all []string) (findings []rules.Finding) {
	for _, name := range all {
		if i := slices.IndexFunc(c.Layout.Forbid, func(glob string) bool { return covers(glob, name) }); i >= 0 {
			findings = append(findings, c.pathFinding(name, "forbid", "no file may match %q; move or delete this one", c.Layout.Forbid[i]))
		}
	}
	return findings
}

func (c *contract) looseFiles(own []string) (findings []rules.Finding, err error) {
	loose := c.Layout.NoLooseFiles
	if loose == nil {
		return nil, nil
	}
	folders, err := c.run.folders(loose.In, loose.ItemsAt("in"))
	for _, name := range own {
		isListed := source.MatchAny(loose.Except, name) || source.MatchAny(loose.Except, path.Base(name)) || c.run.isExempt(name)
		if !isListed && slices.Contains(folders, path.Dir(name)) {
			findings = append(findings, c.pathFinding(name, "loose", "no file may lie directly in %q; move this one to a folder below", path.Dir(name)))
		}
	}
	return findings, err
}

func (c *contract) crowdedFolders(own []string) (findings []rules.Finding) {
	if !c.Layout.Has("max-files") {
		return nil
	}
	counts := map[string]int{}
	for _, name := range own {
		counts[path.Dir(name)]++
	}
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		if counts[folder] > c.Layout.MaxFiles {
			finding := c.finding(startOf(folder), folder, "max-files", "the folder has %s, over the limit of %d; group them in folders below",
				spell.Count(counts[folder], "file"), c.Layout.MaxFiles)
			finding.Size, finding.Related = counts[folder], firstFileOf(folder, own)
			findings = append(findings, finding)
		}
	}
	return findings
}

// firstFileOf points into a folder, since editors and CI systems can show only files.
func firstFileOf(folder string, sorted []string) []rules.Related {
	first, _ := slices.BinarySearch(sorted, folder+"/")
	if first == len(sorted) || !isWithin(sorted[first], folder) || folder == "." {
		return nil
	}
	return related(startOf(sorted[first]), "the first file in %s", folder)
}
