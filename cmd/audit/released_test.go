package main

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"
)

const releasedNames = "testdata/released/names.txt"

// A nameList holds the names that users rely on, one line each.
type nameList []string

func (l *nameList) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// At a release, RECORD_RELEASE=1 adds the new names to the list. No line is ever taken out.
func TestNoReleasedNameIsGone(t *testing.T) {
	var current nameList
	current.addCommand(newRootCommand())
	current.addRules(t)
	config := readJSON(t, "../../docs/auditrc.schema.json")
	current.addSchema("config ", config, config, nil)
	for _, tool := range readJSON(t, "../../docs/mcp-tools.json")["tools"].([]any) {
		for _, side := range []string{"inputSchema", "outputSchema"} {
			schema, _ := tool.(map[string]any)[side].(map[string]any)
			current.addSchema(fmt.Sprintf("mcp %s %s", tool.(map[string]any)["name"], side), schema, schema, nil)
		}
	}
	current.addGoAPI(t)

	text, err := os.ReadFile(releasedNames)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, name := range released {
		if !slices.Contains(current, name) {
			t.Errorf("released, and now gone or changed: %s", name)
		}
	}
	if os.Getenv("RECORD_RELEASE") != "" {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, current...))))
		if err := os.WriteFile(releasedNames, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if len(released) == 0 {
		t.Errorf("%s is empty", releasedNames)
	}
}

func (l *nameList) addCommand(cmd *cobra.Command) {
	l.add("command %s", cmd.CommandPath())
	for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			l.add("flag %s --%s", cmd.CommandPath(), flag.Name)
			if flag.Shorthand != "" {
				l.add("flag %s -%s", cmd.CommandPath(), flag.Shorthand)
			}
		})
	}
	for _, sub := range cmd.Commands() {
		l.addCommand(sub)
	}
}

func (l *nameList) addRules(t *testing.T) {
	var printed strings.Builder
	run(t.Context(), []string{"rules", "--format", "json"}, &printed, &printed)
	var list struct{ Rules []struct{ ID string } }
	if err := json.Unmarshal([]byte(printed.String()), &list); err != nil {
		t.Fatal(err)
	}
	for _, rule := range list.Rules {
		l.add("rule %s", rule.ID)
	}
}

func readJSON(t *testing.T, path string) (document map[string]any) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// addSchema adds the key paths and enum values of a JSON Schema. A list counts as its items.
func (l *nameList) addSchema(path string, node any, root map[string]any, references []string) {
	schema, _ := node.(map[string]any)
	for keyword, value := range schema {
		members, _ := value.(map[string]any)
		items, _ := value.([]any)
		switch keyword {
		case "$ref":
			if parts := strings.Split(value.(string), "/"); len(parts) == 3 && !slices.Contains(references, parts[2]) {
				l.addSchema(path, root[parts[1]].(map[string]any)[parts[2]], root, append(references, parts[2]))
			}
		case "properties":
			for key, property := range members {
				l.add("%s.%s", path, key)
				l.addSchema(path+"."+key, property, root, references)
			}
		case "additionalProperties":
			l.addSchema(path+".*", value, root, references)
		case "items":
			l.addSchema(path, value, root, references)
		case "anyOf", "oneOf", "allOf":
			for _, option := range items {
				l.addSchema(path, option, root, references)
			}
		case "enum":
			for _, option := range items {
				l.add("%s = %v", path, option)
			}
		}
	}
}

func (l *nameList) addGoAPI(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes},
		"audit/analyzers", "audit/contracts", "audit/extract", "audit/parity", "audit/rules")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the packages: ", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			switch object := p.Types.Scope().Lookup(name); {
			case !object.Exported():
			case isTypeName(object):
				l.addType("go "+p.Name+"."+name, object.Type())
			default:
				l.add("go %s.%s %s", p.Name, name, typeText(object.Type()))
			}
		}
	}
}

func isTypeName(object types.Object) bool {
	_, is := object.(*types.TypeName)
	return is
}

func (l *nameList) addType(name string, t types.Type) {
	l.add("%s", name)
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				l.add("%s.%s %s", name, field.Name(), typeText(field.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method.Obj().Exported() {
			l.add("%s.%s %s", name, method.Obj().Name(), typeText(method.Type()))
		}
	}
}

// typeText spells a type without what may change freely: the names of parameters, and the package behind an alias.
func typeText(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, func(*types.Package) string { return "" })
	}
	list := func(tuple *types.Tuple) string {
		var texts []string
		for variable := range tuple.Variables() {
			texts = append(texts, typeText(variable.Type()))
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return "func" + list(signature.Params()) + " " + list(signature.Results())
}

func init() { commands["fields"] = fields }

// fields wants the JSON on stdout to have each key path that a file lists: fields FILE.
func fields(ts *testscript.TestScript, _ bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	var paths nameList
	paths.addKeys("", document)
	for path := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		if !slices.Contains(paths, path) {
			ts.Fatalf("the released field %s is gone", path)
		}
	}
}

func (l *nameList) addKeys(path string, node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			l.addKeys(path+"[]", item)
		}
	case map[string]any:
		for key, value := range node {
			l.add("%s.%s", path, key)
			l.addKeys(path+"."+key, value)
		}
	}
}
