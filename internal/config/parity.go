package config

import "audit/internal/fault"

// A Pair is two surfaces that must agree.
type Pair struct {
	Origin

	Reference string `key:"reference,required" doc:"The surface that is taken to be right."`
	Against   string `key:"against,required" doc:"The surface that is compared with it."`
	Level     string `key:"level" enum:"schemas,names" doc:"How deep to compare: schemas (the default), or names for tools and actions only."`
}

func (c *Config) validateParity() error {
	for _, pair := range c.Parity {
		if _, err := c.FindSurface(pair.Reference, pair.At("reference")); err != nil {
			return err
		}
		if _, err := c.FindSurface(pair.Against, pair.At("against")); err != nil {
			return err
		}
		if pair.Reference == pair.Against {
			return fault.At(pair.At("against"), "%q would be compared with itself, which checks nothing; name another surface", pair.Against)
		}
	}
	return nil
}
