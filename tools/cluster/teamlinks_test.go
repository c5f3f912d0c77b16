package cluster_test

import (
	"sync"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

// sharingATeam makes a room with the start-up link, and changes both on another node.
func sharingATeam(t *testing.T, c *cluster.Cluster) {
	ctx, links := t.Context(), make([]api.TeamLink, len(c.Nodes))
	var asking sync.WaitGroup
	for i, node := range c.Nodes {
		asking.Go(func() { links[i] = must(at(node, key).StartupTeamLink(ctx)) })
	}
	asking.Wait()
	here, there := c.Nodes[0], c.Nodes[1]
	st.Equal(t, []string{links[0].Token}, links[1].Token)
	st.Equal(t, []int{len(must(at(there, key).TeamLinks(ctx)))}, 1)

	room := must(at(here, links[0].Token).CreateRoom(ctx, "Team", "en"))
	for _, listed := range []bool{true, false} {
		st.Must(t, at(there, room.Tokens.Owner).SetListed(ctx, room.ID, listed))
		st.Equal(t, []bool{must(at(here, room.Tokens.View).RoomInfo(ctx, room.ID)).Listed}, listed)
	}
	st.Must(t, at(there, key).RevokeTeamLink(ctx, links[0].ID))
	if _, err := at(here, links[0].Token).CreateRoom(ctx, "Late", "en"); !api.IsPermanent(err) {
		t.Errorf("a revoked link got %v", err)
	}
}
