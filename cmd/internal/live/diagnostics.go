package live

import (
	"cmp"
	"strings"
	"sync"
)

// connDiagnostics collects what a connection showed beside its answers, to explain a failure.
type connDiagnostics struct {
	stderr, stray tail

	mu sync.Mutex
	// broken is the first error that ended the connection.
	broken error
	// sawMessage is true once a JSON-RPC message came, and sawHeader once one had a Content-Length header.
	sawMessage, sawHeader bool
	// status is that of the latest HTTP response.
	status int
	// firstStray is the first of strayCount lines that were not protocol.
	firstStray string
	strayCount int
	// toolsChanged is set when the server says that its tool list has changed.
	toolsChanged bool
}

func (d *connDiagnostics) addStray(line []byte) {
	d.update(func() {
		if d.strayCount++; d.strayCount == 1 {
			d.firstStray = string(line[:min(len(line), tailSize)])
		}
	})
	_, _ = d.stray.Write(append(line, '\n'))
}

func (d *connDiagnostics) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *connDiagnostics) fail(err error) { d.update(func() { d.broken = cmp.Or(d.broken, err) }) }

func (d *connDiagnostics) failure() (err error) {
	d.update(func() { err = d.broken })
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
