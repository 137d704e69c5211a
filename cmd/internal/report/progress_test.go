package report

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsAfterASecondAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := StartProgress(&screen, "audit check")
		p.start()
		time.Sleep(900 * time.Millisecond)
		fmt.Fprintln(p, "early")
		time.Sleep(200 * time.Millisecond)
		fmt.Fprintln(p, "late")
		time.Sleep(200 * time.Millisecond)
		p.Stop()
		time.Sleep(time.Minute)
		if want := "early\n\r/ audit check: 1s\x1b[K\r\x1b[Klate\n\r- audit check: 1s\x1b[K\r\x1b[K"; screen.String() != want {
			t.Errorf("got %q, want %q", screen.String(), want)
		}
	})
}
