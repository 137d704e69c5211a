package live

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const (
	// stopGrace is how long a server has to exit, once after its stdin closes and once after it is asked to.
	stopGrace = time.Second
	// exitGrace is how long after its streams end a process may take to be seen as gone, and the reverse.
	exitGrace = 500 * time.Millisecond
)

// A process is a server that we started, with all that it starts in turn.
type process struct {
	cmd    *exec.Cmd
	group  group
	stdin  io.WriteCloser
	stdout io.ReadCloser
	// ended is closed when the whole group is gone, and its stderr has been read.
	ended chan struct{}
}

func startProcess(t *Target, stderr io.Writer) (*process, error) {
	if info, err := os.Stat(t.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("its `cwd`, %s, is not a folder", t.settings.Cwd)
	}
	p := &process{cmd: exec.Command(t.command[0], t.command[1:]...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.SysProcAttr = t.dir, t.env, groupAttributes()
	// A child of the server may keep its stderr open.
	p.cmd.Stderr, p.cmd.WaitDelay = stderr, exitGrace/2
	// Wait would close the pipe of StdoutPipe before the last answer is read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.stdout, p.cmd.Stdout = stdout, theirs
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		started := make(chan error)
		go p.run(started)
		err = <-started
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("cannot start %s: %w", t.settings.Command[0], startCause(err))
	}
	return p, nil
}

func startCause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		return failure.Err
	}
	return err
}

// run lives as long as the process, on one thread: Linux ties the signal for a dead parent to the thread.
func (p *process) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.cmd.Start()
	if err == nil {
		p.group = groupOf(p.cmd.Process)
	}
	if started <- err; err != nil {
		return
	}
	_ = p.cmd.Wait()
	// A launcher such as npx leaves the real server behind.
	p.group.kill()
	close(p.ended)
	time.AfterFunc(exitGrace, func() { _ = p.stdout.Close() })
}

func (p *process) endsWithin(limit time.Duration) bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func (p *process) succeeded() bool { return p.endsWithin(exitGrace) && p.cmd.ProcessState.Success() }

// stop ends a process whose stdin is being closed, ever less gently.
func (p *process) stop() {
	if p.endsWithin(stopGrace) {
		return
	}
	if p.group.terminate(); p.endsWithin(stopGrace) {
		return
	}
	_ = p.cmd.Process.Kill()
	p.endsWithin(stopGrace)
}
