package peer_test

import (
	"context"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// exampleRoom starts a real server for an example, which has no test to own one.
func exampleRoom() (link string, stop func()) {
	t := new(outsideTest)
	return syncdtest.Start(t).NewRoom("Release").Links.Edit, func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
	}
}

type outsideTest struct {
	testing.TB
	cleanups []func()
}

func (*outsideTest) Helper()                  {}
func (*outsideTest) Fatal(args ...any)        { log.Fatal(args...) }
func (*outsideTest) Context() context.Context { return context.Background() }
func (t *outsideTest) Cleanup(f func())       { t.cleanups = append(t.cleanups, f) }

func (t *outsideTest) TempDir() string {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
