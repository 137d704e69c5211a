package discover

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

var programCount = flag.Int("programs", 300, "how many generated programs to compare with goja")

func TestAgreesWithGoja(t *testing.T) { compareAll(t, generator{}, 0.99) }

func TestCoversEveryOutcome(t *testing.T) { compareAll(t, generator{hasInputs: true}, 0.9) }

func TestCoversTheOrderOfAsyncCode(t *testing.T) { compareAll(t, generator{isAsync: true}, 0.7) }

// compareAll compares generated programs with goja. An unknown agrees with
// anything, so at least a share of the parts of their results must be known.
func compareAll(t *testing.T, g generator, floor float64) {
	inputs := []string{"0"}
	if g.hasInputs {
		inputs = nil
		for i := range 12 {
			inputs = append(inputs, fmt.Sprintf("%t, %t, %d", i&1 == 0, i&2 == 0, []int{0, 1, 3}[i/4]))
		}
	}
	const partsOfResult = 11
	known := 0
	for seed := range *programCount {
		g.random = seeded(seed)
		for _, part := range value.Export(compare(t, seed, g.program(), inputs)).Elements() {
			if part.FirstUnknown() == nil {
				known++
			}
		}
	}
	if share := float64(known) / float64(*programCount*partsOfResult); share < floor {
		t.Errorf("only %.3f of the parts of the results are known, want %.2f", share, floor)
	}
}

// compare checks that the evaluator's value for a program covers goja's for each input.
func compare(t *testing.T, seed int, program string, inputs []string) value.Value {
	t.Helper()
	abstract := evaluate(project(program), "main.ts")
	engine := goja.New()
	if _, err := engine.RunString("async function run(F, G, N) {" + program + "return result }"); err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, program)
	}
	for _, input := range inputs {
		promise, err := engine.RunString("run(" + input + ")")
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, program)
		}
		// A program that waits for itself has no result.
		if concrete := promise.Export().(*goja.Promise).Result(); concrete != nil && !covers(abstract, concrete) {
			t.Errorf("seed %d: with F, G, N = %s\n%s\ngoja gives %v\nand the evaluator %s", seed, input, program, concrete.Export(),
				show(value.Export(abstract)))
			break
		}
	}
	return abstract
}

func covers(abstract value.Value, concrete goja.Value) bool {
	object, isObject := concrete.(*goja.Object)
	switch abstract := abstract.(type) {
	case *value.Unknown:
		return true
	case *value.Choice:
		return slices.ContainsFunc(abstract.Options, func(option value.Value) bool { return covers(option, concrete) })
	case value.Undefined:
		return concrete == nil || goja.IsUndefined(concrete)
	case value.Null:
		return goja.IsNull(concrete)
	case value.Bool:
		return concrete.Export() == abstract.True
	case value.String:
		return concrete.Export() == abstract.Text
	case value.Number:
		return goja.IsNumber(concrete) && concrete.String() == interp.FormatNumber(abstract.Float)
	case *value.Array:
		return isObject && object.ClassName() == "Array" && (abstract.Escaped() != nil || coversArray(abstract, object))
	case *value.Object:
		return isObject && object.ClassName() == "Object" && (abstract.Escaped() != nil || coversObject(abstract, object))
	}
	return false
}

// coversArray compares an exact array by index, and any other as a set: all that
// is sure must be there, and all that is there must be possible.
func coversArray(abstract *value.Array, concrete *goja.Object) bool {
	var elements []goja.Value
	for _, key := range concrete.Keys() {
		elements = append(elements, concrete.Get(key))
	}
	items := abstract.Items()
	if abstract.Inexact() == nil {
		return slices.EqualFunc(items, elements, func(item value.Item, element goja.Value) bool { return covers(item.Value, element) })
	}
	for _, item := range items {
		if item.If == nil && !slices.ContainsFunc(elements, func(element goja.Value) bool { return covers(item.Value, element) }) {
			return false
		}
	}
	return abstract.Rest() != nil || !slices.ContainsFunc(elements, func(element goja.Value) bool {
		return !slices.ContainsFunc(items, func(item value.Item) bool { return covers(item.Value, element) })
	})
}

func coversObject(abstract *value.Object, concrete *goja.Object) bool {
	keys := concrete.Keys()
	for _, entry := range abstract.Entries() {
		if entry.If == nil && !slices.Contains(keys, entry.Key.Text) {
			return false
		}
	}
	return !slices.ContainsFunc(keys, func(key string) bool {
		entry, known := abstract.Lookup(key)
		if !known {
			return abstract.Rest() == nil
		}
		return entry.Unless == nil && (entry.If == nil || abstract.Rest() == nil) && !covers(entry.Value, concrete.Get(key))
	})
}
