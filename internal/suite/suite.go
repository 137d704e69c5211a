// Package suite is the format of test suites and of their run reports.
package suite

import (
	"cmp"
	"errors"
	"time"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Suite is the cases of one call of the runner, or of one YAML or JSON file.
type Suite struct {
	Name string
	// Path is the file that was loaded.
	Path  string
	At    source.Span
	Cases []*Case
	// IsTestFile is set for a file of ordinary tests, whose cases are the calls that it makes. It cannot be run by audit.
	IsTestFile bool
	// Unknown is set when there may be further cases, which could not be read.
	Unknown *jsontree.Unknown
	// SkippedWrites are the file writes that loading asked for. None is ever done.
	SkippedWrites []SkippedWrite
}

// ErrNoCalls is within the error for ordinary tests of which none calls a tool.
var ErrNoCalls = errors.New("nothing was checked")

// WhatCountsAsACall explains, in a message, which code of an ordinary test is a case.
const WhatCountsAsACall = "A call is a client's callTool or call_tool, a tools/call message, " +
	"or a call of the tool's own handler or function, but not of the code below that"

// A SkippedWrite is a call that would have changed a file.
type SkippedWrite struct {
	At   source.Span
	Call string
}

// A Case is one call of a tool, and what should come of it. Parts that are
// absent, unknown or malformed are zero here, and can be told apart in Node.
type Case struct {
	// Node is the case as it was written.
	Node *jsontree.Node

	Scenario   string
	Tool       string
	Arguments  *jsontree.Node
	Expected   Expectation
	Assertions []Assertion
	Captures   []Capture
	Timeout    time.Duration
}

// CaseKeys are the keys that a case may have.
var CaseKeys = []string{"scenario", "toolName", "arguments", "expected", "assertions", "captureResult", "timeoutMs"}

// NewCase reads a case.
func NewCase(node *jsontree.Node) *Case {
	c := &Case{
		Node:      node,
		Scenario:  node.Get("scenario").Str(),
		Tool:      node.Get("toolName").Str(),
		Arguments: node.Get("arguments"),
		Expected:  newExpectation(node.Get("expected")),
	}
	for _, assertion := range oneOrMany(node.Get("assertions")) {
		c.Assertions = append(c.Assertions, newAssertion(assertion))
	}
	for _, capture := range oneOrMany(node.Get("captureResult")) {
		c.Captures = append(c.Captures, newCapture(capture))
	}
	c.Timeout = cmp.Or(timeoutOf(node), timeoutOf(c.Arguments))
	return c
}

// timeoutOf returns an object's `timeoutMs`, or 0.
func timeoutOf(holder *jsontree.Node) time.Duration {
	const maxTimeout = 24 * time.Hour
	milliseconds, _ := holder.Get("timeoutMs").Float()
	return time.Duration(min(max(milliseconds, 0)*float64(time.Millisecond), float64(maxTimeout)))
}

func oneOrMany(node *jsontree.Node) []*jsontree.Node {
	switch {
	case node == nil || node.Is(jsontree.Null):
		return nil
	case node.Is(jsontree.Array):
		return node.Items
	}
	return []*jsontree.Node{node}
}
