package agent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
)

// The times in these tests are simulated, so they hold on any machine.

const modelTime = 1500 * time.Millisecond

func TestEachMessageGetsItsOwnReadingAtOnceEvenAnEmptyOne(t *testing.T) {
	onStage(t, nil, func(t *testing.T, s *stage) {
		room := s.live()
		for i, text := range []string{"hi all", "Which database should we use?", "lol"} {
			want(t, "state", room.state(room.say(text)), graphcore.StateRead)
			want(t, "readings", len(room.written()), i+1)
		}
		figures := s.figures.take()
		want(t, "deltas", figures.Builtin.Count, 3)
		want(t, "deltas with something in them", figures.Builtin.NonEmpty, 1)
		want(t, "status", room.status(), Status{Kind: "agent", Reader: "builtin", State: Idle})
	})
}

func TestTheModelReadsAfterAPauseInTheChat(t *testing.T) {
	groq := &llmtest.Groq{Latency: modelTime}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		first := room.say(line(0))
		want(t, "state", room.state(first), graphcore.StateProvisional)
		pass(100 * time.Millisecond)
		room.say(line(1))
		pass(DefaultQuiet + modelTime - time.Millisecond)
		want(t, "status", room.status(), Status{Kind: "agent", Reader: "Groq", Model: llm.DefaultModel, State: Thinking})
		pass(time.Millisecond)
		want(t, "messages read", room.count(graphcore.StateRead), 2)
		want(t, "calls", len(groq.Calls()), 1)
		want(t, "status", room.status().State, Idle)
		want(t, "times from the send", fmt.Sprint(s.figures.take().Model.LatenciesMs), "[1900 1800]")
	})
}

func TestALivelyRoomIsReadWithinFiveSecondsOneCallAtATime(t *testing.T) {
	for _, gap := range []time.Duration{50 * time.Millisecond, 250 * time.Millisecond, time.Second} {
		groq := &llmtest.Groq{Latency: modelTime}
		onStage(t, groq, func(t *testing.T, s *stage) {
			room := s.live()
			messages := int(8 * time.Second / gap)
			for i := range messages {
				room.say(line(i))
				pass(gap)
			}
			pass(5 * time.Second)
			times := s.figures.take().Model.LatenciesMs
			want(t, "messages read", len(times), messages)
			want(t, "the first, within the model's time and 600 ms", times[0] <= 2100, true)
			want(t, fmt.Sprint("the slowest of ", times), slices.Max(times) <= 5000, true)
			calls := slices.DeleteFunc(groq.Calls(), func(c llmtest.Call) bool { return isLook(&c) })
			for i := 1; i < len(calls); i++ {
				want(t, "calls overlap", calls[i].Start.Before(calls[i-1].End), false)
			}
		})
	}
}

func TestThePromptHoldsEightEarlierTurnsTheKnownNodesAndPeoplesReviews(t *testing.T) {
	groq := &llmtest.Groq{}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		for i := range 12 {
			room.say(line(i))
		}
		pass(time.Second)
		node := func(i int) string { return graphcore.NodeID(graphcore.Claim, line(i)) }
		room.review(graphcore.Review{Action: graphcore.ActionReject, Item: node(0)})
		room.review(graphcore.Review{Action: graphcore.ActionRename, Item: node(1), Name: "Our own words"})
		room.review(graphcore.Review{Action: graphcore.ActionLink, Edge: &graphcore.Edge{Type: graphcore.Supports, From: node(2), To: node(1)}})
		room.say(line(12))
		pass(time.Second)

		data := groq.Calls()[1].Data
		want(t, "new", fmt.Sprint(data.New), fmt.Sprint([]llmtest.Message{{N: 1, Author: "ana", Text: line(12)}}))
		want(t, "earlier turns", len(data.Earlier), 8)
		want(t, "the first of them", data.Earlier[0].Text, line(4))
		reviews := map[string]string{}
		for _, known := range data.Known {
			reviews[known.Name] = known.Review
		}
		want(t, "known nodes", len(reviews), 12)
		want(t, "the rejected one", reviews[line(0)], "rejected")
		want(t, "the renamed one is marked", reviews["Our own words"] != "", true)
		want(t, "the edge", data.Edges[0].To, "Our own words")
	})
}

