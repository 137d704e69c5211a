package mcpserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"audit/internal/config"
	"audit/internal/source"
)

type rootInput struct {
	Path string `json:"path" jsonschema:"The absolute path of the project's folder, where its .auditrc.yaml is if it has one."`
}

type rootAnswer struct {
	Root     string   `json:"root"`
	Checks   []string `json:"checks,omitempty" jsonschema:"The checks that the config sets up."`
	Surfaces []string `json:"surfaces,omitempty" jsonschema:"The tool lists that are read from files."`
	Warning  string   `json:"warning,omitempty" jsonschema:"What must be fixed before the project can be checked."`
}

func (s *server) setRoot(_ context.Context, in rootInput) (rootAnswer, error) {
	if strings.TrimSpace(in.Path) == "" {
		return rootAnswer{}, problem(codeBadArguments, "Pass the absolute path of the project's folder.", "`path` is empty")
	}
	root, err := s.admit(in.Path)
	if err != nil {
		if current := s.currentRoot(); current != "" {
			problemOf(err).Message += "; the root is still " + current
		}
		return rootAnswer{}, err
	}
	s.mu.Lock()
	s.root = root
	s.mu.Unlock()

	// The root stays set whatever its config is like: fixing that may be the next thing to do.
	answer := rootAnswer{Root: root}
	c, err := s.open()
	if err != nil {
		serverErr := problemOf(err)
		answer.Warning = serverErr.Message + "\n" + serverErr.Next
		return answer, nil
	}
	defer c.Close()
	if c.Config.Path == "" {
		answer.Warning = fmt.Sprintf("%s has no %s, so its servers are detected, and only the checks that need no config can run. `audit init` writes one.",
			root, config.FileName)
	}
	answer.Checks, answer.Surfaces = c.ConfiguredChecks(), c.Config.StaticSurfaceNames()
	return answer, nil
}

func (s *server) currentRoot() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.root
}

func (s *server) requireRoot() error {
	if s.currentRoot() == "" {
		return problem(codeNoRoot, "Call set_project_root with the absolute path of the project.", "no project is chosen yet; set_project_root must be called first")
	}
	return nil
}

func (s *server) resolveAllowed() error {
	for _, folder := range s.Allow {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("--allow %q is not a folder", folder)
		}
	}
	folders := s.Allow
	if len(folders) == 0 {
		folders = s.Preferences.Allow
	}
	for _, folder := range folders {
		s.allowed = append(s.allowed, resolve(folder))
	}
	return nil
}

// admit returns the real path of a folder that may be a root.
func (s *server) admit(path string) (string, error) {
	root := resolve(path)
	// This comes first, so that the answer does not tell what exists elsewhere.
	if len(s.allowed) > 0 && !slices.ContainsFunc(s.allowed, func(folder string) bool { _, ok := relative(folder, root); return ok }) {
		return "", problem(codeNotAllowed, "Choose a project within "+strings.Join(s.allowed, ", ")+". Only the user can allow more, with --allow.",
			"%s lies outside the allowed folders", path)
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return "", problem(codeBadArguments, "Call set_project_root with the absolute path of the project's folder.", "%s is not a folder", path)
	}
	return root, nil
}

// resolve makes a path absolute, and follows the symlinks in as much of it as exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func relative(folder, path string) (string, bool) {
	within, err := filepath.Rel(folder, path)
	return filepath.ToSlash(within), err == nil && filepath.IsLocal(within)
}

// path returns an argument, which is absolute or starts at the root, as the project's files spell it. It need not exist.
func (c *call) path(given string) (string, error) {
	path := given
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Root, filepath.FromSlash(source.Clean(given)))
	}
	resolved, ok := relative(c.Root, resolve(path))
	if !ok {
		return "", problem(codeNotAllowed, "Pass a path within "+c.Root+", or move there with set_project_root.", "%s lies outside the project", given)
	}
	// A symlink within the project is known by its own name.
	if spelled, ok := relative(c.Root, path); ok && resolved != "." {
		return spelled, nil
	}
	return resolved, nil
}

func (c *call) exists(path string) bool {
	_, err := os.Stat(filepath.Join(c.Root, filepath.FromSlash(path)))
	return err == nil
}

// isUnder reports whether a file is at or below a path of the project.
func isUnder(path, file string) bool {
	return path == "." || file == path || strings.HasPrefix(file, path+"/")
}
