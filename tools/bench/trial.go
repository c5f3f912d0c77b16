package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/synapse-rooms/synapse/crdt/peer"
)

// settings are the same for every trial of a run.
type settings struct {
	// dir holds each trial's data folder.
	dir string
	// duration is how long messages are sent for.
	duration time.Duration
	// budget is for a whole trial, its set-up included.
	budget time.Duration
	// pause is how long a server must be quiet to count as idle. It is longer
	// than the 100 ms for which the stock server puts off a save.
	pause time.Duration
	talk  talk
}

// maxMemory stops a server before it takes the machine down.
const maxMemory = 6 << 30

// trial is one load on one server, from an empty data folder. The first error
// ends its context, after which its methods do nothing: loads need not check.
type trial struct {
	settings
	ctx    context.Context
	fail   context.CancelCauseFunc
	server *server
	folder string
	live   *running
	dialer *http.Client
	bytes  atomic.Int64
	// lastCPU tells a server that was too slow from one that was stuck.
	lastCPU atomic.Int64
	// phase says what was under way, should the trial fail.
	phase     string
	documents []*document
	// withAgent is true if the server runs its agent, and peers are then the trial's Go peers.
	withAgent bool
	peers     []*peer.Peer
	result    result
}

func runTrial(ctx context.Context, s settings, server *server, l load) result {
	ctx, cancel := context.WithTimeoutCause(ctx, s.budget, fmt.Errorf("over its budget of %s", s.budget))
	defer cancel()
	t := &trial{settings: s, server: server, phase: "starting", live: stopped, withAgent: l.withAgent}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	t.dialer = countingDialer(&t.bytes)
	var err error
	t.folder, err = os.MkdirTemp(s.dir, "synapse-bench-")
	t.check(err)
	defer os.RemoveAll(t.folder)
	go t.watchMemory()

	if t.restart(); t.ok() {
		l.run(t)
	}
	t.enter("converging")
	t.converge()
	if !t.ok() {
		t.result = result{Failure: fmt.Sprintf("%s: %v, having used %s of CPU since it started", t.phase, context.Cause(t.ctx), seconds(time.Duration(t.lastCPU.Load()).Seconds()))}
	}
	t.fail(nil)
	t.stop()
	t.result.Load, t.result.Server = l.name, server.name
	return t.result
}

func (t *trial) ok() bool { return t.ctx.Err() == nil }

func (t *trial) enter(phase string) {
	if t.ok() {
		t.phase = phase
	}
}

func (t *trial) check(err error) {
	if err != nil {
		t.fail(err)
	}
}

func (t *trial) sleep(d time.Duration) {
	select {
	case <-t.ctx.Done():
	case <-time.After(d):
	}
}

func (t *trial) watchMemory() {
	for ; t.ok(); t.sleep(time.Second) {
		now := serverUsage()
		if t.ok() {
			t.lastCPU.Store(int64(now.cpu))
		}
		if now.resident > maxMemory {
			t.fail(fmt.Errorf("over %d GiB of memory", maxMemory>>30))
		}
	}
}

func (t *trial) stop() {
	t.disconnectAll()
	t.live.stop()
	t.live = stopped
}

var stopped = &running{stop: func() {}, addresses: []string{""}}

// restart stops the server cleanly, and starts it on the same folder.
func (t *trial) restart() {
	if t.stop(); !t.ok() {
		return
	}
	live, err := t.server.start(t.ctx, t.folder, t.withAgent)
	if t.check(err); err == nil {
		t.live = live
	}
}

func (t *trial) disconnectAll() {
	for _, p := range t.peers {
		p.Close()
	}
	t.peers = nil
	for _, doc := range t.documents {
		for _, c := range doc.clients {
			c.disconnect()
		}
		doc.clients = nil
	}
}

// awaitIdle waits until the server uses under 5% of a core for a pause.
func (t *trial) awaitIdle() {
	for before := serverUsage().cpu; t.ok(); {
		t.sleep(t.pause)
		now := serverUsage().cpu
		if now-before < t.pause/20*time.Duration(len(t.live.addresses)) {
			return
		}
		before = now
	}
}

// each runs do for every item, so many at a time, while the trial lasts.
func each[T any](t *trial, items []T, atOnce int, do func(T)) {
	var group errgroup.Group
	group.SetLimit(max(1, atOnce))
	for _, item := range items {
		if t.ok() {
			group.Go(func() error {
				do(item)
				return nil
			})
		}
	}
	_ = group.Wait()
}

func (t *trial) await(deliveries ...*delivery) {
	for _, d := range deliveries {
		select {
		case <-t.ctx.Done():
			return
		case <-d.done:
		}
	}
}

// newClient adds a peer to a document, offline, with a stored copy or with nothing.
func (t *trial) newClient(doc *document, stored bool) *client {
	doc.mu.Lock()
	defer doc.mu.Unlock()
	c := &client{trial: t, copy: emptyReplica(doc), address: t.live.addresses[len(doc.clients)%len(t.live.addresses)]}
	if stored {
		c.copy.catchUp()
	}
	c.dialect = t.server.dialect(c.copy)
	doc.clients = append(doc.clients, c)
	return c
}

// join connects a client and waits until it is in step with the server.
func (t *trial) join(c *client) *delivery {
	joined, err := c.connect()
	if t.check(err); err == nil {
		t.await(joined)
	}
	return joined
}

// awaitConverged waits until each connected client of the document holds every
// change, and has been told that the server's heads are its own.
func (t *trial) awaitConverged(doc *document) {
	for ; t.ok(); t.sleep(time.Millisecond) {
		doc.mu.Lock()
		behind := slices.ContainsFunc(doc.clients, func(c *client) bool { return c.online && !c.converged() })
		doc.mu.Unlock()
		if !behind {
			return
		}
	}
}

func (t *trial) converge() {
	for _, doc := range t.documents {
		t.awaitConverged(doc)
	}
}

// measure adds to the result what work costs. Work gives the deliveries that it
// started, and the number of messages or joins that they stand for. The server's
// CPU counts until it is idle, so that work which it puts off is not missed.
func (t *trial) measure(work func() (timed []*delivery, units int)) {
	if t.awaitIdle(); !t.ok() {
		return
	}
	t.enter("under load")
	before, generator, bytes, started := serverUsage(), cpuTime(os.Getpid()), t.bytes.Load(), time.Now()
	timed, units := work()
	t.await(timed...)
	t.converge()
	r := &t.result
	r.Elapsed += time.Since(started)
	r.GeneratorCPU += cpuTime(os.Getpid()) - generator
	during := serverUsage()
	if t.awaitIdle(); !t.ok() {
		return
	}
	r.BusyCPU += during.cpu - before.cpu
	after := serverUsage()
	r.CPU += after.cpu - before.cpu
	r.NATSCPU += after.natsCPU - before.natsCPU
	r.Bytes += t.bytes.Load() - bytes
	r.Memory, r.Anonymous = max(r.Memory, during.resident), max(r.Anonymous, during.anonymous)
	r.Units += units
	for _, d := range timed {
		r.latencies = append(r.latencies, d.took)
	}
	slices.Sort(r.latencies)
	if n := len(r.latencies); n > 0 {
		r.P50, r.P99 = r.latencies[(n-1)/2], r.latencies[(n*99+99)/100-1]
	} else {
		t.fail(errors.New("nothing was timed"))
	}
}
