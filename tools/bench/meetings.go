package main

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

// meeting is a room of people who sign what they say, with the agent in it.
type meeting struct {
	people []attendee
	turns  []turn

	mu   sync.Mutex
	view *graphcore.View
	// unread holds the messages whose readings not everyone has.
	unread map[string]*delivery
	// summary follows the synthesis, which comes after the closing's second look.
	summary *delivery
}

type attendee struct {
	*peer.Room
	member string
}

// meetings has people talk at a steady rate, and then close their rooms. It times
// each message until everyone in its room has the agent's reading of it.
func meetings(rooms, people, perSecond int) func(*trial) {
	return func(t *trial) {
		// A second look needs a stretch of talk, so this load lasts longer than the others.
		const longer = 3
		length := max(1, int(longer*t.duration*time.Duration(perSecond)/time.Second))
		// The rooms' turns are far apart in the talk, so that they come from many discussions.
		stride := max(length, len(t.talk.turns)/rooms)
		turns := t.talk.take(rooms * stride)
		var all []*meeting
		for n := 0; n < rooms && t.ok(); n++ {
			all = append(all, t.startMeeting(people, turns[n*stride:][:length]))
		}
		t.measure(func() (timed []*delivery, _ int) {
			var wait sync.WaitGroup
			timed = make([]*delivery, rooms*length)
			gap, start := time.Second/time.Duration(perSecond*rooms), time.Now()
			for n, m := range all {
				wait.Go(func() {
					for i, said := range m.turns {
						due := start.Add(time.Duration(i*rooms+n) * gap)
						t.sleep(time.Until(due))
						timed[i*rooms+n] = m.say(t, said, due)
					}
				})
			}
			wait.Wait()
			t.await(timed...)
			for _, m := range all {
				m.close(t)
			}
			for _, m := range all {
				t.await(m.summary)
			}
			return timed, len(timed)
		})
	}
}

func (t *trial) startMeeting(people int, turns []turn) *meeting {
	m := &meeting{turns: turns, view: graphcore.NewView(), unread: map[string]*delivery{}, summary: newDelivery(time.Now(), people)}
	access, err := t.api().CreateRoom(t.ctx, "Benchmark", "en")
	t.check(err)
	for _, name := range names[:people] {
		signer := signerOf(name)
		connection := peer.Connect(api.Client{Server: t.api().Server, Token: access.Tokens.Edit}, peer.Options{Signer: &signer})
		t.peers = append(t.peers, connection)
		room, err := connection.OpenRoom(t.ctx, access.ID, peer.RoomEvents{Entries: m.receive})
		if t.check(err); err == nil {
			t.check(room.Post(graphcore.Member{Name: name}.Entry(signer.Member())))
			m.people = append(m.people, attendee{room, signer.Member()})
		}
	}
	return m
}

func (m *meeting) say(t *trial, said turn, due time.Time) *delivery {
	speaker, timed := m.people[person(said.Speaker, len(m.people))], newDelivery(due, len(m.people))
	m.mu.Lock()
	message, err := m.view.NewMessage(speaker.member, time.Now().UnixMilli(), said.Text, "")
	entry := speaker.Sign(message.Entry())
	m.view.Add(entry)
	m.unread[entry.ID()] = timed
	m.mu.Unlock()
	t.check(err)
	t.check(speaker.Post(entry))
	return timed
}

func (m *meeting) close(t *trial) {
	m.mu.Lock()
	review, err := m.view.NewReview(m.people[0].member, time.Now().UnixMilli(), graphcore.Review{Action: graphcore.ActionClose})
	m.mu.Unlock()
	t.check(err)
	t.check(m.people[0].Post(review.Entry()))
}

// receive takes what one person is sent.
func (m *meeting) receive(entries []graphcore.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range entries {
		var reading struct {
			Kind     graphcore.ReadingKind
			Messages []string
		}
		if e.Section != graphcore.SectionReadings || json.Unmarshal([]byte(e.Text), &reading) != nil {
			continue
		}
		switch reading.Kind {
		case graphcore.KindSummary:
			m.summary.arrive()
		case graphcore.KindBuiltin:
			m.unread[reading.Messages[0]].arrive()
		}
	}
}
