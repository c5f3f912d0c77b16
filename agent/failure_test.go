package agent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
)

var failures = map[string]llmtest.Reply{
	"timeout":       {Hang: true},
	"server error":  {Status: http.StatusServiceUnavailable},
	"invalid JSON":  {Status: http.StatusBadRequest, Code: "json_validate_failed"},
	"prose":         {Content: "I cannot help with that."},
	"other refusal": {Status: http.StatusBadRequest, Code: "content_filter"},
	"too large":     {Status: http.StatusRequestEntityTooLarge},
}

// failing gives reply to the calls for which when holds.
func failing(reply llmtest.Reply, when func(*llmtest.Call) bool) *llmtest.Groq {
	return &llmtest.Groq{Script: func(c *llmtest.Call) llmtest.Reply {
		if when(c) {
			return reply
		}
		return llmtest.Reply{}
	}}
}

func TestATimeoutIsRetriedOnceThenCarriedOverThoughNobodySpeaks(t *testing.T) {
	var calls atomic.Int32
	groq := failing(llmtest.Reply{Hang: true}, func(*llmtest.Call) bool { return calls.Add(1) <= 2 })
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.live()
		message := room.say(line(0))
		pass(DefaultQuiet + 2*llm.DefaultTimeout + 100*time.Millisecond)
		want(t, "calls", len(groq.Calls()), 2)
		want(t, "status", room.status().State, Skipped)
		want(t, "code", room.status().Code, llm.CodeTimeout)
		want(t, "detail", room.status().Detail, "Groq did not answer within 7s (--llm-timeout)")
		want(t, "state", room.state(message), graphcore.StateProvisional)
		pass(time.Second)
		want(t, "state", room.state(message), graphcore.StateRead)
		want(t, "status", room.status().State, Idle)
		figures := s.figures.take()
		want(t, "batches, and failed ones", [2]int{figures.Batches, figures.FailedBatches}, [2]int{2, 1})
	})
}

func TestAnOutageMarksNoMessageAndIsRetriedWithBackoff(t *testing.T) {
	for name, reply := range failures {
		var down atomic.Bool
		down.Store(true)
		groq := failing(reply, func(*llmtest.Call) bool { return down.Load() })
		onStage(t, groq, func(t *testing.T, s *stage) {
			room := s.imported(3)
			pass(10 * time.Minute)
			want(t, name+": messages that wait", room.count(graphcore.StateProvisional), 3)
			want(t, fmt.Sprint(name, ": few calls: ", len(groq.Calls())), len(groq.Calls()) < 70, true)
			want(t, name+": the room saw it", room.saw(Skipped), true)
			down.Store(false)
			pass(time.Minute)
			want(t, name+": messages read", room.count(graphcore.StateRead), 3)
			want(t, name+": the provider's text reached the room", strings.Contains(fmt.Sprint(room.heard()), llmtest.Organization), false)
		})
	}
}

func TestAMessageOnWhichTheModelAlwaysFailsIsIsolatedAndKeepsItsBuiltInReading(t *testing.T) {
	const poison = "Which poison pill should we adopt for the merger?"
	for name, reply := range failures {
		groq := failing(reply, func(c *llmtest.Call) bool { return c.Mentions("poison") })
		onStage(t, groq, func(t *testing.T, s *stage) {
			room := s.live()
			var bad string
			for i := range 20 {
				if room.say(line(i)); i == 6 {
					bad = room.say(poison)
				}
			}
			pass(5 * time.Minute)
			want(t, name+": its state", room.state(bad), graphcore.StateFailed)
			want(t, name+": the others", room.count(graphcore.StateRead), 20)
			want(t, name+": its node stays, and is not faint", slices.ContainsFunc(room.nodes(), func(n *graphcore.ViewNode) bool {
				return strings.Contains(n.Name, "poison") && !n.Provisional
			}), true)
		})
	}
}

func TestABatchThatIsTooSlowForTheModelIsSplit(t *testing.T) {
	groq := failing(llmtest.Reply{Hang: true}, func(c *llmtest.Call) bool { return len(c.Data.New) > 6 })
	onStage(t, groq, func(t *testing.T, s *stage) {
		room := s.imported(100)
		pass(15 * time.Minute)
		want(t, "messages read", room.count(graphcore.StateRead), 100)
		want(t, "a warning was shown", slices.ContainsFunc(room.heard(), func(s Status) bool { return s.Warning == WarningTimeouts }), true)
		want(t, fmt.Sprint("most calls were answered, of ", len(groq.Calls())), groq.Count(http.StatusOK) > len(groq.Calls())/2, true)
	})
}

