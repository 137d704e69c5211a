package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// wheel returns a Python package with no Python in it: pip copies the program to its folder of scripts.
func (r release) wheel(t target, program []byte, notices file) file {
	stem := strings.ReplaceAll(packageName, "-", "_") + "-" + r.version.python
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\nDescription-Content-Type: text/markdown\n\n",
		packageName, r.version.python, summary)
	if i := slices.IndexFunc(r.manual, func(f file) bool { return f.name == "README.md" }); i >= 0 {
		metadata += string(r.manual[i].data)
	}
	const tagLine = "\nTag: py3-none-"
	description := "Wheel-Version: 1.0\nGenerator: scripts/release\nRoot-Is-Purelib: false" + tagLine + strings.Join(t.wheelTags, tagLine) + "\n"
	files := slices.Concat(
		within(stem+".data/scripts", file{t.programName(), program, true}),
		within(stem+".dist-info/licenses", append(r.licences(), notices)...),
		within(stem+".dist-info", file{name: "METADATA", data: []byte(metadata)}, file{name: "WHEEL", data: []byte(description)}),
	)
	record := file{name: stem + ".dist-info/RECORD"}
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	record.data = append(record.data, record.name+",,\n"...)
	return file{name: stem + "-py3-none-" + strings.Join(t.wheelTags, ".") + ".whl", data: zipped(append(files, record), r.time)}
}
