//go:build ignore

// This program writes a generated project to a folder, to time whole processes on:
//
//	go run internal/testutil/synth/write.go -scale 10 FOLDER
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"audit/internal/testutil/synth"
)

func main() {
	scale := flag.Int("scale", 1, "how many times the typical size")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: write.go [-scale N] FOLDER")
	}
	for name, file := range synth.Project(synth.Typical(*scale)) {
		path := filepath.Join(flag.Arg(0), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
			log.Fatal(err)
		}
	}
}
