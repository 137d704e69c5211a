package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A WorkTree is a folder on disk. Nothing outside it can be read through it,
// whatever a symlink says.
type WorkTree struct {
	root   *os.Root
	folder *os.File
}

// OpenWorkTree opens a folder.
func OpenWorkTree(dir string) (*WorkTree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	folder, err := root.Open(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &WorkTree{root: root, folder: folder}, nil
}

// Close releases the folder.
func (w *WorkTree) Close() error { return errors.Join(w.folder.Close(), w.root.Close()) }

// Open implements fs.FS. It does not wait for a writer when name is a named pipe.
func (w *WorkTree) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("it lies outside the root")}
	}
	if file := openBeneath(w.folder, name); file != nil {
		return file, nil
	}
	return w.root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Stat implements fs.StatFS.
func (w *WorkTree) Stat(name string) (fs.FileInfo, error) {
	return w.root.Stat(filepath.FromSlash(name))
}

// Lstat implements fs.ReadLinkFS.
func (w *WorkTree) Lstat(name string) (fs.FileInfo, error) {
	return w.root.Lstat(filepath.FromSlash(name))
}

// ReadLink implements fs.ReadLinkFS.
func (w *WorkTree) ReadLink(name string) (string, error) {
	target, err := w.root.Readlink(filepath.FromSlash(name))
	return filepath.ToSlash(target), err
}

// LeadsToFolder reports whether a symlink leads to a folder, even one outside the root. It reads nothing there.
func (w *WorkTree) LeadsToFolder(name string) bool {
	info, err := os.Stat(filepath.Join(w.root.Name(), filepath.FromSlash(name)))
	return err == nil && info.IsDir()
}

// ListFiles implements Lister. In a git repository the files are the tracked
// ones and the untracked ones that are not ignored.
func (w *WorkTree) ListFiles() (Listing, error) {
	if _, inRepository := FindUpward(w.root.Name(), ".git"); !inRepository {
		return Listing{}, errUnlisted
	}
	// The monitor is a program that the repository's own config names.
	command := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--stage",
		"--cached", "--deleted", "--others", "--exclude-standard")
	command.Dir = w.root.Name()
	command.Env = GitEnv()
	listing, err := command.Output()
	if err != nil || len(listing) == 0 {
		// With no git, or in a folder that it ignores, a walk can only find more.
		return Listing{}, errUnlisted
	}
	return w.listedFiles(string(listing))
}

// listedFiles reads entries of the forms "? PATH" and "TAG MODE OBJECT STAGE\tPATH".
func (w *WorkTree) listedFiles(output string) (listing Listing, err error) {
	const submodule, symlink = "160000", "120000"
	for entry := range strings.SplitSeq(strings.TrimSuffix(output, "\x00"), "\x00") {
		tag, name, _ := strings.Cut(entry, " ")
		mode := ""
		if tag != "?" {
			mode, _, _ = strings.Cut(name, " ")
			_, name, _ = strings.Cut(name, "\t")
		}
		switch {
		case tag == "R":
			// A deleted file follows its own entry from the index.
			if last := len(listing.Files) - 1; last >= 0 && listing.Files[last] == name {
				listing.Files = listing.Files[:last]
			}
		case mode == submodule || strings.HasSuffix(name, "/"):
			nested, err := w.listNested(strings.TrimSuffix(name, "/"))
			if err != nil {
				return Listing{}, err
			}
			listing.add(nested)
		case mode == symlink || tag == "?" && w.isLink(name):
			listing.addLink(w, name)
		default:
			listing.Files = append(listing.Files, name)
		}
	}
	return listing, nil
}

func (w *WorkTree) isLink(name string) bool {
	info, err := w.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// listNested lists a repository within this one.
func (w *WorkTree) listNested(folder string) (listing Listing, err error) {
	if w.isAbsent(folder) {
		return Listing{Submodules: []Submodule{{folder, NotCheckedOut}}}, nil
	}
	if listing, err = newWalker(w).list(folder, nil); err != nil {
		return Listing{}, err
	}
	for _, name := range listing.Files {
		if path.Base(name) != ".gitmodules" {
			continue
		}
		text, _ := fs.ReadFile(w, name)
		for _, inner := range SubmodulePaths(string(text)) {
			if inner = path.Join(path.Dir(name), inner); isDir(w, inner) && w.isAbsent(inner) {
				listing.Submodules = append(listing.Submodules, Submodule{inner, NotCheckedOut})
			}
		}
	}
	return listing, nil
}

// SubmodulePaths returns the folders that the text of a .gitmodules names.
func SubmodulePaths(text string) (folders []string) {
	for line := range strings.Lines(text) {
		if key, folder, ok := strings.Cut(line, "="); ok && strings.TrimSpace(key) == "path" {
			folders = append(folders, path.Clean(strings.Trim(strings.TrimSpace(folder), `"`)))
		}
	}
	return folders
}

func (w *WorkTree) isAbsent(submodule string) bool {
	entries, _ := fs.ReadDir(w, submodule)
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" })
}

// GitEnv returns the environment for a git command that runs in another folder
// than ours. Git gives a hook paths that hold only in the hook's own folder.
func GitEnv() []string {
	env := os.Environ()
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		if value := os.Getenv(name); value != "" {
			if absolute, err := filepath.Abs(value); err == nil {
				env = append(env, fmt.Sprintf("%s=%s", name, absolute))
			}
		}
	}
	// With GIT_DIR alone, git takes its current folder for the top of the work tree.
	if os.Getenv("GIT_DIR") != "" && os.Getenv("GIT_WORK_TREE") == "" {
		if top, ok := FindUpward(".", ".git"); ok {
			env = append(env, "GIT_WORK_TREE="+top)
		}
	}
	return env
}

// FindUpward returns the nearest folder, from dir upward, that has an entry with this name.
func FindUpward(dir, name string) (string, bool) {
	dir, err := filepath.Abs(dir)
	for err == nil {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			break
		}
		dir = parent
	}
	return "", false
}

// Relative returns a path on disk as the files below an absolute root spell it, if it lies within that root.
func Relative(root, path string) (string, bool) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	relative, err := filepath.Rel(root, absolute)
	return filepath.ToSlash(withCaseOnDisk(root, relative)), err == nil && filepath.IsLocal(relative)
}