func TestAReplyToAnOldMessageShowsTheModelWhatItAnswers(t *testing.T) {
	groq := &llmtest.Groq{}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.open(api.Lease{Live: true}, func(view *graphcore.View) []graphcore.Entry { return chat(t, view, 2*earlierTurns) })
		pass(time.Second)
		room.send(func() graphcore.Entry {
			reply, err := room.view.NewMessage("ana", time.Now().UnixMilli(), "That is too soon.", room.view.Turns(0, 1)[0].ID)
			must(t, err)
			return reply.Entry()
		})
		pass(time.Second)
		want(t, "replied to", groq.Calls()[1].Data.New[0].ReplyTo, line(0))
	})
}

func TestABacklogIsReadWholeAndInOrderByLooksAlone(t *testing.T) {
	groq := &llmtest.Groq{Latency: modelTime}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.imported(400)
		want(t, "built-in readings before the model's first", room.count(graphcore.StateProvisional), 400)
		pass(time.Minute)
		read := 0
		for _, call := range groq.Calls() {
			for _, message := range call.Look.Turns {
				want(t, "next message", message.Text, line(read))
				read++
			}
		}
		want(t, "messages sent", read, 400)
		want(t, "messages read", room.count(graphcore.StateRead), 400)
		want(t, "outcome", room.left(), api.OutcomeRead)
	})
}

func TestRoomsTakeTurnsAndBacklogsGiveWayToLiveRooms(t *testing.T) {
	groq := &llmtest.Groq{Latency: modelTime}
	onStage(t, groq, func(t *testing.T, s *stage) {
		backlogs := []*stageRoom{s.imported(400), s.imported(400), s.imported(400), s.imported(400)}
		pass(time.Second)
		room := s.live()
		message := room.say("Should we ship today?")
		pass(3 * modelTime)
		want(t, "the live message, after the call in flight and one more", room.state(message), graphcore.StateRead)
		pass(3 * modelTime)
		for _, backlog := range backlogs {
			read := backlog.count(graphcore.StateRead)
			want(t, "each backlog has had a turn, and none has finished", read > 0 && read < 400, true)
		}
	}, func(s *llm.Settings) { s.Concurrency = 1 })
}

func TestTheFreePlanReadsAFortyTurnDebateWithoutBeingToldToWait(t *testing.T) {
	groq := &llmtest.Groq{Plan: llmtest.FreePlan, Latency: 4 * time.Second, Reasoning: 1200}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		for i := range 40 {
			room.say(line(i))
			pass(5 * time.Second)
		}
		pass(2 * time.Minute)
		want(t, "messages read", room.count(graphcore.StateRead), 40)
		want(t, "calls that were not answered", len(groq.Calls())-groq.Count(http.StatusOK), 0)
		i := slices.IndexFunc(room.heard(), func(s Status) bool { return s.State == Waiting })
		want(t, "the room was told until when it waits", i >= 0 && room.heard()[i].Until > 0, true)
		t.Logf("%d calls, %d tokens", len(groq.Calls()), s.Model.Tokens())
	})
}

func TestALateMessageIsReadInItsOwnContext(t *testing.T) {
	groq := &llmtest.Groq{}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		room.say("Which database should we use?")
		offline := graphcore.Message{Author: "ben", Clock: time.Now().UnixMilli() + 1, SentAt: 1, Text: "We should use Postgres."}
		for i := range 20 {
			pass(time.Second)
			room.say(line(i))
		}
		pass(time.Second)
		room.send(offline.Entry)
		reading := room.written()[len(room.written())-1]
		want(t, "the built-in reading answers the question", slices.ContainsFunc(reading.Edges, func(e graphcore.Edge) bool { return e.Type == graphcore.Answers }), true)
		pass(time.Second)
		calls := groq.Calls()
		want(t, "the model's context", len(calls[len(calls)-1].Data.Earlier), 1)
		want(t, "it is not timed", len(s.figures.take().Model.LatenciesMs), 21)
	})
}

