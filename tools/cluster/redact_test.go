package cluster_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd/roomlist"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

// redacting has every node redact a message at once, while a peer on each keeps writing.
func redacting(t *testing.T, c *cluster.Cluster) {
	room := newRoom(t, c.URL)
	secret := func(i int) string { return fmt.Sprintf("hunter%dxyzzy", i) }
	var people []*syncdtest.Person
	var said []string
	for i, node := range c.Nodes {
		people = append(people, syncdtest.Visit(t, at(node, room.Tokens.Edit), room.ID, fmt.Sprint("Person ", i)))
		said = append(said, people[i].Say("We should use the password "+secret(i)))
		people[i].Flush()
	}

	saved := must(at(c.Nodes[cluster.Size-1], key).Export(t.Context(), room.ID, url.Values{"format": {"automerge"}}))

	var writers, redactors sync.WaitGroup
	var mu sync.Mutex
	var stop atomic.Bool
	for i, message := range said[:cluster.Size:cluster.Size] {
		writers.Go(func() {
			for n := 0; !stop.Load(); n++ {
				id := people[i].Say(fmt.Sprint("Point ", n))
				if err := people[i].Saved(syncdtest.Context(t)); err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				said = append(said, id)
				mu.Unlock()
			}
		})
		redactors.Go(func() {
			if err := people[i].Redact(syncdtest.Context(t), message); err != nil {
				t.Error(err)
			}
		})
	}
	redactors.Wait()
	stop.Store(true)
	writers.Wait()

	for _, node := range c.Nodes {
		reader := syncdtest.Visit(t, at(node, room.Tokens.View), room.ID, "New")
		syncdtest.Eventually(t, "the node has every message", func() bool { return len(reader.Lacks(said)) == 0 })
		st.Equal(t, []bool{reader.Holds(secret(0)), reader.Holds(secret(1)), reader.Holds(secret(2))}, false, false, false)
	}
	var info api.RoomInfo
	st.Must(t, at(c.Nodes[0], key).Call(t.Context(), "GET", "/api/rooms/"+string(room.ID), nil, &info))
	st.Equal(t, []string{info.Title}, "Cluster")

	// A copy that was saved before the redactions comes in without the words.
	copied := must(at(c.Nodes[1], key).Import(t.Context(), bytes.NewReader(saved), nil))
	reader := syncdtest.Visit(t, at(c.Nodes[2], key), copied.ID, "New")
	st.Equal(t, []bool{len(reader.Lacks(said[:cluster.Size])) == 0, reader.Holds("xyzzy")}, true, false)
}

func listingRooms(t *testing.T, c *cluster.Cluster) {
	token := strings.Repeat("ab", 32)
	list := api.RoomList{Data: bytes.Repeat([]byte{7}, roomlist.MaxSize), RoomToken: newRoom(t, c.URL).Tokens.View}
	st.Must(t, at(c.Nodes[0], token).Call(t.Context(), "PUT", api.RoomListPath, list, nil))
	if problem, _ := errors.AsType[*api.Problem](at(c.Nodes[1], token).Call(t.Context(), "PUT", api.RoomListPath, list, nil)); problem == nil || problem.Status != 409 {
		t.Fatalf("a second first write got %v", problem)
	}
	var found api.RoomList
	st.Must(t, at(c.Nodes[2], token).Call(t.Context(), "GET", api.RoomListPath, nil, &found))
	st.Equal(t, found.Data, list.Data...)
}
