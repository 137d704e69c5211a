//go:build unix

package dirlock

import (
	"errors"
	"os"
	"syscall"
)

// lock locks the folder itself. Where the file system cannot, as NFS cannot, a file stands for it.
func lock(dir string) (*os.File, error) {
	file, err := flock(dir, os.O_RDONLY)
	if err != nil && !errors.Is(err, ErrLocked) {
		return flock(lockFile(dir), os.O_RDWR|os.O_CREATE)
	}
	return file, err
}

func flock(path string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, flag, 0o666)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, ErrLocked
	}
	return nil, err
}
