package config

// contractRuleIDs returns the rule id of each contract.
func (c *Config) contractRuleIDs() []string { return nil }
