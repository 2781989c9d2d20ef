package cache

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type blob struct{ bytes []byte }

func unwatched(*Progress) {}

func sized(own int, tier Tier, runs *int) Job[blob] {
	return Job[blob]{
		Key: Key{Stage: "test", Own: own}, Tier: tier,
		Bytes: func(b *blob) int64 { return int64(len(b.bytes)) },
		Run: func(context.Context, *Progress) (*blob, error) {
			*runs++
			return &blob{make([]byte, 100<<10)}, nil
		},
	}
}

func mustGet(t *testing.T, c *Cache, job Job[blob]) *blob {
	t.Helper()
	result, err := Get(t.Context(), c, job, unwatched)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEvictionSparesDearResultsAndThoseInUse(t *testing.T) {
	c, runs := New(350<<10, 350<<10, 0), 0
	mustGet(t, c, sized(-1, Dear, &runs))
	inUse := mustGet(t, c, sized(-2, Cheap, &runs))
	for i := range 500 {
		mustGet(t, c, sized(i, Cheap, &runs))
		if i%50 == 0 {
			runtime.GC()
		}
	}
	runtime.GC()
	if used := c.pools[Cheap].used; used > 350<<10 {
		t.Errorf("%d bytes held, over the budget", used)
	}
	if len(c.entries) > 250 {
		t.Errorf("%d entries left for results that are gone", len(c.entries))
	}
	if Peek[blob](c, Key{Stage: "test", Own: 0}) != nil {
		t.Error("the oldest cheap result is still held")
	}
	runs = 0
	mustGet(t, c, sized(-1, Dear, &runs))
	if again := mustGet(t, c, sized(-2, Cheap, &runs)); again != inUse || runs != 0 {
		t.Errorf("%d results were recomputed", runs)
	}
}

// slow is a job that takes a second of the test's fake clock.
func slow(tier Tier, starts, stops *int) Job[blob] {
	return Job[blob]{Key: Key{Stage: "slow"}, Tier: tier, Run: func(ctx context.Context, _ *Progress) (*blob, error) {
		*starts++
		select {
		case <-time.After(time.Second):
			return &blob{}, nil
		case <-ctx.Done():
			*stops++
			return nil, ctx.Err()
		}
	}}
}

func abandon(t *testing.T, c *Cache, job Job[blob]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := Get(ctx, c, job, unwatched); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want the deadline", err)
	}
}

func TestAReplacingRequestTakesOverADearComputation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, starts, stops := New(1<<20, 1<<20, 0), 0, 0
		abandon(t, c, slow(Dear, &starts, &stops))
		mustGet(t, c, slow(Dear, &starts, &stops))
		if starts != 1 || stops != 0 {
			t.Errorf("%d starts and %d stops, want one unbroken run", starts, stops)
		}
	})
}

func TestAnAbandonedComputationStops(t *testing.T) {
	for _, tier := range []Tier{Cheap, Dear} {
		synctest.Test(t, func(t *testing.T) {
			c, starts, stops := New(1<<20, 1<<20, 1), 0, 0
			abandon(t, c, slow(tier, &starts, &stops))
			time.Sleep(2 * linger)
			synctest.Wait()
			if stops != 1 {
				t.Errorf("tier %d: still running", tier)
			}
		})
	}
}

func TestALongComputationGivesUpItsSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, starts, stops, runs := New(1<<20, 1<<20, 1), 0, 0, 0
		done := make(chan struct{})
		go func() {
			defer close(done)
			_, _ = Get(t.Context(), c, slow(Cheap, &starts, &stops), unwatched)
		}()
		synctest.Wait()
		mustGet(t, c, sized(1, Cheap, &runs))
		if c.Work()["slow"].Runs != 0 {
			t.Error("the quick job waited for the slow one")
		}
		<-done
	})
}

func TestAPanicBecomesAnError(t *testing.T) {
	job := Job[blob]{Run: func(context.Context, *Progress) (*blob, error) { panic("boom") }}
	if _, err := Get(t.Context(), New(1, 1, 0), job, unwatched); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
