package git

import (
	"path"
	"path/filepath"
)

// Unstaged returns those of some files below root whose content is not in the index. Each is asked of its own repository, which may be a submodule.
func Unstaged(root string, files []string) (unstaged []string, err error) {
	byFolder := map[string][]string{}
	var folders []string
	for _, file := range files {
		folder := path.Dir(file)
		if byFolder[folder] == nil {
			folders = append(folders, folder)
		}
		byFolder[folder] = append(byFolder[folder], ":(literal)"+path.Base(file))
	}
	for _, folder := range folders {
		listing, err := at(filepath.Join(root, filepath.FromSlash(folder))).output(append([]string{"ls-files", "-z", "--modified", "--others", "--"},
			byFolder[folder]...)...)
		if err != nil {
			return nil, err
		}
		for _, name := range records(listing) {
			unstaged = append(unstaged, path.Join(folder, name))
		}
	}
	return unstaged, nil
}
