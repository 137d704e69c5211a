package git

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

// TestMain keeps the tests away from the user's git settings, and from the repository of a hook that runs them.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

type sandbox struct {
	*testing.T
	dir string
}

func newSandbox(t *testing.T, options ...string) sandbox {
	s := sandbox{t, t.TempDir()}
	s.git(append([]string{"init", "-b", "main"}, options...)...)
	return s
}

func (s sandbox) git(args ...string) string {
	s.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = s.dir
	out, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s sandbox) write(name, content string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) commit() {
	s.git("add", "-A")
	s.git("commit", "-m", "step")
}

func (s sandbox) opened(tree *Tree, err error) *Tree {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { tree.Close() })
	return tree
}

// holds wants exactly these files of a tree, each as "path=content".
func (s sandbox) holds(tree *Tree, want ...string) {
	s.Helper()
	listing, _ := tree.ListFiles()
	paths := listing.Files
	var got []string
	for _, path := range paths {
		data, err := fs.ReadFile(tree, path)
		if err != nil {
			data = []byte(errors.Unwrap(err).Error())
		}
		got = append(got, path+"="+string(data))
	}
	if !slices.Equal(got, want) {
		s.Errorf("the tree holds %q, want %q", got, want)
	}
}

func TestRevisionOfASubfolder(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		s := newSandbox(t, "--object-format="+hash)
		s.write("outside.txt", "no")
		s.write("mixer/src/gain.ts", "old")
		s.write("mixer/src.ts", "same\n")
		s.write("mixer/größe.ts", "gone")
		s.commit()
		s.write("mixer/src/gain.ts", "new")
		s.write("mixer/src.ts", "same\r\n")
		s.git("rm", "mixer/größe.ts")
		tree := s.opened(Revision(filepath.Join(s.dir, "mixer"), "main"))
		s.holds(tree, "größe.ts=gone", "src.ts=same\n", "src/gain.ts=old")
		if err := fstest.TestFS(tree, "src/gain.ts", "src.ts"); err != nil {
			t.Error(err)
		}
	}
}

func TestUnknownRevisions(t *testing.T) {
	s := newSandbox(t)
	s.write("a.ts", "")
	s.commit()
	for _, rev := range []string{"nowhere", "--all", "HEAD~5", "a.ts", "", "main..main"} {
		if _, err := Revision(s.dir, rev); !errors.Is(err, ErrNoRevision) {
			t.Errorf("%q: got %v", rev, err)
		}
	}
}

func TestIndexIsWhatWouldBeCommitted(t *testing.T) {
	s := newSandbox(t)
	s.write("gain.ts", "staged")
	s.write("empty.ts", "")
	s.git("add", ".")
	s.write("gain.ts", "edited")
	s.write("untracked.ts", "no")
	s.write("announced.ts", "no")
	s.git("add", "-N", "announced.ts")
	s.holds(s.opened(Index(s.dir)), "empty.ts=", "gain.ts=staged")
}

func TestSymlinksStayWithinTheRoot(t *testing.T) {
	s := newSandbox(t)
	s.write("src/gain.ts", "gain")
	s.git("add", ".")
	for name, target := range map[string]string{"alias.ts": "lib/gain.ts", "lib": "src", "loop": "loop", "up": "../x"} {
		s.write("target", target)
		s.git("update-index", "--add", "--cacheinfo", symlinkMode, s.git("hash-object", "-w", "target"), name)
	}
	s.holds(s.opened(Index(s.dir)), "alias.ts=gain", "loop=its symlinks form a loop", "src/gain.ts=gain", "up=it lies outside the root")
}

func TestSubmoduleIsReadAtItsRecordedCommit(t *testing.T) {
	s := newSandbox(t)
	s.write("plugin/Mixer.cpp", "recorded")
	plugin := sandbox{t, filepath.Join(s.dir, "plugin")}
	plugin.git("init")
	plugin.commit()
	s.commit()
	plugin.write("Mixer.cpp", "later")
	plugin.commit()
	s.holds(s.opened(Index(s.dir)), "plugin/Mixer.cpp=recorded")
}

func TestOversizedBlobLeavesOthersReadable(t *testing.T) {
	s := newSandbox(t)
	s.write("big.ts", strings.Repeat(" ", source.MaxFileSize+1))
	s.write("small.ts", "staged")
	s.git("add", ".")
	s.write("small.ts", "edited")
	files := source.Wrap(s.opened(Index(s.dir)))
	if _, err := files.Read("big.ts"); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
	if file, err := files.Read("small.ts"); err != nil || file.Text != "staged" {
		t.Errorf("got %v, %v", file, err)
	}
}
