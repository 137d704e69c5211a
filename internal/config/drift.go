package config

import "audit/internal/fault"

// A Drift is a comparison that involves a running server.
type Drift struct {
	Origin

	Reference   string `key:"reference" doc:"The surface that is taken to be right. Without one, only the probes run."`
	Against     string `key:"against,required" doc:"The surface that is compared with it, which is usually the running server."`
	Level       string `key:"level" enum:"schemas,names" doc:"How deep to compare: schemas (the default), or names for tools and actions only."`
	IgnoreExtra bool   `key:"ignore-extra" doc:"Accept what the server has beyond the reference, unless callers must now send it."`
}

// Drifts returns the entries of `drift`, and the pairs of `parity` that have a running server.
func (c *Config) Drifts() []Drift {
	drifts := append([]Drift(nil), c.Drift...)
	for _, pair := range c.Parity {
		if c.Surfaces[pair.Reference].IsLive() || c.Surfaces[pair.Against].IsLive() {
			drifts = append(drifts, Drift{Origin: pair.Origin, Reference: pair.Reference, Against: pair.Against, Level: pair.Level})
		}
	}
	return drifts
}

// CheckDrift says why a comparison cannot be made, if it cannot.
func (c *Config) CheckDrift(d Drift) error {
	against, err := c.FindSurface(d.Against, d.At("against"))
	if err != nil {
		return err
	}
	reference := &Surface{}
	if d.Reference != "" {
		if reference, err = c.FindSurface(d.Reference, d.At("reference")); err != nil {
			return err
		}
	}
	switch {
	case d.Reference == d.Against:
		return fault.At(d.At("against"), "%q would be compared with itself, which checks nothing; name another surface", d.Against)
	case !against.IsLive() && !reference.IsLive():
		return fault.At(d.At("against"), "%q is not a running server; name a surface with `command` or `url`, or use `audit parity` to compare files", d.Against)
	case d.Reference == "" && len(against.Probes) == 0:
		return fault.At(against.At(""),
			"nothing would be checked: %q has no `probes`, and no reference is named; add probes, or name a `reference` (--reference)", d.Against)
	}
	return nil
}

func (c *Config) validateDrift() error {
	for _, drift := range c.Drift {
		if err := c.CheckDrift(drift); err != nil {
			return err
		}
	}
	return nil
}
