package memory

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheckCountsWhatIsHeld(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200e6))
	if limit := Limit(); limit != 200e6 {
		t.Fatalf("the limit is %d", limit)
	}
	held := Make[byte](120e6)
	err := Check("the search", 100e6)
	if err == nil || !strings.HasPrefix(err.Error(), "the search needs about 100 MB of memory, and only ") {
		t.Errorf("beside 120 MB: %v", err)
	}
	runtime.KeepAlive(held)
	if err := Check("the search", 100e6); err != nil {
		t.Errorf("once those are garbage: %v", err)
	}
}

func TestCheckRefusesMoreThanAnyMachineHas(t *testing.T) {
	for _, bytes := range []int64{1e17, -1} {
		if Check("the search", bytes) == nil {
			t.Errorf("%d bytes are allowed", bytes)
		}
	}
}
