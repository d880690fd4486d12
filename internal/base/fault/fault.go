// Package fault tells our own bugs from bad input.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Error is a bug in lemmacheck: a panic, or two computations that disagree.
type Error struct {
	Cause string
	Stack []byte
}

func (e *Error) Error() string { return "internal error, please report it: " + e.Cause }

// Catch runs f and returns a panic inside it as an *Error.
// Every goroutine that does a user's work starts with it.
func Catch(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &Error{Cause: fmt.Sprint(r), Stack: debug.Stack()}
		}
	}()
	return f()
}
