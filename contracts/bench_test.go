package contracts_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/contracts"
)

// plugin returns some 2 MB of C++ in 40 files.
func plugin() (project fstest.MapFS, size int) {
	project = fstest.MapFS{}
	for file := range 40 {
		var text strings.Builder
		text.WriteString("#include \"Mixer0.cpp\"\n")
		for function := range 200 {
			fmt.Fprintf(&text, `// Sets the gain of track %[1]d.
bool FMixer::Handle%[1]d(const TSharedPtr<FJsonObject>& Payload) {
	if (!Payload->HasField(TEXT("gain%[1]d"))) { return Fail(TEXT("gain is missing")); }
	Tracks[%[1]d].Gain = FMath::Clamp(Payload->GetNumberField(TEXT("gain")), 0.0, 1.0);
	return true;
}
`, function)
		}
		text.WriteString("void Wait() { FPlatformProcess::Sleep(1); delete new int; }\n")
		project[fmt.Sprintf("Mixer%d.cpp", file)], size = &fstest.MapFile{Data: []byte(text.String())}, size+text.Len()
	}
	return project, size
}

func BenchmarkCheck(b *testing.B) {
	project, size := plugin()
	var regexes []string
	for name := range strings.FieldsSeq("Sleep printf sprintf strcpy strcat malloc free exit abort system rand memcpy gets LoadObject SavePackage Flush") {
		regexes = append(regexes, `{regex: '\b`+name+`\s*\('}`)
	}
	regexes = append(regexes, `{regex: '(?i)todo|fixme'}`, `{regex: 'using\s+namespace'}`, `{regex: '\bnew\s+\w+'}`, `{regex: '\w+_cast<'}`)
	for _, c := range []struct{ name, contract string }{
		{"20 regexes", "forbid: [" + strings.Join(regexes, ", ") + "]"},
		{"no literals", `forbid: [{regex: '[ \t]+$'}, {regex: '[^\x00-\x7F]'}, {regex: '^.{121,}$'}]`},
		{"5 queries", "query: {forbid: [(goto_statement), (new_expression), (delete_expression), (cast_expression), (lambda_expression)]}"},
		{"within", "within: {function: {regex: ^Handle}}, require: [HasField]"},
		{"lines and includes", "max-lines: 250, includes: {cycles: true}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				if _, err := check(`contracts: [{id: c, files: ["*"], `+c.contract+`}]`, project, contracts.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
