// Package project runs the configured checks on one file tree. The command line
// and the MCP server are both thin layers over it.
package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/source"
)

// A Location is where a project and its config lie on disk.
type Location struct {
	// Root is absolute.
	Root string
	// ConfigFile is the config that the user named, or "" for the root's own.
	ConfigFile string
}

// Locate finds a project. Without a root it is the nearest folder upward with a
// config, else the top of the git repository, else the current folder.
func Locate(root, configFile string) (Location, error) {
	if root == "" {
		root, _ = markedRoot(".")
	}
	absolute, err := filepath.Abs(root)
	if err != nil {
		return Location{}, err
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return Location{}, fmt.Errorf("the root %s is not a folder; pass the project's folder as --root", root)
	}
	return Location{Root: absolute, ConfigFile: configFile}, nil
}

// markedRoot returns the nearest folder upward with a config, else the top of the git repository.
func markedRoot(path string) (string, bool) {
	if root, found := source.FindUpward(path, config.FileName); found {
		return root, true
	}
	return source.FindUpward(path, ".git")
}

// ConfigInTree returns the config's path within the root, if it lies there.
func (l Location) ConfigInTree() (string, bool) {
	if l.ConfigFile == "" {
		return config.FileName, true
	}
	return l.Relative(l.ConfigFile)
}

// Relative returns a path from the command line as the project's files spell it, if it lies within the root.
func (l Location) Relative(path string) (string, bool) {
	return source.Relative(l.Root, path)
}

// PathFromTop returns the root's path within its git repository, or "" when it is in none.
func (l Location) PathFromTop() string {
	top, _ := source.FindUpward(l.Root, ".git")
	path, _ := Location{Root: top}.Relative(l.Root)
	return path
}

// A Project is one state of a project's files, with its config. It reads each
// file and surface at most once, and is safe for concurrent use.
type Project struct {
	Location
	Config *config.Config
	Files  *source.Set

	// remarks go into every report: they say where the settings came from, if that may surprise.
	remarks []string
	// search is the one that found the surfaces, if the config has none for the place that was asked about.
	search *search
	// foundTests are those that the search for tests has read, if `params` comes from one.
	foundTests *FoundTests
	// baselineOnDisk lets the work tree's baseline stand in when Files has none.
	baselineOnDisk bool

	mu       sync.Mutex
	surfaces map[string]func() (*extract.Surface, error)
}

// Open returns the project as it is in the work tree.
func Open(location Location) (*Project, error) {
	tree, err := source.OpenWorkTree(location.Root)
	if err != nil {
		return nil, err
	}
	p, err := Load(location, tree)
	if err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	return p, nil
}

// Close releases the project's files, which cannot be read afterwards.
func (p *Project) Close() error {
	if closer, ok := p.Files.FS.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Load returns the project with the files of fsys, which may be the git index
// or a revision. A config within the root is read from there too.
func Load(location Location, fsys fs.FS) (*Project, error) {
	files := source.Wrap(fsys)
	settings, err := loadConfig(location, files)
	if err != nil {
		return nil, err
	}
	return New(location, settings, files), nil
}

// New returns a project with a config that is already loaded.
func New(location Location, settings *config.Config, fsys fs.FS) *Project {
	return &Project{
		Location: location,
		Config:   settings,
		Files:    source.Wrap(fsys),
		surfaces: map[string]func() (*extract.Surface, error){},
	}
}

func loadConfig(location Location, files *source.Set) (*config.Config, error) {
	var file *source.File
	var err error
	if path, inTree := location.ConfigInTree(); inTree {
		file, err = files.Read(path)
	} else {
		file, err = source.Load(os.DirFS(filepath.Dir(location.ConfigFile)), filepath.Base(location.ConfigFile), filepath.ToSlash(location.ConfigFile))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && location.ConfigFile == "":
		return config.Default(), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; correct the path after --config", err)
	case err != nil:
		return nil, err
	}
	return config.Parse(file)
}
