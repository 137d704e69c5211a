package report

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A Progress is a status line that appears on a terminal once a run has lasted a
// second. What is written through it goes above that line.
type Progress struct {
	out     io.Writer
	label   string
	started time.Time

	mu    sync.Mutex
	timer *time.Timer // nil once stopped
	// shown is true while the status is on the screen, and midLine while another's unfinished line is.
	shown, midLine bool
}

// StartProgress returns a progress that shows only if out is a terminal.
func StartProgress(out io.Writer, label string) *Progress {
	p := &Progress{out: out, label: label, started: time.Now()}
	if IsTerminal(out) {
		p.start()
	}
	return p
}

func (p *Progress) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(time.Second, p.draw)
}

func (p *Progress) draw() {
	const frames, interval = `|/-\`, 200 * time.Millisecond
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if elapsed := time.Since(p.started); !p.midLine {
		fmt.Fprintf(p.out, "\r%c %s: %ds\x1b[K", frames[int(elapsed/interval)%len(frames)], p.label, elapsed/time.Second)
		p.shown = true
	}
	p.timer.Reset(interval)
}

func (p *Progress) erase() {
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = false
	}
}

func (p *Progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	return p.out.Write(text)
}

// Stop takes the status line away for good.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}
