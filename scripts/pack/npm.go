package main

import (
	_ "embed" // for the launcher
	"encoding/json"
	"slices"
	"strings"
)

//go:embed launcher.js
var launcher []byte

type npmManifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	// PreferUnplugged keeps Yarn from leaving the program in a zip file, where it cannot run.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmLauncher returns the package that users install. Of its optional dependencies, npm takes the one that fits.
func (r release) npmLauncher() file {
	manifest := npmManifest{
		Name: packageName, Description: summary, Bin: map[string]string{"audit": "bin/audit.js"},
		Engines: map[string]string{"node": ">=18"}, OptionalDependencies: map[string]string{},
	}
	for _, t := range targets {
		manifest.OptionalDependencies[packageName+"-"+t.npm] = r.version.npm
	}
	return r.npmPackage(manifest, append([]file{{"bin/audit.js", launcher, true}}, r.manual...))
}

func (r release) npmPlatform(t target, program []byte, notices file) file {
	system, processor, _ := strings.Cut(t.npm, "-")
	return r.npmPackage(npmManifest{
		Name: packageName + "-" + t.npm, Description: "The program of " + packageName + " for " + t.npm,
		OS: []string{system}, CPU: []string{processor}, PreferUnplugged: true,
	}, append([]file{{t.programName(), program, true}, notices}, r.licences()...))
}

func (r release) npmPackage(manifest npmManifest, files []file) file {
	manifest.Version = r.version.npm
	files = append([]file{{name: "package.json", data: append(must(json.MarshalIndent(manifest, "", "  ")), '\n')}}, files...)
	return file{name: manifest.Name + "-" + manifest.Version + ".tgz", data: tarred(within("package", files...), r.time)}
}

// licences returns the project's own, once it has one.
func (r release) licences() []file {
	return slices.DeleteFunc(slices.Clone(r.manual), func(f file) bool { return !strings.HasPrefix(f.name, "LICENSE") })
}
