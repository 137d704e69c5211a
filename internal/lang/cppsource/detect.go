package cppsource

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
)

// A Guess holds the settings of a surface for what looks like one server.
type Guess struct {
	// Name is that of the server's main file or folder.
	Name  string
	Files []string
	// Each of these is empty when there is none, or the default will do.
	Register, Registry       string
	NameMethod, SchemaMethod string
}

// Detect guesses the C++ servers among some files from how their code is shaped
// and named. It passes over tests, and files that cannot be read or are not C++.
func Detect(files *source.Set, paths []string) []Guess {
	scanned, _ := parallel.Map(paths, func(name string) (*sketch, error) {
		if lang.Of(name) != lang.CPP || lang.IsTest(name) {
			return nil, nil
		}
		file, err := files.Read(name)
		if err != nil || IsJSONLibrary(file) || !strings.Contains(file.Text, "ool") {
			return nil, nil
		}
		return sketchOf(file), nil
	})
	sketches := slices.DeleteFunc(scanned, func(s *sketch) bool { return s == nil })
	if !slices.ContainsFunc(sketches, func(s *sketch) bool { return s.speaksMCP }) {
		return nil
	}
	guesses := classServers(sketches, paths)
	for _, guess := range callServers(sketches) {
		if !slices.ContainsFunc(guesses, func(known Guess) bool { return source.MatchAny(known.Files, guess.Files[0]) }) {
			guesses = append(guesses, guess)
		}
	}
	return guesses
}

// classServers finds the servers whose tools are classes: one for each pair of method names in each plugin.
func classServers(sketches []*sketch, paths []string) []Guess {
	groups := map[string][]toolClass{}
	for _, s := range sketches {
		for _, class := range s.classes {
			key := pluginOf(class.file, paths) + " " + class.nameMethod + " " + class.schemaMethod
			groups[key] = append(groups[key], class)
		}
	}
	var guesses []Guess
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		classes := groups[key]
		plugin := pluginOf(classes[0].file, paths)
		near := slices.DeleteFunc(slices.Clone(sketches), func(s *sketch) bool { return !strings.HasPrefix(s.path, plugin) })
		register, used := commonRegister(near, classes)
		registry, home := registryOf(near, classes)
		for _, class := range classes {
			used = append(used, class.file)
		}
		guess := Guess{Files: []string{globOver(append(used, home...), paths)}, Register: register, Registry: registry}
		guess.Name = path.Base(cmp.Or(plugin, commonFolder(used), "native"))
		if classes[0].nameMethod != "GetName" || classes[0].schemaMethod != "BuildInputSchema" {
			guess.NameMethod, guess.SchemaMethod = classes[0].nameMethod, classes[0].schemaMethod
		}
		guesses = append(guesses, guess)
	}
	return guesses
}

// pluginOf returns the folder of the Unreal plugin that holds a file, with a final slash, or "".
func pluginOf(file string, paths []string) string {
	for _, name := range paths {
		if strings.HasSuffix(name, ".uplugin") && strings.HasPrefix(file, path.Dir(name)+"/") {
			return path.Dir(name) + "/"
		}
	}
	return ""
}

// commonRegister returns what at least half of the classes are passed to, and the files that do so.
func commonRegister(sketches []*sketch, classes []toolClass) (register string, files []string) {
	passed, users := map[string]map[string]bool{}, map[string][]string{}
	for _, s := range sketches {
		for _, use := range s.passes {
			if slices.ContainsFunc(classes, func(class toolClass) bool { return class.name == use.argument }) {
				if passed[use.callee] == nil {
					passed[use.callee] = map[string]bool{}
				}
				passed[use.callee][use.argument], users[use.callee] = true, append(users[use.callee], s.path)
			}
		}
	}
	for _, callee := range slices.Sorted(maps.Keys(passed)) {
		if count := len(passed[callee]); 2*count >= len(classes) && count > len(passed[register]) {
			register = callee
		}
	}
	return register, users[register]
}

// registryOf returns the list that registering code looks names up in, if it holds mostly the classes' names.
func registryOf(sketches []*sketch, classes []toolClass) (name string, files []string) {
	most := 0
	for _, s := range sketches {
		for _, list := range s.lists {
			known := 0
			for _, item := range list.items {
				if slices.ContainsFunc(classes, func(class toolClass) bool { return class.toolName == item }) {
					known++
				}
			}
			if known > most && 4*known >= 3*len(list.items) && 3*known >= len(classes) && s.definesRegister {
				name, files, most = list.name, []string{s.path}, known
			}
		}
	}
	return name, files
}

// callServers finds the servers that pass tools to a function: each file with
// a main of its own, and then all the others together.
func callServers(sketches []*sketch) []Guess {
	var guesses []Guess
	var mains []string
	rest := map[string][]string{}
	for _, s := range sketches {
		switch {
		case s.hasMain && s.register != "":
			name := stem(s.path)
			if name == "main" && path.Dir(s.path) != "." {
				name = path.Base(path.Dir(s.path))
			}
			guesses = append(guesses, Guess{Name: name, Files: []string{s.path}, Register: s.register})
		case s.hasMain:
			mains = append(mains, s.path)
		case s.register != "":
			rest[s.register] = append(rest[s.register], s.path)
		}
	}
	for _, register := range slices.Sorted(maps.Keys(rest)) {
		switch files := rest[register]; {
		case len(guesses) == 1 && len(mains) == 0 && guesses[0].Register == register:
			guesses[0].Files = append(guesses[0].Files, files...)
		case len(mains) == 1:
			files = append(files, mains[0])
			fallthrough
		default:
			guesses = append(guesses, Guess{Name: path.Base(cmp.Or(commonFolder(files), "server")), Files: files, Register: register})
		}
	}
	return guesses
}

// commonFolder returns the deepest folder above all the files, with a final slash, or "".
func commonFolder(files []string) string {
	folder := files[0][:strings.LastIndexByte(files[0], '/')+1]
	for _, file := range files {
		for !strings.HasPrefix(file, folder) {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		}
	}
	return folder
}

// globOver returns a glob for the C++ files in the folder that holds some files. So that it
// covers new tools too, it has every extension that the project uses, and always one for headers.
func globOver(files, paths []string) string {
	var extensions []string
	for _, name := range paths {
		if lang.Of(name) == lang.CPP {
			extensions = append(extensions, path.Ext(name)[1:])
		}
	}
	if !slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasPrefix(extension, "h") }) {
		extensions = append(extensions, "h")
	}
	slices.Sort(extensions)
	if extensions = slices.Compact(extensions); len(extensions) == 1 {
		return commonFolder(files) + "**/*." + extensions[0]
	}
	return commonFolder(files) + "**/*.{" + strings.Join(extensions, ",") + "}"
}
