package memory

import "syscall"

// reserved is the address space that the runtime takes and does not fill: 1.9 GB was measured on two cores.
const reserved = 2 << 30

// addressSpace is what ulimit -v leaves for the heap.
func addressSpace() (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit)
	// A tight limit, under which the program did start, still has room for a small model.
	return max(limit.Cur-min(limit.Cur, reserved), limit.Cur/8), err
}
