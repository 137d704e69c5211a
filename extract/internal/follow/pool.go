package follow

import (
	"runtime"
	"sync/atomic"

	"audit/internal/dispatch"
)

const (
	// callsPerProgram is how many calls it takes to pay for the start-up of one more copy of the program.
	callsPerProgram = 200
	maxPrograms     = 4
)

// A Program follows one call at a time.
type Program func(dispatch.Call) *dispatch.Trace

// Pool returns a receiver that starts a program, and further copies of it while calls are waiting.
func Pool(start func() (Program, error)) (dispatch.Receiver, error) {
	return newPool(start, min(runtime.GOMAXPROCS(0), maxPrograms))
}

// Single is Pool for a program whose start-up takes too long to run it again.
func Single(start func() (Program, error)) (dispatch.Receiver, error) { return newPool(start, 1) }

func newPool(start func() (Program, error), size int) (dispatch.Receiver, error) {
	first, err := start()
	if err != nil {
		return nil, err
	}
	p := &pool{start: start, idle: make(chan Program, size)}
	p.idle <- first
	return p, nil
}

type pool struct {
	start func() (Program, error)
	idle  chan Program
	// calls counts those that have come, expected those that are announced, and copies the further programs.
	calls, expected, copies atomic.Int64
}

// Expect implements dispatch.Pool.
func (p *pool) Expect(calls int) { p.expected.Store(int64(calls)) }

func (p *pool) Follow(call dispatch.Call) (*dispatch.Trace, error) {
	wanted := min(max(p.calls.Add(1), p.expected.Load())/callsPerProgram, int64(cap(p.idle)-1))
	if copies := p.copies.Load(); copies < wanted && p.copies.CompareAndSwap(copies, copies+1) {
		another, err := p.start()
		if err != nil {
			return nil, err
		}
		p.idle <- another
	}
	program := <-p.idle
	defer func() { p.idle <- program }()
	return program(call), nil
}
