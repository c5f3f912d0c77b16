package cluster_test

import (
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
	"github.com/synapse-rooms/synapse/syncd/webhook"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

func TestEveryNodeHasTheLogAndOneAnnouncesEachEvent(t *testing.T) {
	t.Parallel()
	receiver := syncdtest.NewReceiver(t, webhook.SecretFor(key))
	c := start(t, cluster.Options{ServeArgs: []string{"--no-agent", "--webhook", receiver.URL}})
	newRoom(t, c.Nodes[0].URL())
	team := must(at(c.Nodes[0], key).CreateTeamLink(t.Context(), "Team")).Token
	room := syncdtest.NewDebate(t, at(c.Nodes[0], team), api.NewRoom{Title: "Keys", Listed: true})
	secret, message := room.Decide("Ana", "The password is hunter2")
	rotate, _ := room.Decide("Ana", "We rotate it")
	room.Accept("Ben", secret)
	room.Accept("Ben", rotate)
	accepted := func(node *cluster.Node) int {
		return len(must(at(node, team).Decisions(t.Context(), map[string][]string{"status": {"accepted"}})).Decisions)
	}
	for _, node := range c.Nodes {
		syncdtest.Eventually(t, "each node has both decisions", func() bool { return accepted(node) == 2 })
	}
	receiver.Await("decision.accepted", 2)

	everyNodeHas := func(want int) {
		for i, node := range c.Nodes {
			if got := accepted(node); got != want {
				t.Errorf("node %d has %d accepted decisions, want %d", i, got, want)
			}
		}
	}
	room.Review("Ana", graphcore.Review{Action: graphcore.ActionClose})
	receiver.Await("room.closed", 1)
	st.Must(t, room.Owner().Redact(t.Context(), room.ID, api.Redaction{Message: message}))
	everyNodeHas(1)
	st.Must(t, room.Owner().SetListed(t.Context(), room.ID, false))
	everyNodeHas(0)
	if got := receiver.Got(""); len(got) != 3 {
		t.Errorf("three events were announced as %+v", got)
	}
}
