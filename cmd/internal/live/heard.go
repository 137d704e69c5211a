package live

import (
	"cmp"
	"strings"
	"sync"
)

// heard collects what a connection showed beside its answers, to explain a failure.
type heard struct {
	stderr, noise tail

	mu sync.Mutex
	// broken is the first error that ended the connection.
	broken error
	// spoke is true once a JSON-RPC message came, and framed once one had a Content-Length header.
	spoke, framed bool
	// status is that of the latest HTTP response.
	status int
}

func (h *heard) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *heard) fail(err error) { h.update(func() { h.broken = cmp.Or(h.broken, err) }) }

func (h *heard) failure() (err error) {
	h.update(func() { err = h.broken })
	return err
}

// How much of a stream's end is kept, and how much of that is shown.
const (
	tailSize  = 32 << 10
	tailLines = 12
)

// A tail is a writer that keeps only the end, so that a flood costs no memory.
type tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut = t.cut || len(t.data)+len(p) > tailSize
	t.data = append(t.data, p[max(len(p)-tailSize, 0):]...)
	t.data = t.data[max(len(t.data)-tailSize, 0):]
	return len(p), nil
}

func (t *tail) isEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.data) == 0
}

// quote returns the last lines under a heading, each after a line break, or "" when there are none.
func (t *tail) quote(heading string, secrets *Secrets) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := secrets.Hide(string(t.data))
	if t.cut {
		// The cut may have split a secret, whose second half is then not recognised.
		text = text[len(text)/2:]
	}
	lines := strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	quoted := []string{"\n" + heading}
	for _, line := range lines[max(len(lines)-tailLines, 0):] {
		quoted = append(quoted, Clip(strings.ToValidUTF8(line, "?"), excerptLength))
	}
	return strings.Join(quoted, "\n  | ")
}
