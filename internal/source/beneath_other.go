//go:build !linux

package source

import "os"

func openBeneath(*os.File, string) *os.File { return nil }
