//go:build !amd64

package column

func vectorRoutines() []*Routines { return nil }
