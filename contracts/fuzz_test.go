package contracts_test

import (
	"testing"
	"testing/fstest"

	"audit/contracts"
)

// Any file gives an error or findings that have a place, and never a panic.
func FuzzScanningContracts(f *testing.F) {
	kinds := []struct{ ext, contract string }{
		{"ts", "clean-stdout: true"}, {"py", "clean-stdout: true"}, {"cpp", "unity-safe: true"}, {"md", "links: true"},
	}
	f.Add("import { a } from './b.js'\nif (!(mode === 'stdio' || q)) console.log(1)\nexport const say = () => import(`./t/${n}.js`)", uint8(0))
	f.Add("import b\ntry:\n  import_module('b')\nexcept KeyboardInterrupt:\n  print(1, file=sys.stdout)", uint8(1))
	f.Add("namespace { template <class T> struct A {}; }\n#if X\nstatic int f(const char* s = \"{\") { return 1; }\n#endif", uint8(2))
	f.Add("# A b\n[a](b.md#a-b) ![c](<d e.png> \"t\")\n[r]: a.md\n<a href=\"x\">`[n](o)`", uint8(3))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		kind := kinds[int(choice)%len(kinds)]
		files := fstest.MapFS{"a." + kind.ext: {Data: []byte(text)}, "b." + kind.ext: {Data: []byte(text)}}
		config, err := contracts.ParseConfig("config", []byte("contracts: [{id: c, files: ['*'], "+kind.contract+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		result, err := contracts.Check(files, config, contracts.Options{})
		if err != nil {
			return
		}
		for _, finding := range result.Findings {
			if finding.File == "" || finding.Line < 1 {
				t.Errorf("%s has no place", finding)
			}
		}
	})
}
