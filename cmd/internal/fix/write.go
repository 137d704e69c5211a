package fix

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/git"
	"audit/internal/source"
	"audit/internal/spell"
)

var errChanged = errors.New("it changed while audit was running; run `audit fix` again")

// Write saves the patch below a root. Before it writes any file, it makes sure that none would lose a change.
func (p *Patch) Write(root string, allowDirty bool) error {
	if len(p.after) == 0 {
		return nil
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	var targets []string
	for _, path := range p.Paths() {
		// A link is written through, so it is its target that must be inside and clean.
		resolved, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(path)))
		if err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
		target, inside := source.Relative(root, resolved)
		if !inside {
			return fmt.Errorf("nothing was written, since %s leads out of the root; use --dry-run", path)
		}
		if now, err := os.ReadFile(resolved); err != nil || !bytes.Equal(now, p.before[path]) {
			return fmt.Errorf("nothing was written: %s: %w", path, errChanged)
		}
		targets = append(targets, target)
	}
	// Outside a repository, git need not even be installed.
	if _, inRepository := source.FindUpward(root, ".git"); inRepository && !allowDirty {
		dirty, err := git.Unstaged(root, targets)
		if len(dirty) > 0 {
			return fmt.Errorf("nothing was written, since git could not bring back the unstaged changes in %s; stage or commit them, or pass --allow-dirty",
				spell.List(dirty, 5))
		}
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			return err
		}
	}
	for i, path := range p.Paths() {
		if err := atomicfile.Write(filepath.Join(root, filepath.FromSlash(targets[i])), p.after[path], 0o666); err != nil {
			return fmt.Errorf("%w; %s written before it, and another run does the rest", err, spell.Count(i, "file"))
		}
	}
	return nil
}
