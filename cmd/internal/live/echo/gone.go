package echo

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// CheckGone returns an error if a process that was recorded with -pids is still running.
func CheckGone(pidsFile string) error {
	data, _ := os.ReadFile(pidsFile)
	for word := range strings.FieldsSeq(string(data)) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			return err
		}
		// A killed process takes a moment to go.
		for deadline := time.Now().Add(5 * time.Second); isRunning(pid); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				return fmt.Errorf("process %d was left behind", pid)
			}
		}
	}
	return nil
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	// In a container, nothing may collect an orphan that has ended.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return runtime.GOOS == "windows" || process.Signal(syscall.Signal(0)) == nil && !strings.Contains(string(stat), ") Z ")
}
