// Package outcome says what a condition may come to over a set of points.
package outcome

import "strings"

// Truth is the set of results that a condition may have. The zero value is the empty set.
type Truth uint8

// The members of a Truth.
const (
	CanHold Truth = 1 << iota
	CanFail
	CanBeUndefined
)

// Holds reports whether the condition certainly holds.
func (t Truth) Holds() bool { return t == CanHold }

// Fails reports whether the condition is certainly defined and false.
func (t Truth) Fails() bool { return t == CanFail }

// Undefined reports whether the condition is certainly undefined.
func (t Truth) Undefined() bool { return t == CanBeUndefined }

func (t Truth) String() string {
	var members []string
	for i, name := range []string{"holds", "fails", "undefined"} {
		if t&(1<<i) != 0 {
			members = append(members, name)
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}
