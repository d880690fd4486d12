package main

import (
	"runtime/debug"

	"github.com/lemmacheck/lemmacheck/internal/input/memory"
)

// collectLessOften suits checking, whose big numbers make much garbage around a small
// heap. The limit keeps a large graph's heap from growing in proportion.
func collectLessOften() (restore func()) {
	const percent, limit = 800, 420 << 20
	oldPercent, oldLimit := debug.SetGCPercent(percent), debug.SetMemoryLimit(limit)
	return func() {
		debug.SetGCPercent(oldPercent)
		debug.SetMemoryLimit(oldLimit)
	}
}

// collectBeforeFull suits training, whose models may fill most of the memory: garbage must not be left to double the heap.
func collectBeforeFull() (restore func()) {
	old := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(old, memory.Available()))
	return func() { debug.SetMemoryLimit(old) }
}
