package rules

import (
	"slices"
	"strings"
	"sync"
)

// A Record describes one rule.
type Record struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"` // the default
	Summary  string   `json:"summary"`  // one sentence
	Help     string   `json:"help"`     // why it matters, and what to do
	Example  string   `json:"example"`  // a short input that breaks the rule
	// Clients names those that refuse what the rule finds, and Sources the public reports or pages behind it.
	Clients []string `json:"clients,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// AnyContract is the id of the record that stands for every configured contract.
const AnyContract = "contract/<id>"

// All returns every record, grouped by family.
func All() []Record {
	return slices.Concat(
		extractRecords,
		discoveryRecords,
		parityRecords,
		handlersRecords,
		paramsRecords,
		suiteRecords,
		schemaRecords,
		clientRecords,
		diffRecords,
		contractRecords,
		driftRecords,
		runRecords,
		configRecords,
	)
}

var recordsByID = sync.OnceValue(func() map[string]Record {
	byID := map[string]Record{}
	for _, record := range All() {
		byID[record.ID] = record
	}
	return byID
})

// Lookup returns the record of a rule id. All contracts share one record.
func Lookup(id string) (Record, bool) {
	if strings.HasPrefix(id, "contract/") {
		id = AnyContract
	}
	record, ok := recordsByID()[id]
	return record, ok
}
