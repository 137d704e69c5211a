package interp

import (
	"strings"

	"audit/extract/internal/eval/value"
)

// A patchKey is a member of a library's namespace. Those go by name, as each import may make them anew.
type patchKey struct{ namespace, member string }

// patch follows an assignment to a member of a namespace, such as Object.keys or Array.prototype.map.
func (m *Machine) patch(target *Namespace, key value.String, v Value) {
	if target.Name == "console" { // whatever stands in for it is trusted as a logger
		return
	}
	if m.patches == nil {
		m.patches, m.patchedMethods = map[patchKey]*value.Cell{}, map[string]*value.Unknown{}
	}
	at := patchKey{target.Name, key.Text}
	if m.patches[at] == nil {
		m.Heap.BeforeSplits(func() { m.patches[at] = m.Heap.NewCell(target.Member(m, key)) })
	}
	m.patches[at].Set(m.Heap, v)
	if strings.HasSuffix(target.Name, "."+prototypeKey) {
		m.patchedMethods[key.Text] = value.Unknownf(key.At, "%s.%s is replaced here, which is not followed", target.Name, key.Text)
	}
}

// patched returns what the program has put in the place of a member of a library's value, or nil.
func (m *Machine) patched(v Value, key string) Value {
	switch v := v.(type) {
	case *Namespace:
		if cell := m.patches[patchKey{v.Name, key}]; cell != nil {
			return cell.Get()
		}
	case *value.Object, *Function:
		if unknown := m.patchedMethods[key]; unknown != nil && m.patches[patchKey{"Object.prototype", key}] != nil {
			return unknown
		}
	case *value.Unknown, *value.Choice, *Module, value.Undefined, value.Null:
	default:
		if unknown := m.patchedMethods[key]; unknown != nil {
			return m.PartOf(v, unknown)
		}
	}
	return nil
}
