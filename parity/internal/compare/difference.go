package compare

import (
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// An aspect is what two surfaces differ in.
type aspect uint8

const (
	aspectTool     aspect = iota // one side has the tool
	aspectAction                 // one side has the action
	aspectProperty               // one side has the property
	aspectOutput                 // one side has an output schema
	aspectTypes
	aspectEnum
	aspectRequired
	aspectConstraint
	aspectDescription
	aspectCondition  // one side has the thing only on some condition
	aspectValues     // one side accepts values that the other refuses, for a reason that no other aspect has
	aspectBehaviour  // an annotation, or how the tool is executed
	aspectUnresolved // the sides could not be compared here
)

// The two sides of a comparison, as indexes.
const (
	left  = 0
	right = 1
)

// A difference is one fact from the walk. Compare and Diff each judge it in their own way.
type difference struct {
	aspect        aspect
	tool, subject string
	// name is that of the action, property or keyword.
	name string
	// owner is the side that has the thing, and so where the finding lies.
	owner int
	// conditional is true when the sides differ on some paths only.
	conditional bool
	// output is true within an output schema.
	output bool
	// nearMiss is a name that only the other side has, and that this one may be a misspelling of.
	nearMiss string
	// freeForm is true when one side takes any value here, or any property.
	freeForm bool
	// isSpelling is true when both sides are common spellings of a tool without parameters.
	isSpelling bool
	// digest stands in a baseline for schemas that are too long to quote.
	digest string
	// unknown says why the sides could not be compared.
	unknown *jsontree.Unknown
	sides   [2]side
}

// A side is one surface's part in a difference. Each aspect uses its own fields.
type side struct {
	at         source.Span
	types      schema.Types
	required   bool
	constraint schema.Constraint
	// limited is true when the side has an enum; only lists the members that the other lacks.
	limited bool
	only    []*jsontree.Node
	text    string
	// loss tells whether the other side refuses values of this one, and example is such a value.
	loss    loss
	example *jsontree.Node
}

func (d *difference) other() int { return 1 - d.owner }
