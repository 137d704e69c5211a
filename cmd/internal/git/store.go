package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"audit/internal/source"
)

// A store gives the content of one repository's blobs. It is safe for concurrent use.
type store struct {
	repo     repository
	workTree *source.WorkTree

	mu       sync.Mutex
	batch    *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// read returns a blob and its size. Of one that is over the size limit it returns the size alone.
func (s *store) read(path, object string) ([]byte, int64, error) {
	if data, ok := s.fromWorkTree(path, object); ok {
		return data, int64(len(data)), nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data, size, err := s.fromGit(object)
	if err != nil || size > source.MaxFileSize {
		// What is left of the reply would be taken for the next one.
		s.stop()
	}
	return data, size, err
}

// fromWorkTree returns the file on disk if its hash proves that it is the blob. Most files
// are unchanged, and hashing them on every core beats inflating them in one git process.
func (s *store) fromWorkTree(path, object string) ([]byte, bool) {
	file, err := s.workTree.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxFileSize {
		return nil, false
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, false
	}
	if objectID("blob", data, len(object)) == object {
		return data, true
	}
	// On Windows git converts line ends at checkout.
	stored := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return stored, len(stored) < len(data) && objectID("blob", stored, len(object)) == object
}

// objectID hashes content as git does. The number of digits tells the repository's hash function.
func objectID(kind string, content []byte, digits int) string {
	hash := sha1.New()
	if digits == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

var errNoObject = errors.New("git does not have its content; in a partial clone, fetch it with `git fetch --refetch --no-filter`")

func (s *store) fromGit(object string) ([]byte, int64, error) {
	if err := s.start(); err != nil {
		return nil, 0, fmt.Errorf("cannot run git: %w", err)
	}
	if _, err := io.WriteString(s.requests, object+"\n"); err != nil {
		return nil, 0, errNoObject
	}
	header, _ := s.replies.ReadString('\n')
	digits, found := strings.CutPrefix(strings.TrimSpace(header), object+" blob ")
	size, err := strconv.ParseInt(digits, 10, 64)
	if !found || err != nil {
		return nil, 0, errNoObject
	}
	if size > source.MaxFileSize {
		return nil, size, nil
	}
	data := make([]byte, size+1) // A line end follows the content.
	if _, err := io.ReadFull(s.replies, data); err != nil {
		return nil, 0, errNoObject
	}
	return data[:size], size, nil
}

func (s *store) start() error {
	if s.batch != nil {
		return nil
	}
	batch := s.repo.command("cat-file", "--batch")
	requests, err := batch.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := batch.StdoutPipe()
	if err != nil {
		return err
	}
	if err := batch.Start(); err != nil {
		return err
	}
	s.batch, s.requests, s.replies = batch, requests, bufio.NewReader(replies)
	return nil
}

func (s *store) stop() {
	if s.batch != nil {
		_ = s.batch.Process.Kill()
		_ = s.batch.Wait()
		s.batch = nil
	}
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
	return s.workTree.Close()
}
