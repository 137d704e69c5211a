// Command auditvet checks a project's per-file contracts under go vet:
//
//	go vet -vettool="$(command -v auditvet)" ./...
package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"audit/analyzers"
)

func main() {
	// go vet replays a package's last result until its files or the tool's id
	// change. It knows nothing of the config, so the id is new on every run.
	if slices.Equal(os.Args[1:], []string{"-V=full"}) {
		fmt.Printf("auditvet version devel buildID=%s\n", rand.Text())
		return
	}
	unitchecker.Main(analyzers.Contracts)
}
