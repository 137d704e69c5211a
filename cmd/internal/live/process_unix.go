//go:build unix

package live

import (
	"os"
	"syscall"
)

// A group is a process group that the server leads. Ctrl-C at the terminal does
// not reach it, so the server is still there for the teardown.
type group int

func groupOf(leader *os.Process) group { return group(leader.Pid) }

func (g group) terminate() { _ = syscall.Kill(-int(g), syscall.SIGTERM) }

func (g group) kill() { _ = syscall.Kill(-int(g), syscall.SIGKILL) }
