package live

import "syscall"

// groupAttributes also ends the server when audit is killed outright.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
