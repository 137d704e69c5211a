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

func TestAgreesWithGoja(t *testing.T) {
	unknown := 0
	for seed := range *programCount {
		if abstract := compare(t, seed, false, []string{"0"}); value.Export(abstract).FirstGap() != nil {
			unknown++
		}
	}
	// "Unknown" agrees with anything, so it must be rare where nothing is in doubt.
	if unknown*20 > *programCount {
		t.Errorf("%d of %d programs without unknown inputs have an unknown result", unknown, *programCount)
	}
}

func TestCoversEveryOutcome(t *testing.T) {
	var inputs []string
	for i := range 12 {
		inputs = append(inputs, fmt.Sprintf("%t, %t, %d", i&1 == 0, i&2 == 0, []int{0, 1, 3}[i/4]))
	}
	for seed := range *programCount {
		compare(t, seed, true, inputs)
	}
}

// compare checks that the evaluator's value for a generated program covers goja's for each input.
func compare(t *testing.T, seed int, doubtful bool, inputs []string) value.Value {
	t.Helper()
	program := (&generator{random: seeded(seed), doubtful: doubtful}).program()
	abstract := evaluate(project(program), "main.ts")
	engine := goja.New()
	if _, err := engine.RunString("function run(F, G, N) {" + program + "return result }"); err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, program)
	}
	for _, input := range inputs {
		concrete, err := engine.RunString("run(" + input + ")")
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, program)
		}
		if !covers(abstract, concrete) {
			t.Errorf("seed %d: with F, G, N = %s\n%s\ngoja gives %v\nand the evaluator %s", seed, input, program, concrete.Export(), show(value.Export(abstract)))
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
