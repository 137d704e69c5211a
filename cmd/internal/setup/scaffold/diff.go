package scaffold

import "audit/cmd/internal/git"

func (d *drafter) diff() {
	if len(d.servers) == 0 {
		return
	}
	branch, err := git.DefaultBranch(d.project.Root)
	if err != nil {
		d.missing("a git repository, so breaking changes are not checked; add `diff` once there is one")
		d.line("\n# diff: {base: main}")
		return
	}
	d.line("\n# No change may break a caller of this branch's tools. `audit baseline` accepts a deliberate one.\ndiff: {base: %s}", scalar(branch))
	d.found("diff: against the branch %s", branch)
}
