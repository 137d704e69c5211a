package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/live"
	"audit/cmd/internal/live/probe"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/spell"
	"audit/parity"
	"audit/rules"
)

// DriftOptions are the choices of one drift run. The zero value follows the config.
type DriftOptions struct {
	Reference, Against string
	IgnoreExtra        bool
	// Pin writes the probes' shape files from today's answers.
	Pin      bool
	Timeouts Timeouts
}

// Drift compares running servers with their references, and makes their probes.
func (p *Project) Drift(ctx context.Context, options DriftOptions) (checkrun.Check, error) {
	drifts, err := p.chooseDrifts(options)
	if err != nil {
		return checkrun.Check{}, err
	}
	check := checkrun.Check{Name: "drift", Narrowed: options.Reference != "" || options.Against != "" || options.IgnoreExtra}
	var checked []string
	for _, settings := range drifts {
		d := &drift{Project: p, Drift: settings, options: options}
		d.IgnoreExtra = d.IgnoreExtra || options.IgnoreExtra
		if err := d.run(ctx); err != nil {
			return checkrun.Check{}, err
		}
		check.Findings, checked = append(check.Findings, d.findings...), append(checked, d.checked...)
	}
	check.Checked = strings.Join(checked, ", ")
	return check, nil
}

// chooseDrifts returns the configured comparisons that fit the options, or else the one that they imply.
func (p *Project) chooseDrifts(options DriftOptions) ([]config.Drift, error) {
	c := p.Config
	configured := c.Drifts()
	drifts := slices.DeleteFunc(slices.Clone(configured), func(d config.Drift) bool {
		return cmp.Or(options.Reference, d.Reference) != d.Reference || cmp.Or(options.Against, d.Against) != d.Against
	})
	if len(drifts) == 0 {
		implied := config.Drift{Reference: options.Reference, Against: options.Against}
		if len(configured) == 1 {
			implied.Against = cmp.Or(implied.Against, configured[0].Against)
		}
		if implied.Against == "" {
			var err error
			if implied.Against, err = p.onlyServer(); err != nil {
				return nil, err
			}
		}
		if against := c.Surfaces[implied.Against]; implied.Reference == "" && against != nil && against.IsLive() && !against.IsACP() {
			switch static := c.StaticSurfaceNames(); {
			case len(configured) == 1 && configured[0].Reference != "":
				implied.Reference = configured[0].Reference
			case len(static) == 1:
				implied.Reference = static[0]
			case len(static) > 1:
				return nil, fmt.Errorf("name the surface to compare %q with, as --reference or under `drift` in the config: one of %s",
					implied.Against, spell.List(static, 8))
			}
		}
		drifts = []config.Drift{implied}
	}
	pinnable := false
	for _, d := range drifts {
		if err := c.CheckDrift(d); err != nil {
			return nil, err
		}
		pinnable = pinnable || slices.ContainsFunc(c.Surfaces[d.Against].Probes, func(p config.Probe) bool { return p.ShapeFile != "" })
	}
	if options.Pin && !pinnable {
		return nil, errors.New("--pin has nothing to write; give a probe a `shape-file`. To pin the tool list, use `audit tools SURFACE --format json --output FILE`")
	}
	return drifts, nil
}

// A drift is one comparison under way.
type drift struct {
	*Project
	config.Drift
	options DriftOptions

	targets  []*live.Target
	findings []rules.Finding
	checked  []string
}

func (d *drift) run(ctx context.Context) error {
	var reference, against *extract.Surface
	var err error
	// The reference comes first, so that no server is started for a comparison that cannot be made.
	if d.Reference != "" {
		if reference, err = d.read(ctx, d.Reference); err != nil {
			return err
		}
	}
	if d.Config.Surfaces[d.Against].IsLive() {
		against, err = d.visit(ctx, reference)
	} else {
		against, err = d.Surface(d.Against)
	}
	if err != nil {
		return err
	}
	if reference != nil {
		d.compare(reference, against)
	}
	for _, target := range d.targets {
		moveToConfig(d.findings, target)
		target.Secrets.HideInFindings(d.findings)
	}
	return nil
}

func (d *drift) read(ctx context.Context, name string) (*extract.Surface, error) {
	if !d.Config.Surfaces[name].IsLive() {
		return d.Surface(name)
	}
	target, err := d.target(name, d.options.Timeouts)
	if err != nil {
		return nil, err
	}
	d.targets = append(d.targets, target)
	return d.LiveSurface(ctx, name, d.options.Timeouts)
}

// visit lists the server under test and makes its probes, over one connection.
func (d *drift) visit(ctx context.Context, reference *extract.Surface) (*extract.Surface, error) {
	settings := d.Config.Surfaces[d.Against]
	target, err := d.target(d.Against, d.options.Timeouts)
	if err != nil {
		return nil, err
	}
	d.targets = append(d.targets, target)
	client, err := target.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	var served *extract.Surface
	if reference != nil || !settings.IsACP() {
		if served, err = servedSurface(ctx, client, target); err != nil {
			return nil, err
		}
	}
	prober := probe.Prober{
		Client: client, Target: target, Served: served, Reference: reference,
		Files: d.Files, Root: d.Root, Pin: d.options.Pin, IgnoreExtra: d.IgnoreExtra,
	}
	if d.findings, err = prober.Run(ctx, settings.Probes); err != nil {
		return nil, err
	}
	d.findings = append(d.findings, client.StrayOutput("drift/stray-output")...)
	if len(settings.Probes) == 0 {
		d.checked = []string{"no tool has a probe"}
		return served, nil
	}
	d.checked = []string{fmt.Sprintf("%s of %s", spell.Count(len(settings.Probes), "probe"), d.Against)}
	if d.options.Pin {
		d.checked[0] += " (shape files written)"
	}
	if served != nil {
		d.listUnprobed(served, reference, target)
	}
	return served, nil
}

func (d *drift) listUnprobed(served, reference *extract.Surface, target *live.Target) {
	probes := d.Config.Surfaces[d.Against].Probes
	names := slices.DeleteFunc(slices.Sorted(slices.Values(served.Names())), func(name string) bool {
		unused := d.IgnoreExtra && reference != nil && reference.Tool(name) == nil
		return unused || slices.ContainsFunc(probes, func(p config.Probe) bool { return p.Tool == name })
	})
	if len(names) > 0 {
		d.findings = append(d.findings, rules.New("drift/unprobed", d.Against, target.Position(),
			fmt.Sprintf("no probe checks the answers of %s: %s", spell.Count(len(names), "tool"), spell.List(names, len(names)))))
	}
}

func (d *drift) compare(reference, against *extract.Surface) {
	comparison := d.Comparison(nil)
	comparison.NamesOnly = d.Level == "names"
	// A running server shows one outcome of each condition.
	findings := slices.DeleteFunc(parity.Compare(reference, against, comparison), func(f rules.Finding) bool { return f.Rule == "parity/conditional-mismatch" })
	pointOutRenames(findings, reference, against)
	if d.IgnoreExtra {
		findings = slices.DeleteFunc(findings, func(f rules.Finding) bool { return isHarmlessAddition(f, reference, against) })
	}
	scope := fmt.Sprintf("%s of %s against %s", spell.Count(len(reference.Tools), "tool"), reference.Name, against.Name)
	if comparison.NamesOnly {
		scope += " (names only)"
	}
	d.findings, d.checked = append(d.findings, findings...), append([]string{scope}, d.checked...)
}