func TestNoSingleOutageEverMarksAMessage(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		from, length := rapid.Int32Range(0, 3).Draw(rt, "first call"), rapid.Int32Range(1, 30).Draw(rt, "calls")
		reply := failures[rapid.SampledFrom([]string{"timeout", "server error", "prose"}).Draw(rt, "failure")]
		messages := rapid.IntRange(1, 3).Draw(rt, "messages")
		var calls atomic.Int32
		groq := failing(reply, func(*llmtest.Call) bool { n := calls.Add(1); return n > from && n <= from+length })
		var counts map[graphcore.MessageState]int
		onStage(t, groq, func(t *testing.T, s *stage) {
			view := graphcore.NewView()
			for range 4 {
				chat(t, view, messages)
				for done := false; !done; {
					_, err := Extract(t.Context(), view, ExtractOptions{Model: s.Model})
					done = err == nil
				}
			}
			counts = states(view)
		})
		if counts[graphcore.StateRead] != 4*messages {
			rt.Fatalf("states: %v", counts)
		}
	})
}

func TestARateLimitIsWaitedOutAndShownWithItsEnd(t *testing.T) {
	var calls atomic.Int32
	groq := failing(llmtest.Reply{Status: http.StatusTooManyRequests, RetryAfter: 20 * time.Second}, func(*llmtest.Call) bool { return calls.Add(1) == 1 })
	onStage(t, groq, func(t *testing.T, s *stage) {
		first, second := s.live(), s.live()
		until := time.Now().Add(DefaultQuiet + 20*time.Second)
		first.say(line(0))
		pass(time.Second)
		second.say(line(1))
		pass(time.Second)
		for _, room := range []*stageRoom{first, second} {
			want(t, "status", room.status(), Status{Kind: "agent", Reader: "Groq", Model: llm.DefaultModel, State: Waiting, Until: float64(until.UnixMilli())})
		}
		want(t, "calls meanwhile", len(groq.Calls()), 1)
		pass(time.Until(until))
		want(t, "messages read", first.count(graphcore.StateRead)+second.count(graphcore.StateRead), 2)
		want(t, "failed batches", s.figures.take().FailedBatches, 0)
	})
}

func TestAMisconfiguredModelIsShownInEveryRoomUntilItWorks(t *testing.T) {
	var wrong atomic.Bool
	wrong.Store(true)
	groq := failing(llmtest.Reply{Status: http.StatusUnauthorized, Code: "invalid_api_key"}, func(*llmtest.Call) bool { return wrong.Load() })
	onStage(t, groq, func(t *testing.T, s *stage) {
		room, silent := s.imported(2), s.live()
		pass(time.Second)
		want(t, "status", silent.status().State, Misconfigured)
		want(t, "code", silent.status().Code, llm.CodeBadKey)
		want(t, "advice", strings.Contains(room.status().Detail, "GROQ_API_KEY"), true)
		pass(5 * time.Minute)
		want(t, "calls", len(groq.Calls()) <= 11, true)
		want(t, "messages that wait", room.count(graphcore.StateProvisional), 2)
		wrong.Store(false)
		pass(time.Minute)
		want(t, "messages read", room.count(graphcore.StateRead), 2)
	})
}

func TestDuringAnOutageOnlySoManyRoomsStayOpenForTheModel(t *testing.T) {
	groq := failing(failures["server error"], func(*llmtest.Call) bool { return true })
	onStage(t, groq, func(t *testing.T, s *stage) {
		var rooms []*stageRoom
		for range maxBacklogs + 5 {
			rooms = append(rooms, s.imported(1))
		}
		pass(time.Minute)
		owed := slices.DeleteFunc(rooms, func(r *stageRoom) bool { return r.left() != api.OutcomeOwed })
		want(t, "rooms given back", len(owed), 5)
		want(t, "with their built-in readings", owed[0].count(graphcore.StateProvisional), 1)
	})
}
