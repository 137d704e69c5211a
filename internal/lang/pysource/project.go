package pysource

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"audit/internal/lang"
	"audit/internal/source"
)

// A Project is what the manifests of one distribution say.
type Project struct {
	Folder string
	// Scripts are the entry points, as "module:function".
	Scripts []string
	// Roots are the folders that hold its packages, and those of the local distributions that it depends on.
	Roots []string
	// Required and Optional map the names of dependencies to their version constraints.
	Required, Optional map[string]string

	files *source.Set
}

// pyproject is the part of pyproject.toml that is read.
type pyproject struct {
	Project struct {
		Python       string `toml:"requires-python"`
		Dependencies []string
		Optional     map[string][]string `toml:"optional-dependencies"`
		Scripts      map[string]string
	}
	Tool struct {
		Setuptools struct {
			PackageDir map[string]string `toml:"package-dir"`
		}
		// The values of these tables have several forms.
		Poetry struct{ Dependencies, Scripts map[string]any }
		UV     struct{ Sources map[string]any }
	}
}

// FolderOf returns the folder of the project that holds a file. Without a manifest that is the root.
func FolderOf(files *source.Set, file string) string {
	folder, manifests := path.Dir(file), slices.Concat(lang.Python.Manifests, []string{"requirements.txt"})
	for folder != "." && !slices.ContainsFunc(manifests, func(name string) bool { return files.Has(path.Join(folder, name)) }) {
		folder = path.Dir(folder)
	}
	return folder
}

// ProjectOf returns the project that holds a file.
func ProjectOf(files *source.Set, file string) *Project {
	p := &Project{Folder: FolderOf(files, file), Required: map[string]string{}, Optional: map[string]string{}, files: files}
	p.Roots = []string{p.Folder, path.Join(p.Folder, "src")}
	p.readPyproject()
	for line := range strings.Lines(p.text(p.Folder, "requirements.txt")) {
		addRequirement(p.Required, line)
	}
	for _, match := range consoleScript().FindAllStringSubmatch(p.text(p.Folder, "setup.py")+p.text(p.Folder, "setup.cfg"), -1) {
		p.Scripts = append(p.Scripts, match[1])
	}
	return p
}

var (
	consoleScript = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w-] *= *([A-Za-z_][\w.]*:[A-Za-z_][\w.]*)`) })
	requirement   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\w[\w.-]*)\s*(?:\[[^\]]*\])?([^;#\\]*)`) })
)

func (p *Project) text(folder, name string) string {
	if name = path.Join(folder, name); p.files.Has(name) {
		if file, err := p.files.Read(name); err == nil {
			return file.Text
		}
	}
	return ""
}

func (p *Project) readPyproject() {
	var manifest pyproject
	// What could be read of a broken manifest is still of use, and its own tools report the rest.
	_ = toml.Unmarshal([]byte(p.text(p.Folder, "pyproject.toml")), &manifest)
	addRequirement(p.Required, "python "+manifest.Project.Python) // as Poetry has it
	for _, line := range manifest.Project.Dependencies {
		addRequirement(p.Required, line)
	}
	for _, extra := range slices.Sorted(maps.Keys(manifest.Project.Optional)) {
		for _, line := range manifest.Project.Optional[extra] {
			addRequirement(p.Optional, line)
		}
	}
	p.Scripts = slices.Collect(maps.Values(manifest.Project.Scripts))
	for _, script := range manifest.Tool.Poetry.Scripts {
		if target, ok := script.(string); ok {
			p.Scripts = append(p.Scripts, target)
		}
	}
	slices.Sort(p.Scripts)
	p.Scripts = slices.Compact(p.Scripts)
	for name, constraint := range manifest.Tool.Poetry.Dependencies {
		into := p.Required
		if table, ok := constraint.(map[string]any); ok {
			if constraint = table["version"]; table["optional"] == true {
				into = p.Optional
			}
		}
		into[Normalize(name)], _ = constraint.(string)
	}
	if folder := manifest.Tool.Setuptools.PackageDir[""]; folder != "" {
		p.Roots = slices.Insert(p.Roots, 0, path.Join(p.Folder, folder))
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Tool.UV.Sources)) {
		table, _ := manifest.Tool.UV.Sources[name].(map[string]any)
		if folder, ok := table["path"].(string); ok {
			p.Roots = append(p.Roots, path.Join(p.Folder, folder), path.Join(p.Folder, folder, "src"))
		} else if table["workspace"] == true {
			p.addMember(name)
		}
	}
}

// addMember adds the roots of the workspace member with a name.
func (p *Project) addMember(name string) {
	paths, _ := p.files.Paths()
	for _, file := range paths {
		if folder := path.Dir(file); path.Base(file) == "pyproject.toml" && strings.Contains(p.text(folder, "pyproject.toml"), "\nname = \""+name+"\"") {
			p.Roots = append(p.Roots, folder, path.Join(folder, "src"))
		}
	}
}

func addRequirement(into map[string]string, line string) {
	if match := requirement().FindStringSubmatch(line); match != nil {
		name := Normalize(match[1])
		into[name] = strings.Trim(into[name]+","+strings.Trim(match[2], " ()\n"), ",")
	}
}

// Normalize spells the name of a distribution or module as package indexes compare it.
func Normalize(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", "-"), ".", "-"))
}
