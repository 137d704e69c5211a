// Package jsonpath selects values from JSON by a path such as Modules[*].Name.
package jsonpath

import (
	"fmt"
	"strconv"
	"strings"

	"audit/internal/jsontree"
)

// A Path is a list of steps into a value.
type Path []step

type step struct {
	key string
	// all takes every item or member.
	all bool
}

// Parse reads a path of keys between dots, with [0], [*] and ["a.b"]. It may
// begin with $. One that begins with a slash is a JSON Pointer.
func Parse(text string) (Path, error) {
	var path Path
	if pointer, ok := strings.CutPrefix(text, "/"); ok {
		for key := range strings.SplitSeq(pointer, "/") {
			path = append(path, step{strings.NewReplacer("~1", "/", "~0", "~").Replace(key), key == "*"})
		}
		return path, nil
	}
	rest := text
	if rest == "$" || strings.HasPrefix(rest, "$.") || strings.HasPrefix(rest, "$[") {
		rest = rest[1:]
	}
	for rest != "" {
		var next step
		var ok bool
		switch rest = strings.TrimPrefix(rest, "."); {
		case strings.HasPrefix(rest, `["`), strings.HasPrefix(rest, "['"):
			next.key, rest, ok = strings.Cut(rest[2:], rest[1:2]+"]")
		case strings.HasPrefix(rest, "["):
			next.key, rest, ok = strings.Cut(rest[1:], "]")
			_, err := strconv.Atoi(next.key)
			next.all = next.key == "*" || next.key == ""
			ok = ok && (next.all || err == nil)
		default:
			length := strings.IndexAny(rest+".", ".[")
			next.key, rest = rest[:length], rest[length:]
			next.all, ok = next.key == "*", length > 0
		}
		if !ok {
			return nil, fmt.Errorf("cannot read the JSON path %q; write it like version, Modules[*].Name or scripts[\"build.all\"]", text)
		}
		path = append(path, next)
	}
	return path, nil
}

// Select returns the values at the path. A list there gives its items, and an object its keys.
func (p Path) Select(root *jsontree.Node) []*jsontree.Node {
	nodes := []*jsontree.Node{root}
	for _, s := range p {
		var next []*jsontree.Node
		for _, node := range nodes {
			for i, item := range node.Items {
				if s.all || s.key == strconv.Itoa(i) {
					next = append(next, item)
				}
			}
			for _, member := range node.Members {
				if s.all || s.key == member.Key {
					next = append(next, member.Value)
				}
			}
		}
		nodes = next
	}
	var values []*jsontree.Node
	for _, node := range nodes {
		values = append(values, node.Items...)
		for _, member := range node.Members {
			values = append(values, jsontree.NewString(member.Key, member.At))
		}
		if !node.Is(jsontree.Array) && !node.Is(jsontree.Object) {
			values = append(values, node)
		}
	}
	return values
}
