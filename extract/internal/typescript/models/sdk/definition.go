package sdk

import (
	"path"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

// The packages that send tool lists.
const (
	sdkPackage     = "@modelcontextprotocol/sdk"
	sdk2Package    = "@modelcontextprotocol/server"
	appsPackage    = "@modelcontextprotocol/ext-apps"
	fastMCPPackage = "fastmcp"
)

// firstWithZod4 is the release of the SDK that learnt zod 4.
const firstWithZod4 = 123

// A Definer turns a project's own tool objects into the protocol's. Its zero value is ready for use.
type Definer struct{ releases zod.Releases }

// sender returns the release of the official SDK that code in a file gets.
func (d *Definer) sender(m *interp.Machine, file *source.File) zod.Sender {
	if file == nil {
		return zod.SDK
	}
	switch release := d.releases.Of(m.Files, path.Dir(file.Path), sdkPackage); {
	case release == 0 && d.releases.Of(m.Files, path.Dir(file.Path), sdk2Package) != 0:
		return zod.SDK2
	case release != 0 && release < firstWithZod4:
		return zod.EarlySDK
	}
	return zod.SDK
}

// predatesCapabilities reports whether code in a file gets an SDK before 0.5, whose servers need not declare that they have tools.
func (d *Definer) predatesCapabilities(m *interp.Machine, file *source.File) bool {
	const firstWithCapabilities = 5
	if file == nil {
		return false
	}
	release := d.releases.Of(m.Files, path.Dir(file.Path), sdkPackage)
	return release != 0 && release < firstWithCapabilities
}

// SchemaKeys lists the names that projects give a tool's input schema, the protocol's first.
func SchemaKeys() []string { return []string{"inputSchema", "input_schema", "parameters", "schema"} }

// Definition copies the members that the protocol knows from a tool object. It converts zod schemas as the SDK would.
func (d *Definer) Definition(m *interp.Machine, tool *value.Object) *value.Object {
	tool = serialized(m, tool)
	definition := protocolMembers(m, tool)
	for _, key := range SchemaKeys()[1:] {
		_, has := definition.Lookup("inputSchema")
		if entry, ok := member(m, tool, key); ok && !has {
			entry.Key.Text = "inputSchema"
			definition.Put(m.Heap, entry)
		}
	}
	for _, key := range []string{"inputSchema", "outputSchema"} {
		entry, ok := definition.Lookup(key)
		if !ok {
			continue
		}
		if IsZod(entry.Value) {
			entry.Value = zod.ToolSchema(m, entry.Value, d.sender(m, tool.At.File), key == "outputSchema", entry.Key.At)
		} else {
			entry.Value = m.Sent(entry.Value)
		}
		definition.Delete(m.Heap, key)
		definition.Put(m.Heap, entry)
	}
	return definition
}

// serialized returns what a tool's toJSON gives, if it has one.
func serialized(m *interp.Machine, tool *value.Object) *value.Object {
	if toJSON, ok := m.Get(tool, value.String{Text: "toJSON", At: tool.At}).(*interp.Function); ok {
		if sent, ok := m.Call(tool.At, toJSON, tool).(*value.Object); ok {
			return sent
		}
	}
	return tool
}

// IsZod reports whether a value is a zod schema, or a raw shape that is not empty.
func IsZod(v value.Value) bool {
	object, ok := v.(*value.Object)
	return zod.IsSchemaOrShape(v) && (!ok || len(object.Entries()) > 0)
}

func protocolMembers(m *interp.Machine, tool *value.Object) *value.Object {
	definition := m.Heap.NewObject(tool.At)
	if rest := tool.Rest(); rest != nil {
		definition.Open(m.Heap, rest)
	}
	for _, key := range []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations", "execution", "icons", "_meta"} {
		if entry, ok := member(m, tool, key); ok {
			definition.Put(m.Heap, entry)
		}
	}
	return definition
}

// member reads a member that a tool has, or that it may have and that would matter.
func member(m *interp.Machine, tool *value.Object, key string) (value.Entry, bool) {
	entry, own := tool.Lookup(key)
	if !own {
		entry.Key = value.String{Text: key, At: tool.At}
	}
	// An unknown spread may have replaced anything. The written name is the better
	// answer, but a schema must not pass as checked.
	if entry.Unless == nil || key == "inputSchema" || tool.Escaped() != nil {
		entry.Value = m.Get(tool, entry.Key)
	}
	switch entry.Value.(type) {
	case value.Undefined:
		return entry, false
	case *value.Unknown:
		return entry, own || key == "name" || key == "inputSchema"
	}
	return entry, true
}

// UseDefaultName gives a definition whose name a variable may override its default name. It
// returns the condition on which the tool then has that name, or nil if nothing overrides it.
func UseDefaultName(m *interp.Machine, definition *value.Object) *value.Unknown {
	entry, _ := definition.Lookup("name")
	name, ok := entry.Value.(*value.Choice)
	if !ok {
		return nil
	}
	defaults := slices.DeleteFunc(slices.Clone(name.Options), func(option value.Value) bool { return listing.IsOverride(option, name) })
	if len(defaults) != 1 {
		return nil
	}
	definition.Set(m.Heap, entry.Key, defaults[0])
	return name.Cause
}
