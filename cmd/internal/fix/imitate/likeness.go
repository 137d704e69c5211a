package imitate

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// maxAlike is how many styles are tried for each kind of likeness. Nearly every nested object is
// a style of its own, so trying them all would take time in the square of the project's size.
const maxAlike = 24

type styleInFile struct {
	style int
	file  *source.File
}

func (s *Index) indexStyles() {
	s.byLikeness, s.inFile = map[string][]int{}, map[styleInFile]*declaration{}
	for i, style := range s.styles {
		keys := likenessKeys(style[0].Value)
		for _, keyword := range style[0].Value.Members {
			keys = append(keys, keywordKey(keyword.Key))
		}
		for _, key := range keys {
			if len(s.byLikeness[key]) < maxAlike {
				s.byLikeness[key] = append(s.byLikeness[key], i)
			}
		}
		for _, d := range slices.Backward(style) {
			s.inFile[styleInFile{i, d.At.File}] = d
		}
	}
}

// stylesLike returns the indexes of the styles that are worth trying for a schema, the commonest first.
func (s *Index) stylesLike(schema *jsontree.Node) (indexes []int) {
	for _, key := range likenessKeys(schema) {
		indexes = append(indexes, s.byLikeness[key]...)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// likenessKeys describes a schema in less and less detail: all but its prose, its keywords, its type, and its structure.
func likenessKeys(schema *jsontree.Node) []string {
	var keywords []string
	for _, keyword := range schema.Members {
		keywords = append(keywords, keyword.Key)
	}
	slices.Sort(keywords)
	structure := fmt.Sprint(len(schema.Get("properties").Fields()) > 0, len(schema.Get("items").Fields()) > 0)
	typed := structure + typesOf(schema)
	return []string{"whole " + withoutProse(schema), "keywords " + typed + strings.Join(keywords, " "), "type " + typed, "structure " + structure}
}

func typesOf(schema *jsontree.Node) string {
	if schema == nil {
		return ""
	}
	types := []string{schema.Get("type").String(), "[" + typesOf(schema.Get("items")) + "]", fmt.Sprint(schema.Get("enum") != nil)}
	for _, branch := range schema.Get("anyOf").Elements() {
		types = append(types, typesOf(branch))
	}
	return strings.Join(types, "|")
}

func keywordKey(keyword string) string { return "has " + keyword }

func withoutProse(node *jsontree.Node) string {
	var parts []string
	for _, member := range node.Members {
		if !member.Value.Is(jsontree.String) || member.Key != "description" && member.Key != "title" {
			parts = append(parts, member.Key+":"+withoutProse(member.Value))
		}
	}
	slices.Sort(parts)
	for _, item := range node.Items {
		parts = append(parts, withoutProse(item))
	}
	return node.Text + "{" + strings.Join(parts, ",") + "}"
}
