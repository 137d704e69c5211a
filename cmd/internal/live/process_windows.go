package live

import (
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object that holds the server. Its processes end when its
// handle is closed, which also happens when audit is killed outright.
type group struct {
	kill func()
}

// groupAttributes keeps Ctrl-C from the server, which is then still there for the teardown.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func groupOf(leader *os.Process) group {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{kill: func() { _ = leader.Kill() }}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return group{kill: sync.OnceFunc(func() { _ = windows.CloseHandle(job) })}
}

// terminate is no gentler than kill: Windows has no request to exit that every program heeds.
func (g group) terminate() { g.kill() }
