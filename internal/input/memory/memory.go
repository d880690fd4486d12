// Package memory finds out how much memory this process may use.
package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Available is the least of the machine's memory, the limit of a container or a cluster's job,
// and that of ulimit -v, in bytes, less a tenth for the program and its data.
func Available() int64 {
	least := uint64(math.MaxInt64)
	for _, find := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if limit, err := find(); err == nil && limit > 0 {
			least = min(least, limit)
		}
	}
	return int64(least - least/10)
}
