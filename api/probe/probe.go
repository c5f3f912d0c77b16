// Package probe drives a deployment end to end, as people would, in a room of its own.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	stepTimeout = 30 * time.Second
	// agentTimeout is short, as a server may well have no agent.
	agentTimeout = 5 * time.Second
)

// Options set up a probe.
type Options struct {
	Messages int
	// NeedAgent makes it a failure that no agent reads the room.
	NeedAgent bool
}

type probe struct {
	Options
	client api.Client
	room   api.RoomAccess
	peers  []*peer.Peer
	writer *peer.Room
	// The steps wait on these for what the viewer receives.
	messages, readings, broadcasts chan struct{}
}

// Run takes each step with the server key, and writes a line for it to report. It
// stops at the first that fails, and deletes its room in any case.
func Run(ctx context.Context, client api.Client, options Options, report io.Writer) (err error) {
	p := &probe{
		Options: options, client: client,
		messages: make(chan struct{}, 1), readings: make(chan struct{}, 1), broadcasts: make(chan struct{}, 1),
	}
	step := func(ctx context.Context, name string, do func(context.Context) (string, error), waits int) error {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(waits)*stepTimeout)
		defer cancel()
		started := time.Now()
		detail, err := do(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if detail == "" {
			detail = milliseconds(time.Since(started))
		}
		_, err = fmt.Fprintf(report, "%-16s%s\n", name, detail)
		return err
	}
	defer func() {
		for _, connected := range p.peers {
			connected.Close()
		}
		if p.room.ID != "" {
			err = errors.Join(err, step(context.WithoutCancel(ctx), "delete", p.delete, 1))
		}
	}()
	for _, next := range []struct {
		name  string
		do    func(context.Context) (string, error)
		waits int
	}{
		{"ready", p.ready, 1}, {"create", p.create, 1}, {"join", p.join, 1}, {"relay", p.relay, p.Messages},
		{"presence", p.presence, 1}, {"agent", p.agent, 1}, {"export", p.export, 1},
	} {
		if err := step(ctx, next.name, next.do, next.waits); err != nil {
			return err
		}
	}
	return nil
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func await(ctx context.Context, c chan struct{}) error {
	select {
	case <-c:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("nothing reached the other peer: %w", ctx.Err())
	}
}

func (p *probe) ready(ctx context.Context) (string, error) {
	return "", p.client.Call(ctx, http.MethodGet, "/readyz", nil, nil)
}

func (p *probe) create(ctx context.Context) (_ string, err error) {
	p.room, err = p.client.CreateRoom(ctx, "synapse check", "en")
	return "", err
}

// join uses the room's links, so that it fails if a proxy garbles them.
func (p *probe) join(ctx context.Context) (_ string, err error) {
	open := func(text string, events peer.RoomEvents) (*peer.Room, error) {
		link, err := invite.ParseLink(text)
		if err != nil {
			return nil, err
		}
		connected := peer.Connect(api.Client{Server: link.Server, Token: link.Token}, peer.Options{})
		p.peers = append(p.peers, connected)
		room, err := connected.OpenRoom(ctx, link.Room, events)
		if err != nil {
			return nil, fmt.Errorf("the room's links lead to %s (see --public-url): %w", link.Server, err)
		}
		return room, nil
	}
	if p.writer, err = open(p.room.Links.Edit, peer.RoomEvents{}); err != nil {
		return "", err
	}
	writerID := p.peers[0].ID()
	_, err = open(p.room.Links.View, peer.RoomEvents{
		Entries: func(entries []graphcore.Entry) {
			for _, entry := range entries {
				signal(map[graphcore.Section]chan struct{}{graphcore.SectionMessages: p.messages, graphcore.SectionReadings: p.readings}[entry.Section])
			}
		},
		Ephemeral: func(sender string, _ []byte) {
			if sender == writerID {
				signal(p.broadcasts)
			}
		},
	})
	return "", err
}

func text(n int) string { return fmt.Sprintf("Check %d should reach every peer.", n) }

func (p *probe) relay(ctx context.Context) (string, error) {
	times := make([]time.Duration, p.Messages)
	for n := range times {
		sent := time.Now()
		if err := p.send(ctx, graphcore.Message{Author: "check", Clock: sent.UnixMilli(), SentAt: sent.UnixMilli(), Text: text(n)}); err != nil {
			return "", err
		}
		times[n] = time.Since(sent)
	}
	slices.Sort(times)
	return fmt.Sprintf("p50 %s, p95 %s over %d messages, saved and seen by another peer",
		milliseconds(times[len(times)/2]), milliseconds(times[len(times)*95/100]), len(times)), nil
}

// send returns once the message is saved and the viewer has it.
func (p *probe) send(ctx context.Context, message graphcore.Message) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if err := p.writer.Post(message.Entry()); err != nil {
		return err
	}
	if err := p.writer.Saved(ctx); err != nil {
		return err
	}
	return await(ctx, p.messages)
}

func (p *probe) presence(ctx context.Context) (string, error) {
	if err := p.writer.Broadcast(map[string]string{"kind": "hello"}); err != nil {
		return "", err
	}
	return "", await(ctx, p.broadcasts)
}

func (p *probe) agent(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, agentTimeout)
	defer cancel()
	if await(ctx, p.readings) == nil {
		return "reads the room", nil
	}
	none := fmt.Sprintf("none read the room within %v", agentTimeout)
	if p.NeedAgent {
		return "", errors.New(none)
	}
	return none, nil
}

func (p *probe) export(ctx context.Context) (string, error) {
	record, err := p.client.Export(ctx, p.room.ID, url.Values{"format": {"json"}})
	if err == nil && !bytes.Contains(record, []byte(text(p.Messages-1))) {
		err = errors.New("the last message is not in the export")
	}
	return "", err
}

func (p *probe) delete(ctx context.Context) (string, error) {
	return "", p.client.DeleteRoom(ctx, p.room.ID)
}
