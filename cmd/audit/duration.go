package main

import (
	"errors"
	"time"
)

// A positiveDuration is a flag that is 0 only while it is unset.
type positiveDuration time.Duration

func (d *positiveDuration) Type() string { return "duration" }

func (d *positiveDuration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *positiveDuration) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return errors.New("give a duration such as 30s or 2m")
	}
	*d = positiveDuration(duration)
	return nil
}
