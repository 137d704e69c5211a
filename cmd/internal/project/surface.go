package project

import (
	"slices"
	"sync"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/rules"
)

// Surface reads the static surface with a name.
func (p *Project) Surface(name string) (*extract.Surface, error) {
	settings, err := p.Config.FindSurface(name, rules.Position{})
	if err != nil {
		return nil, err
	}
	if settings.IsLive() {
		return nil, fault.At(settings.At(""),
			"surface %q is a running server, and this command only reads files; use `audit drift`, or pin it with `audit tools %s --format json`", name, name)
	}
	p.mu.Lock()
	read, ok := p.surfaces[name]
	if !ok {
		read = sync.OnceValues(func() (*extract.Surface, error) { return extract.Read(p.Files, p.spec(name, settings)) })
		p.surfaces[name] = read
	}
	p.mu.Unlock()
	return read()
}

// Surfaces reads several static surfaces side by side.
func (p *Project) Surfaces(names ...string) ([]*extract.Surface, error) {
	return parallel.Map(names, p.Surface)
}

func (p *Project) spec(name string, settings *config.Surface) extract.Spec {
	return extract.Spec{
		Name:         name,
		Language:     settings.Language,
		Files:        settings.Files,
		Exclude:      slices.Concat(p.Config.Exclude, settings.Exclude),
		Export:       settings.Export,
		Register:     settings.Register,
		Registry:     settings.Registry,
		NameMethod:   settings.Tool.Name,
		SchemaMethod: settings.Tool.Schema,
		Defines:      settings.Defines,
		Assume:       extract.Assumptions(settings.Assume),
		Place: func(key string, index int) rules.Position {
			if index < 0 {
				return settings.At(key)
			}
			return settings.ItemsAt(key)(index)
		},
	}
}
