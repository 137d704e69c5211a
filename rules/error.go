package rules

// A PositionError is a reason why something could not be checked, with the place
// to correct. Get it from any error of these packages with errors.As. At is zero
// when the cause lies in no file, such as a field of an extract.Spec.
type PositionError struct {
	At  Position
	Err error
}

func (e *PositionError) Error() string {
	if e.At.File == "" {
		return e.Err.Error()
	}
	return e.At.String() + ": " + e.Err.Error()
}

func (e *PositionError) Unwrap() error { return e.Err }
