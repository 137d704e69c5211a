package parity_test

import (
	"fmt"
	"log"
	"os"

	"audit/extract"
	"audit/parity"
)

func ExampleCompare() {
	project := os.DirFS("../examples/mixer")
	server, err := extract.Read(project, extract.Spec{Name: "server", Language: "typescript", Files: []string{"src/tools/index.ts"}, Export: "allTools"})
	if err != nil {
		log.Fatal(err)
	}
	native, err := extract.Read(project, extract.Spec{Name: "native", Language: "cpp", Files: []string{"plugin"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range parity.Compare(server, native, parity.Options{NamesOnly: true}) {
		fmt.Println(finding.Position, finding.Rule, finding.Subject)
	}
	// Output:
	// plugin/Source/Tools/Mixer.cpp:11:38 parity/action-extra mixer.action=muted
	// src/tools/mixer.ts:9:23 parity/action-missing mixer.action=mute
}
