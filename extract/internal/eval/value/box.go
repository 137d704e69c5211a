package value

// boxCount is how many scalars a heap keeps for reuse.
const boxCount = 1 << 12

// Box converts a scalar to a Value. That takes an allocation, which is spared
// where the same place gave the same scalar last time, as it mostly does in a loop or a second call.
func Box[Scalar interface {
	Undefined | Null | Bool | String
	Value
}](h *Heap, v Scalar) Value {
	at := v.Span()
	slot := &h.boxes[uint32(at.Start+at.End<<3)%boxCount]
	if old, ok := (*slot).(Scalar); !ok || old != v {
		*slot = v
	}
	return *slot
}
