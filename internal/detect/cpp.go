package detect

// CppExtensions are those of C++ sources and headers.
var CppExtensions = []string{".cpp", ".cc", ".cxx", ".h", ".hh", ".hpp", ".hxx"}

func (s search) cpp([]string) []candidate { return nil }
