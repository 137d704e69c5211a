package source

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openBeneath opens a file with one system call, in which the kernel keeps the
// path inside the folder; os.Root needs two for each level. It returns nil on
// any failure, such as an old kernel, and leaves the verdict to os.Root.
func openBeneath(folder *os.File, name string) *os.File {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK, Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
	connection, err := folder.SyscallConn()
	if err != nil {
		return nil
	}
	var file *os.File
	_ = connection.Control(func(at uintptr) {
		if opened, err := unix.Openat2(int(at), name, &how); err == nil {
			file = os.NewFile(uintptr(opened), filepath.Join(folder.Name(), name))
		}
	})
	return file
}
