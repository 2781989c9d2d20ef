// Package memory refuses work that cannot fit, before the system kills the
// process for trying.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// small requests pass unexamined: asking the system would cost more than they do.
const small = 8 << 20

// Check returns an error if bytes more will not fit beside what the process
// holds. What is the subject of the error's sentence, such as "the search".
func Check(what string, bytes int64) error {
	if bytes >= 0 && bytes < small {
		return nil
	}
	if bytes < 0 { // the caller's estimate overflowed
		bytes = math.MaxInt64
	}
	if bytes <= room() {
		return nil
	}
	debug.FreeOSMemory()
	left := room()
	if bytes <= left {
		return nil
	}
	return fmt.Errorf("%s needs about %s of memory, and only %s is left", what, size(bytes), size(max(left, 0)))
}

// CheckVectors is Check for so many float64 values at each of n points.
func CheckVectors(what string, vectors, n int) error { return Check(what, 8*int64(vectors)*int64(n)) }

// Limit is the most memory that the process can hold: the least of physical
// memory, its cgroup's limit, its address space and GOMEMLIMIT.
func Limit() int64 {
	limit := min(systemLimit(), debug.SetMemoryLimit(-1))
	if room := addressRoom(); room != unlimited {
		_, mapped := held()
		limit = min(limit, room+mapped)
	}
	return max(0, limit)
}

// Enforce makes the garbage collector work to stay under Limit, which it would
// otherwise let garbage overshoot by as much again as is live.
func Enforce() { debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), Limit()/20*19)) }

var systemLimit = sync.OnceValue(func() int64 {
	limit := uint64(unlimited)
	for _, ask := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := ask(); err == nil {
			limit = min(limit, bytes)
		}
	}
	return int64(limit)
})

func room() int64 {
	used, _ := held()
	return Limit() - used
}

// held returns the memory that the runtime is using, and all that it has mapped.
func held() (used, mapped int64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	mapped = int64(samples[0].Value.Uint64())
	return mapped - int64(samples[1].Value.Uint64()+samples[2].Value.Uint64()), mapped
}

// unlimited stands for a limit that is not set, and leaves room for sums.
const unlimited = math.MaxInt64 / 2

func size(bytes int64) string {
	switch value := float64(bytes); {
	case value >= 1e12:
		return fmt.Sprintf("%.1f TB", value/1e12)
	case value >= 1e9:
		return fmt.Sprintf("%.1f GB", value/1e9)
	default:
		return fmt.Sprintf("%.0f MB", value/1e6)
	}
}
