package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Preferences are one user's settings for all projects. None of them decides what is a finding.
type Preferences struct {
	Origin

	Color   string        `key:"color" enum:"auto,always,never" doc:"When to colour text."`
	Format  string        `key:"format" doc:"The output's format when --format is not given."`
	Timeout time.Duration `key:"timeout" doc:"How long to wait for each answer of a server whose surface sets no timeout."`
	Allow   []string      `key:"allow" doc:"The folders that audit mcp may look at when --allow is not given."`
	MCP     MCP           `key:"mcp" doc:"The settings of audit mcp."`
}

// MCP holds the settings of `audit mcp` that a project may choose too. What it may reach is not among them.
type MCP struct {
	Format     string        `key:"format" enum:"auto,summary,detailed" doc:"How much an answer says. The default, auto, gives details only when something fails."`
	Timeout    time.Duration `key:"timeout" doc:"How long a call may take. The default is 1m."`
	RunTimeout time.Duration `key:"run-timeout" doc:"How long run_tests may take. The default is 10m."`
}

// PreferencesPath returns where the user's file is or would be, or "" if there is no such place.
func PreferencesPath() string {
	folder := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		if folder, _ = os.UserConfigDir(); folder == "" {
			return ""
		}
	}
	return filepath.Join(folder, "audit", "config.yaml")
}

// LoadPreferences reads audit/config.yaml in the user's config folder. Without that file all preferences are unset.
func LoadPreferences() (*Preferences, error) {
	preferences, path := &Preferences{}, PreferencesPath()
	if _, err := os.Stat(path); err != nil {
		// A container's user often has a home that cannot be entered.
		return preferences, nil
	}
	file, err := source.Load(os.DirFS(filepath.Dir(path)), filepath.Base(path), filepath.ToSlash(path))
	if err != nil {
		return nil, err
	}
	node, err := jsontree.ParseYAML(file)
	if err != nil {
		return nil, err
	}
	return preferences, decode(node, reflect.ValueOf(preferences).Elem(), "the preferences", "")
}

func (p *Preferences) validate() error {
	for i, folder := range p.Allow {
		if home, err := os.UserHomeDir(); err == nil && (folder == "~" || strings.HasPrefix(folder, "~/")) {
			p.Allow[i] = filepath.Join(home, folder[1:])
		}
		if !filepath.IsAbs(p.Allow[i]) {
			return fault.At(p.ItemsAt("allow")(i), "an allowed folder must be absolute, or start with ~/")
		}
	}
	return nil
}
