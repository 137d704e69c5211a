package suite

import (
	"slices"

	"audit/internal/jsontree"
)

// Operators are what an assertion may ask of a value.
var Operators = []string{"equals", "includes", "notIncludes", "approximately", "length", "minLength", "gte", "exists", "includesObject"}

const defaultTolerance = 1e-6

// An Assertion is a demand on one value of a response.
type Assertion struct {
	Node *jsontree.Node

	// Path is dotted, from the response's root; numbers index arrays.
	Path  string
	Label string
	// Operators holds the known operators with their operands, and Strays every
	// other key. An assertion with a stray key, or with no operator, fails.
	Operators, Strays []jsontree.Member
	Tolerance         float64
}

func newAssertion(node *jsontree.Node) Assertion {
	a := Assertion{Node: node, Path: node.Get("path").Str(), Label: node.Get("label").Str(), Tolerance: defaultTolerance}
	if tolerance, ok := node.Get("tolerance").Float(); ok {
		a.Tolerance = tolerance
	}
	for _, member := range node.Members {
		switch {
		case slices.Contains(Operators, member.Key):
			a.Operators = append(a.Operators, member)
		case member.Key != "path" && member.Key != "label" && member.Key != "tolerance":
			a.Strays = append(a.Strays, member)
		}
	}
	return a
}
