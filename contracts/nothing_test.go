package contracts

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestNoContractsIsAnError(t *testing.T) {
	settings, err := ParseConfig("config.yaml", []byte("version: 1"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Check(fstest.MapFS{}, settings, Options{}); err == nil || !strings.Contains(err.Error(), "nothing to check") {
		t.Errorf("got %v, want an error that there is nothing to check", err)
	}
	if _, err := Check(fstest.MapFS{}, nil, Options{}); err == nil {
		t.Error("a nil config passed")
	}
}
