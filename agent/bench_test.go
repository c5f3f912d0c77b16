package agent

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// Each of these runs one scene, with the agent in a process of its own and the
// default settings: use -benchtime 1x. A reading's time runs from the send until
// the reading is back with the sender. The model takes 1.5 s, and has no limits.

type scene struct {
	b      *testing.B
	server *syncdtest.Server
	agent  *exec.Cmd
	kill   func()
	debate []gold.Turn
}

func newScene(b *testing.B, groq *llmtest.Groq) *scene {
	debates, err := gold.Parse(gold.Demo)
	must(b, err)
	s := &scene{b: b, server: syncdtest.Start(b), debate: debates[0].Turns}
	s.agent, s.kill = startChild(b, s.server, serveModel(b, groq))
	b.ReportMetric(0, "ns/op")
	return s
}

// speak sends the debate's next turns to a room, and returns when each was sent.
func (s *scene) speak(m *member, count int, gap time.Duration) map[string]time.Time {
	sent := map[string]time.Time{}
	for range count {
		m.mu.Lock()
		turn := s.debate[m.view.Len()%len(s.debate)]
		entry := say(s.b, m.view, turn.Speaker, turn.Text)
		m.mu.Unlock()
		sent[entry.ID()] = time.Now()
		must(s.b, m.room.Post(entry))
		time.Sleep(gap)
	}
	return sent
}

// play has people speak in some rooms at once, and reports the readings' times. It returns a person in each room.
func (s *scene) play(rooms, count int, gap time.Duration, kinds ...graphcore.ReadingKind) []*member {
	members := make([]*member, rooms)
	for i := range members {
		members[i] = joinNew(s.b, s.server)
	}
	time.Sleep(time.Second) // nobody types the moment that they join
	sent := make([]map[string]time.Time, rooms)
	var speakers sync.WaitGroup
	for i, m := range members {
		speakers.Go(func() {
			time.Sleep(rand.N(gap))
			sent[i] = s.speak(m, count, gap)
		})
	}
	speakers.Wait()
	for _, kind := range kinds {
		var times []time.Duration
		for i, m := range members {
			m.awaitReadOnce(kind)
			for id, at := range sent[i] {
				times = append(times, m.read[kind][id][0].Sub(at))
			}
		}
		slices.Sort(times)
		name := strings.Replace(string(kind), string(graphcore.KindProvisional), builtinName, 1)
		for _, p := range []int{50, 95} {
			s.b.ReportMetric(times[(len(times)*p-1)/100].Seconds()*1000, fmt.Sprintf("%s-p%d-ms", name, p))
		}
	}
	return members
}

func (s *scene) residentMiB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.agent.Process.Pid))
	if err != nil {
		s.b.Skip("reading the agent's memory needs Linux")
	}
	_, line, _ := strings.Cut(string(status), "VmRSS:")
	var kib float64
	_, err = fmt.Sscan(line, &kib)
	must(s.b, err)
	return kib / 1024
}

func (s *scene) reportCost(messages int) {
	s.b.ReportMetric(s.residentMiB(), "agent-MiB")
	s.kill()
	cpu := s.agent.ProcessState.UserTime() + s.agent.ProcessState.SystemTime()
	s.b.ReportMetric(cpu.Seconds()*1000/float64(messages), "agent-CPU-ms/message")
}

func BenchmarkLatency(b *testing.B) {
	b.Run("no call in flight", func(b *testing.B) {
		newScene(b, &llmtest.Groq{Latency: modelTime}).play(8, 5, 2500*time.Millisecond, graphcore.KindProvisional, graphcore.KindModel)
	})
	b.Run("ten messages a second", func(b *testing.B) {
		newScene(b, &llmtest.Groq{Latency: modelTime}).play(1, 100, 100*time.Millisecond, graphcore.KindProvisional, graphcore.KindModel)
	})
}

// BenchmarkBusyRooms has a message each second in each of 200 rooms.
func BenchmarkBusyRooms(b *testing.B) {
	const rooms, count = 200, 15
	b.Run("built-in", func(b *testing.B) {
		s := newScene(b, nil)
		s.play(rooms, count, time.Second, graphcore.KindBuiltin)
		s.reportCost(rooms * count)
	})
	// The rooms all fall quiet at once. The times are those of one more room, which talks during their second looks.
	b.Run("beside second looks", func(b *testing.B) {
		const meanwhile = 200
		s := newScene(b, nil)
		members := s.play(rooms, count, time.Second)
		s.play(1, meanwhile, 50*time.Millisecond, graphcore.KindBuiltin)
		for _, m := range members {
			m.await("a second look", func() bool { return m.view.UnlookedCount(graphcore.KindBuiltinLook) == 0 })
		}
		s.reportCost(rooms*count + meanwhile)
	})
	b.Run("model", func(b *testing.B) {
		s := newScene(b, &llmtest.Groq{Latency: modelTime})
		s.play(rooms, count, time.Second, graphcore.KindProvisional, graphcore.KindModel)
		s.reportCost(rooms * count)
	})
}

// BenchmarkBacklog times a live room while another gets 10,000 messages at once.
func BenchmarkBacklog(b *testing.B) {
	const backlog = 10_000
	s := newScene(b, nil)
	m := joinNew(b, s.server)
	entries := repeat(s.debate, backlog)
	m.hear(entries)
	var live sync.WaitGroup
	live.Go(func() { s.play(1, 60, 50*time.Millisecond, graphcore.KindBuiltin) })
	time.Sleep(time.Second)
	start := time.Now()
	must(b, m.room.Post(entries...))
	m.awaitReadOnce(graphcore.KindBuiltin)
	took := time.Since(start)
	live.Wait()
	b.ReportMetric(took.Seconds(), "backlog-s")
}

// BenchmarkMemory has people enter 2,000 rooms, 64 a second, say ten things and leave.
func BenchmarkMemory(b *testing.B) {
	s := newScene(b, nil)
	people := connect(b, s.server.Client)
	pace := time.NewTicker(time.Second / 64)
	defer pace.Stop()
	for rooms := 500; rooms <= 2000; rooms += 500 {
		var visits errgroup.Group
		visits.SetLimit(32)
		for range 500 {
			<-pace.C
			visits.Go(func() error {
				m := join(b, people, s.server.NewRoom("Release").ID)
				defer m.room.Close()
				s.speak(m, 10, 0)
				m.awaitReadOnce(graphcore.KindBuiltin)
				return nil
			})
		}
		must(b, visits.Wait())
		b.ReportMetric(s.residentMiB(), fmt.Sprintf("MiB-at-%04d-rooms", rooms))
	}
}

// repeat makes count undated messages of a debate's turns.
func repeat(debate []gold.Turn, count int) (entries []graphcore.Entry) {
	for i := range count {
		turn := debate[i%len(debate)]
		entries = append(entries, graphcore.Message{Author: turn.Speaker, Clock: int64(i), Text: turn.Text}.Entry())
	}
	return entries
}

func BenchmarkExtract(b *testing.B) {
	debates, err := gold.Parse(gold.Demo)
	must(b, err)
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				view := graphcore.NewView()
				view.Add(repeat(debates[0].Turns, size)...)
				_, err := Extract(b.Context(), view, ExtractOptions{})
				must(b, err)
			}
		})
	}
}
