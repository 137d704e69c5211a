package mcpserver

import "cmp"

// How many bytes of JSON the items of one page may take. An answer is sent twice, as data and as text.
const (
	// glance is for findings that nobody asked for in detail.
	glance = 2 << 10
	// usualPage is for other lists, detailedPage for `format: detailed`, and maxPageSize for a list with a `limit`.
	usualPage    = 3500
	detailedPage = 8 << 10
	maxPageSize  = 32 << 10
)

// paging is the arguments of a tool whose list may be long.
type paging struct {
	Offset int `json:"offset,omitempty" jsonschema:"How many items to skip: the nextOffset of the page before."`
	Limit  int `json:"limit,omitempty" jsonschema:"The most items to return. By default a page is kept small."`
}

// A page tells which part of a list an answer holds.
type page struct {
	Total      int  `json:"total"`
	Remaining  int  `json:"remaining" jsonschema:"How many items follow those in this answer."`
	NextOffset *int `json:"nextOffset,omitempty" jsonschema:"The offset to ask for next."`
}

// paginate returns the items that fit a budget of bytes, and always at least one if there is any.
func paginate[T any](items []T, asked paging, budget int) ([]T, page) {
	if asked.Limit > 0 {
		budget = maxPageSize
	}
	start := min(asked.Offset, len(items))
	end := start
	for end < len(items) && end-start < cmp.Or(asked.Limit, len(items)) {
		if budget -= len(encode(items[end])); budget < 0 && end > start {
			break
		}
		end++
	}
	return append([]T{}, items[start:end]...), pageUpTo(end, len(items))
}

func pageUpTo(end, total int) page {
	result := page{Total: total, Remaining: total - end}
	if end < total {
		result.NextOffset = &end
	}
	return result
}
