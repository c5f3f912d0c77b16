package job

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestShortJobsPassLongOnesAndEveryJobEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := slots{ordinary: make(chan struct{}, 2), trial: make(chan struct{}, 1), trialTime: 5 * time.Second}
		var (
			jobs          sync.WaitGroup
			mu            sync.Mutex
			ended         []string
			running, most int
		)
		count := func(more int) {
			mu.Lock()
			defer mu.Unlock()
			running += more
			most = max(most, running)
		}
		start := func(name string, length time.Duration) {
			jobs.Go(func() {
				err := s.run(t.Context(), func(ctx context.Context) error {
					count(1)
					defer count(-1)
					select {
					case <-time.After(length):
						return nil
					case <-ctx.Done():
						return ctx.Err()
					}
				})
				if err != nil {
					t.Errorf("%s: %v", name, err)
				}
				mu.Lock()
				defer mu.Unlock()
				ended = append(ended, name)
			})
			synctest.Wait()
		}
		for range 4 {
			start("long", time.Minute)
		}
		start("short", time.Second)
		start("short", time.Second)
		jobs.Wait()
		if !slices.Equal(ended, []string{"short", "short", "long", "long", "long", "long"}) || most != 3 {
			t.Errorf("the jobs ended in the order %v, and up to %d ran at once", ended, most)
		}
	})
}
