package program

// A nameFilter tells most words from the names that it holds by their length and their outer letters, more quickly than a map.
type nameFilter [1 << 14]bool

func (f *nameFilter) slot(name string) *bool {
	if name == "" {
		return &f[0]
	}
	return &f[(len(name)<<9^int(name[0])<<5^int(name[len(name)-1])*3)%len(f)]
}

func (f *nameFilter) add(name string)          { *f.slot(name) = true }
func (f *nameFilter) mayHave(name string) bool { return *f.slot(name) }
