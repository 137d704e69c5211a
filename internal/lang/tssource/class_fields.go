package tssource

import (
	"path"
	"strings"

	"audit/internal/lang"
)

// DefinesClassFields reports whether a file's class fields behave as JavaScript's, where one without
// a value resets what a base class has set. For older targets TypeScript turns them into assignments.
// Without a setting that decides it, compilers differ, and known is false.
func (r *Resolver) DefinesClassFields(name string) (defines, known bool) {
	if lang.Of(name) != lang.TypeScript {
		return true, true
	}
	config := r.configOf(path.Dir(name))
	if option := config.option("useDefineForClassFields"); option != nil {
		return option.IsTrue(), true
	}
	target := strings.ToLower(config.option("target").Str())
	return target == "esnext" || len(target) == len("es2022") && target >= "es2022", target != ""
}
