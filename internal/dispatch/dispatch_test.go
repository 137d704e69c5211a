package dispatch

import (
	"slices"
	"testing"
)

func TestMapLeavesThePayloadAsItWas(t *testing.T) {
	payload := Payload{Keys: []Key{{Name: "track"}, {Name: "gain"}}, Open: true}
	got := payload.Map(func(key Key) Key {
		if key.Name == "gain" {
			key.Presence = Absent
		}
		return key
	})
	if want := []Key{{Name: "track"}, {Name: "gain", Presence: Absent}}; !slices.Equal(got.Keys, want) || !got.Open {
		t.Errorf("got %v, want the keys %v of an open payload", got, want)
	}
	if payload.Key("gain").Presence != Maybe {
		t.Error("the original was changed")
	}
}

func TestKeyFindsOnlyItsName(t *testing.T) {
	payload := Payload{Keys: []Key{{Name: "gain"}, {Name: ""}, {Name: "grid", Presence: Present}}}
	for name, want := range map[string]Presence{"gain": Maybe, "": Maybe, "grid": Present, "glow": Absent, "Gain": Absent} {
		if got := payload.Key(name).Presence; got != want {
			t.Errorf("the presence of %q is %d, want %d", name, got, want)
		}
	}
}
