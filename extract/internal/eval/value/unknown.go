package value

import (
	"cmp"
	"fmt"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A basis is what the reason of an unknown was made from.
type basis struct {
	// name is the function that got a value, or the package that one comes from.
	name string
	// root is the reason of the first unknown in a chain, or "".
	root string
}

// Import is the reverse of Unknown.Export.
func Import(unknown *jsontree.Unknown) *Unknown {
	if unknown == nil {
		return nil
	}
	return &Unknown{At: unknown.At, Reason: unknown.Reason, Rule: unknown.Rule, Origin: unknown.Origin}
}

// MovedTo returns a new unknown with the same reason, at another place.
func (v *Unknown) MovedTo(at source.Span) *Unknown {
	return &Unknown{At: at, Reason: v.Reason, Origin: v.Origin, basis: v.basis}
}

// Because returns an unknown that follows from another. Its reason is some words and
// then the reason of the first unknown in the chain, so that a long one stays readable.
func Because(at source.Span, words string, from *Unknown) *Unknown {
	root := from.Reason
	if from.basis != nil {
		root = cmp.Or(from.basis.root, root)
	}
	return &Unknown{At: at, Reason: words + root, Origin: from.Origin & jsontree.SkippedCall, basis: &basis{root: root}}
}

// HandedTo returns the unknown for a value that is passed to unknown code with some name. The subject is mostly "it".
func HandedTo(at source.Span, subject, name string, callee *Unknown) *Unknown {
	unknown := Because(at, subject+" is handed to "+name+", which may change it and is not known: ", callee)
	unknown.Origin, unknown.basis.name = unknown.Origin|jsontree.HandedOver, name
	return unknown
}

// FromPackage returns the unknown for an import of a package that has no model. The subject is mostly "it".
func FromPackage(at source.Span, subject, name string) *Unknown {
	reason := fmt.Sprintf("%s comes from the package %q, which is not modelled", subject, name)
	return &Unknown{At: at, Reason: reason, Origin: jsontree.FromPackage, basis: &basis{name: name}}
}

// Name returns the one that HandedTo or FromPackage was given. It is "" for any other unknown.
func (v *Unknown) Name() string {
	if v.basis == nil {
		return ""
	}
	return v.basis.name
}

// About words an unknown of HandedTo or FromPackage for another subject, once. Any other stays as it is.
func (v *Unknown) About(subject string) *Unknown {
	if v.Name() == "" {
		return v
	}
	worded := FromPackage(v.At, subject, v.Name())
	if v.Origin.Has(jsontree.HandedOver) {
		worded = HandedTo(v.At, subject, v.Name(), v)
	}
	worded.basis.name = ""
	return worded
}
