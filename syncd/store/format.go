package store

import (
	"errors"
	"fmt"
)

// ErrNewerFormat says that a later release wrote the data.
var ErrNewerFormat = errors.New("written by a newer synapse")

// CheckFormat refuses what, stored in format found, if this release reads only
// formats up to known.
func CheckFormat(what string, found, known int) error {
	if found <= known {
		return nil
	}
	return fmt.Errorf("%s was %w (format %d; this one reads up to %d): upgrade synapse", what, ErrNewerFormat, found, known)
}
