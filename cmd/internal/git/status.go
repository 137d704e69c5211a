package git

// Uncommitted counts the files below root that are changed or untracked, apart from those in one folder.
func Uncommitted(root, except string) (int, error) {
	listing, err := at(root).output("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
		"--", ".", ":(exclude,literal)"+except)
	return len(records(listing)), err
}
