package dispatch

import (
	"strings"
	"testing"
)

func TestCaseFor(t *testing.T) {
	for _, test := range []struct{ a, b, want string }{
		{MadeUp, "mute", "mute"},
		{"mute", strings.ToUpper(MadeUp), "mute"},
		{"track_" + MadeUp, "track_mute", "mute"},
		{"track_" + MadeUp, "bus_mute", ""},
		{MadeUp, "", ""},
		{MadeUp, MadeUp, ""},
		{"solo", "mute", ""},
	} {
		if got, ok := CaseFor(test.a, test.b); ok != (test.want != "") || ok && got != test.want {
			t.Errorf("CaseFor(%q, %q) = %q, %v; want %q", test.a, test.b, got, ok, test.want)
		}
	}
}

func TestIsErrorText(t *testing.T) {
	for text, want := range map[string]bool{"Unknown tool: x": true, "❌ Error: no track": true, "3 tracks, 0 errors": false, "": false} {
		if got := IsErrorText(text); got != want {
			t.Errorf("IsErrorText(%q) = %v", text, got)
		}
	}
}
