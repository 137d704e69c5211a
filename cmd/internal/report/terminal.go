package report

import (
	"io"
	"os"

	"golang.org/x/term"
)

// WantsColor decides on colour for an output. The choice is always, never or auto.
func WantsColor(choice string, w io.Writer) bool {
	if choice == "never" {
		return false
	}
	capable := IsTerminal(w)
	return choice == "always" || capable && os.Getenv("NO_COLOR") == ""
}

// IsTerminal reports whether w is a terminal that obeys escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}