func TestClosingGivesOneSynthesisFromTheGraphAlone(t *testing.T) {
	groq := &llmtest.Groq{Latency: modelTime}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		room.say(line(0) + strings.Repeat(" ", 80) + "off the record")
		room.review(graphcore.Review{Action: graphcore.ActionClose})
		pass(10 * time.Second)
		want(t, "synthesis", room.summary(), "The model sums up 1 points.")
		calls := groq.Calls()
		want(t, "calls", len(calls), 2)
		want(t, "chat in the synthesis's prompt", calls[1].Mentions("off the record"), false)

		room.review(graphcore.Review{Action: graphcore.ActionReopen})
		room.say(line(1))
		room.review(graphcore.Review{Action: graphcore.ActionClose})
		pass(10 * time.Second)
		want(t, "the next synthesis", room.summary(), "The model sums up 2 points.")
	})
}

func TestTheBuiltInSynthesisStandsInForAModelThatCannotWriteOne(t *testing.T) {
	groq := &llmtest.Groq{Script: func(c *llmtest.Call) (reply llmtest.Reply) {
		if c.Data.Points != nil {
			reply.Content = "Sure! Here is a summary."
		}
		return reply
	}}
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		room.say(line(0))
		room.review(graphcore.Review{Action: graphcore.ActionClose})
		pass(10 * time.Second)
		want(t, "synthesis", room.summary(), "Discussed: “"+strings.TrimSuffix(line(0), ".")+"”.")
	})
}

func TestTheAgentGreetsNewcomersAndStaysWhileSomeoneIsPresent(t *testing.T) {
	onStage(t, nil, func(t *testing.T, s *stage) {
		room := s.live()
		broadcast := func(sender, kind string) {
			data, err := cbor.Marshal(map[string]string{"kind": kind})
			must(t, err)
			room.events.Ephemeral(sender, data)
			pass(time.Second)
		}
		broadcast("browser", "hello")
		want(t, "statuses", len(room.heard()), 2)
		for range 60 {
			broadcast("browser", "presence")
		}
		want(t, "statuses after a minute", len(room.heard()), 8)
		room.say(line(0))
		want(t, "outcome while someone is there", room.left(), "")
		for range 31 {
			broadcast(wire.AgentPrefix+"other", "agent")
		}
		want(t, "outcome", room.left(), api.OutcomeBuiltin)
	})
}

func TestANewModelRereadsOnlyOpenRoomsThatAreInUse(t *testing.T) {
	for name, c := range map[string]struct {
		lease  api.Lease
		closed bool
		calls  int
	}{
		"visited":            {lease: api.Lease{Live: true}, calls: 1},
		"used lately":        {lease: api.Lease{Backlog: true}, calls: 1},
		"found by a scan":    {},
		"visited but closed": {lease: api.Lease{Live: true}, closed: true},
	} {
		groq := &llmtest.Groq{}
		onStage(t, groq, func(t *testing.T, s *stage) {
			room := s.open(c.lease, func(view *graphcore.View) []graphcore.Entry {
				entries := chat(t, view, 2*fewStale)
				if c.closed {
					entries = append(entries, review(t, view, graphcore.Review{Action: graphcore.ActionClose}))
					view.Add(entries...)
				}
				readings, err := Extract(t.Context(), view, ExtractOptions{})
				must(t, err)
				return append(entries, readings...)
			})
			pass(time.Minute)
			want(t, name+": calls", len(groq.Calls()), c.calls)
			want(t, name+": outcome", room.left(), api.OutcomeRead)
		})
	}
}
