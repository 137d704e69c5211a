package value

import (
	"math"
	"strconv"
	"strings"
)

// encodedKey begins the text of a key that is not plain text. It is not valid UTF-8.
const encodedKey = "\xff"

// A Keyer is a value of an evaluator's own kind that a map tells apart by its content, such as a tuple.
type Keyer interface {
	Value
	// KeyText is equal for the values that are one key.
	KeyText(h *Heap) string
}

// Key returns the key under which an Object stands for a map from any known values. Text is its own key.
// Other scalars are told apart by their content, with 1 and 1.0 as one key, and the rest by their identity.
func (h *Heap) Key(v Value) String {
	var text string
	switch v := v.(type) {
	case String:
		if !strings.HasPrefix(v.Text, encodedKey) {
			return v
		}
		text = "'" + v.Text
	case Undefined:
		text = "undefined"
	case Null:
		text = "null"
	case Bool:
		text = strconv.FormatBool(v.True)
	case Integer:
		text = strconv.FormatInt(v.Int, 10)
	case Number:
		if text = strconv.FormatFloat(v.Float, 'g', -1, 64); v.Float == math.Trunc(v.Float) && math.Abs(v.Float) < math.MaxInt64 {
			text = strconv.FormatInt(int64(v.Float), 10)
		}
	case Keyer:
		text = "@" + v.KeyText(h)
	default:
		if h.identities[v] == 0 {
			if h.identities == nil {
				h.identities = map[Value]int{}
			}
			h.identities[v] = len(h.identities) + 1
		}
		text = "#" + strconv.Itoa(h.identities[v])
	}
	key := String{Text: encodedKey + text, At: v.Span()}
	if h.keys == nil {
		h.keys = map[String]Value{}
	}
	if h.keys[key] == nil {
		h.Budget.Allocate(valueSize + len(text))
		h.keys[key] = v
	}
	return key
}

// KeyValue returns the value that Key made a key of.
func (h *Heap) KeyValue(key String) Value {
	if v := h.keys[key]; v != nil {
		return v
	}
	return key
}
