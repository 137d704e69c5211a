package dispatch

import (
	"audit/internal/fault"
	"audit/internal/source"
	"audit/rules"
)

// The front ends lie below package extract, where no other can import them, and what extract exports is a promise for good.
// So it hands them over here.

// FrontEnds is set by extract. At is the place of any error.
var FrontEnds struct {
	// Sends returns every send in a sender's files.
	Sends func(files *source.Set, sender Sender) ([]Send, error)
	// FarEnd returns the code that receives a bridge's commands.
	FarEnd func(farEnd FarEnd, at rules.Position) (Receiver, error)
}

// Served is embedded in a surface, and leads to the handlers of its tools.
type Served struct {
	open func(Server, rules.Position) (Receiver, error)
}

// ServedBy returns the way to some handlers.
func ServedBy(open func(server Server, at rules.Position) (Receiver, error)) Served {
	return Served{open}
}

func (s Served) served() Served { return s }

// HandlersOf returns the handlers of a surface. At is the place of any error.
func HandlersOf(surface interface{ served() Served }, server Server, at rules.Position) (Receiver, error) {
	if open := surface.served().open; open != nil {
		return open(server, at)
	}
	return nil, fault.At(at, "a saved tool list has no handlers; read the surface from its source")
}
