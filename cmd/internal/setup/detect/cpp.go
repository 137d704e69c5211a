package detect

import (
	"audit/internal/config"
	"audit/internal/lang/cppsource"
)

// cpp returns a candidate for each family of tool classes, and each program that registers tools.
func (s search) cpp(paths []string) []candidate {
	var candidates []candidate
	for _, guess := range cppsource.Detect(s.files, paths) {
		candidates = append(candidates, candidate{folder: guess.Name, try: func() (Server, error) {
			return s.try("native", &config.Surface{
				Language: "cpp",
				Files:    guess.Files,
				Register: guess.Register,
				Registry: guess.Registry,
				Tool:     config.ToolMethods{Name: guess.NameMethod, Schema: guess.SchemaMethod},
			})
		}})
	}
	return candidates
}
