package testcalls

import (
	"testing"

	"audit/internal/source"
)

func TestExpectsFailure(t *testing.T) {
	for code, want := range map[string]bool{
		"await expect(call()).rejects.toThrow()":                    true,
		"expect((await call()).isError).toBe(true)":                 true,
		"try { await call() } catch (e) { expect(e.code).toBe(1) }": true,
		"expect(text).toContain('not found')":                       true,
		"expect((await call()).isError).toBeFalsy()":                false,
		"try { await call() } catch (e) { throw e }":                false,
		"await call() // expect no error here":                      false,
		"await call({ missing_ok: true })":                          false,
	} {
		file := &source.File{Path: "a.test.ts", Text: code}
		if got := (&Test{Title: "saves", Code: file.Span(0, len(code))}).ExpectsFailure(); got != want {
			t.Errorf("%s: got %t", code, got)
		}
	}
}
