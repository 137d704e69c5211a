package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	official "github.com/santhosh-tekuri/jsonschema/v6"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/schema"
	"audit/rules"
)

// Each keyword is tried with each value in each dialect, against the official meta-schemas.
func TestClausesAgreeWithTheOfficialMetaSchemas(t *testing.T) {
	values := []string{
		"null", "true", "0", "1", "-1", "1.5", `"string"`, `"a b#c"`, "[]", `["string"]`, `["string", "string"]`, "[1]", "[{}]",
		"{}", `{"a": {}}`, `{"a": 1}`, `{"a": ["b"]}`, `{"a": {"type": 1}}`, `{"type": "text"}`,
	}
	keywords := []string{"const", "default", "nullable", "x-anything"}
	for _, c := range clauses() {
		keywords = append(keywords, strings.Fields(c.keywords)...)
	}
	slices.Sort(keywords)
	for d, name := range dialectNames {
		address := "http://json-schema.org/" + name + "/schema"
		if dialect(d) >= draft2019 {
			address = strings.Replace(address, "http", "https", 1)
		}
		metaSchema := official.NewCompiler().MustCompile(address)
		for _, keyword := range slices.Compact(keywords) {
			for _, value := range values {
				inner := fmt.Sprintf("{%q: %s}", keyword, value)
				if keyword == "$schema" || keyword == "$ref" || keyword == "id" || keyword == "$id" && value == `"a b#c"` && dialect(d) < draft2019 {
					continue // The oracle asserts the format of addresses, which the specification leaves optional.
				}
				root := fmt.Sprintf(`{"$schema": %q, "type": "object", "properties": {"p": %s}}`, address, inner)
				instance, err := official.UnmarshalJSON(strings.NewReader(root))
				if err != nil {
					t.Fatal(err)
				}
				surface, err := extract.Decode("s", []byte(`[{"name": "t", "inputSchema": `+root+"}]"))
				if err != nil {
					t.Fatal(err)
				}
				invalid := slices.ContainsFunc(Surface(surface, Options{}), func(f rules.Finding) bool { return f.Rule == "schema/invalid-keyword" })
				if want := metaSchema.Validate(instance) != nil; invalid != want && !isKnownDeparture(dialect(d), keyword, value, invalid) {
					t.Errorf("%s: %s is invalid: got %v, want %v", name, inner, invalid, want)
				}
			}
		}
	}
}

func isKnownDeparture(d dialect, keyword, value string, invalid bool) bool {
	_, inDialect := metaSchemas()[d][keyword]
	switch {
	case keyword == "enum":
		// An empty one takes no value, and a repeated member is extract/duplicate.
		return value == "[]" || value == `["string", "string"]`
	case invalid && !inDialect:
		// What stands for a schema must be one, though this dialect would ignore it.
		return schema.HoldsSchemas(keyword)
	}
	return false
}

func TestClientsAreNamedAlikeEverywhere(t *testing.T) {
	field, _ := reflect.TypeFor[config.Lint]().FieldByName("Clients")
	if got := strings.Split(field.Tag.Get("enum"), ","); !slices.Equal(got, ClientIDs()) {
		t.Errorf("the config takes %v, want %v", got, ClientIDs())
	}
	for _, record := range rules.All() {
		for _, id := range record.Clients {
			if !slices.Contains(ClientIDs(), id) || len(record.Sources) == 0 {
				t.Errorf("%s names the client %q, which is unknown or has no source", record.ID, id)
			}
		}
	}
}
