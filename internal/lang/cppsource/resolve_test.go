package cppsource

import (
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

func TestInclude(t *testing.T) {
	files := source.Wrap(fstest.MapFS{"src/Mixer.cpp": {}, "src/Bus.h": {}, "public/Bus.h": {}, "public/fx/Echo.h": {}})
	roots := []string{"./public"}
	for name, want := range map[string]string{
		"Bus.h": "src/Bus.h", "fx/Echo.h": "public/fx/Echo.h", `fx\Echo.h`: "public/fx/Echo.h",
		"../public/Bus.h": "public/Bus.h", "bus.h": "", "../../src/Bus.h": "", "/Bus.h": "",
	} {
		if got, _ := ResolveInclude(files, "src/Mixer.cpp", name, roots); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if got, _ := IncludeSpelling(files, "src/Mixer.cpp", "FX/echo.h", roots); got != "public/fx/Echo.h" {
		t.Errorf("got the spelling %q", got)
	}
}
