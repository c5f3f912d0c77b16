package graphcore_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	gc "github.com/synapse-rooms/synapse/graphcore"
)

func TestTheLatestMessagesNeedNoReadings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := anyRoom(t)
		chat := fold(slices.DeleteFunc(slices.Clone(entries), func(e gc.Entry) bool { return e.Section == gc.SectionReadings }))
		if !chat.Waiting() {
			equal(t, chat.Latest(), fold(entries).Latest())
		}
	})
}
