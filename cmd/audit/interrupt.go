package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

var errInterrupted = errors.New("interrupted, so not everything was checked")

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
		for _, react := range []func(){func() { cancel(errInterrupted) }, func() { close(caught.second) }} {
			select {
			case <-signals:
				react()
			case <-stopped:
				return
			}
		}
	}()
	return caught
}
