package contracts_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"audit/contracts"
)

func ExampleCheck() {
	config, err := contracts.ParseConfig(".auditrc.yaml", []byte("contracts: [{id: no-sleep, files: [src], forbid: [Sleep(]}]"))
	if err != nil {
		log.Fatal(err)
	}
	project := fstest.MapFS{"src/Mixer.cpp": {Data: []byte("// Sleep( is fine in a comment.\nSleep(5);\n")}}
	result, err := contracts.Check(project, config, contracts.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Println(finding.Position, finding.Rule)
	}
	// Output: src/Mixer.cpp:2:1 contract/no-sleep
}
