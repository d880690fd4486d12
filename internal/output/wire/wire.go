// Package wire holds the saved JSON formats. Fields and enum values may be added,
// and none may change its meaning.
//
// The Result types of verify, training and training/trace are aliases of types here, so
// every field and method that they reach is public, and is kept like any exported name.
package wire

import (
	"encoding/json"
	"io"
)

// Format is the number of the formats that this release writes.
const Format = 1

// Write saves a result as indented JSON.
func Write[T Check | Train](w io.Writer, result T) error {
	if check, ok := any(&result).(*Check); ok && check.Shard != nil {
		var err error
		if *check, err = check.sealed(); err != nil {
			return err
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
