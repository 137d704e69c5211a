package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted, so not everything was checked")

// echoWindow is how long further signals count as the same Ctrl-C. The terminal
// sends one to audit, and so does each launcher above it, such as npx.
const echoWindow = 300 * time.Millisecond

// interrupts turns Ctrl-C into an orderly end, for a command that has a server to stop.
type interrupts struct {
	// first ends with the first signal, and second is closed by the next.
	first  context.Context
	second chan struct{}
	stop   func()
}

func catchInterrupts(parent context.Context) interrupts {
	signals, stopped := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// While this is caught, a reader that has gone, as in `audit run | head`, does not kill us before the teardown.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	first, cancel := context.WithCancelCause(parent)
	caught := interrupts{first: first, second: make(chan struct{}), stop: func() {
		signal.Stop(signals)
		signal.Stop(brokenPipes)
		close(stopped)
		cancel(nil)
	}}
	go func() {
		var firstAt time.Time
		for {
			select {
			case <-stopped:
				return
			case <-signals:
			}
			if firstAt.IsZero() {
				firstAt = time.Now()
				cancel(errInterrupted)
			} else if time.Since(firstAt) > echoWindow {
				close(caught.second)
				return
			}
		}
	}()
	return caught
}
