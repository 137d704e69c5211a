package config

// Diff adds the search for breaking changes to `audit check`.
type Diff struct {
	Origin

	Against string   `key:"against" doc:"The earlier state: a git revision, a JSON file or a surface."`
	Base    string   `key:"base" doc:"The branch that work is merged into, such as main. The earlier state is where the work left it."`
	Surface []string `key:"surface" doc:"The surfaces to compare. The default is all that are read from files."`
}

func (*Diff) shortKey() string { return "against" }

func (d *Diff) validate() error { return d.exactlyOne("`diff`", "against", "base") }

func (c *Config) validateDiff() error {
	if c.Diff == nil {
		return nil
	}
	for i, name := range c.Diff.Surface {
		if _, err := c.FindSurface(name, c.Diff.ItemsAt("surface")(i)); err != nil {
			return err
		}
	}
	return nil
}
