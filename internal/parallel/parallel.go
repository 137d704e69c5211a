// Package parallel spreads independent work over the cores, with results that
// do not depend on how many there are.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies work to every item and returns the results in order. Of several
// errors it returns the earliest item's. A panic is raised again in the caller.
func Map[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	var next atomic.Int64
	var group sync.WaitGroup
	var repanic atomic.Pointer[func()]
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					repanic.Store(new(func() { panic(cause) }))
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i], errs[i] = work(items[i])
			}
		})
	}
	group.Wait()
	if raise := repanic.Load(); raise != nil {
		(*raise)()
	}
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Do runs jobs side by side, and returns the earliest one's error.
func Do(jobs ...func() error) error {
	_, err := Map(jobs, func(job func() error) (struct{}, error) { return struct{}{}, job() })
	return err
}

// Runs cuts items into runs that get shorter, so that Map's workers stay apart and yet finish together.
func Runs[Item any](items []Item) (runs [][]Item) {
	for len(items) > 0 {
		size := 1 + len(items)/(4*runtime.GOMAXPROCS(0))
		runs, items = append(runs, items[:size]), items[size:]
	}
	return runs
}
