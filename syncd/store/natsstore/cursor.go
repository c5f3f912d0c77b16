package natsstore

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// liveBuffer is how many republished messages may wait. Any more are dropped,
	// and read from the stream.
	liveBuffer = 256
	// A lost message shows when the next one comes. In case none does, a cursor
	// reads the stream soon after subscribing, and then at intervals.
	firstPoll = time.Second
	laterPoll = 30 * time.Second
)

// cursor delivers the messages under a filter once each and in order. It takes
// them as they are republished, and from the stream wherever that leaves a gap.
type cursor struct {
	stream *stream
	filter string
	// previous gives the sequence of the message that comes before a republished
	// one. It returns false for a message that it has dealt with itself.
	previous func(*nats.Msg) (uint64, bool)
	deliver  func(message) error

	// at is the sequence of the last message delivered.
	at           uint64
	subscription *nats.Subscription
	live         chan *nats.Msg
	// expect sets known or mayHaveMissed, and then signals wake.
	known         atomic.Uint64
	mayHaveMissed atomic.Bool
	wake          chan struct{}
}

// subscribe comes before the first read, so that nothing falls between the two.
func (c *cursor) subscribe(subject string) (err error) {
	c.live, c.wake = make(chan *nats.Msg, liveBuffer), make(chan struct{}, 1)
	c.subscription, err = c.stream.s.conn.ChanSubscribe(subject, c.live)
	return err
}

func (c *cursor) unsubscribe() {
	_ = c.subscription.Unsubscribe() // It fails only on a closed connection.
}

// expect says that the stream holds a message at sequence or, with zero, that
// some may have been missed. It is safe to call from any goroutine.
func (c *cursor) expect(sequence uint64) {
	if sequence == 0 {
		c.mayHaveMissed.Store(true)
	} else {
		c.known.Store(sequence)
	}
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// run delivers messages until ctx ends or the stream cannot be read.
func (c *cursor) run(ctx context.Context) (err error) {
	poll := time.NewTimer(firstPoll)
	defer poll.Stop()
	for err == nil && ctx.Err() == nil {
		select {
		case m := <-c.live:
			err = c.take(ctx, m)
		case <-c.wake:
			// A message is republished before it is acknowledged, so it is usually here.
			for n := len(c.live); n > 0 && err == nil; n-- {
				err = c.take(ctx, <-c.live)
			}
			if err == nil && (c.mayHaveMissed.Swap(false) || c.known.Load() > c.at) {
				err = c.catchUp(ctx)
			}
		case <-poll.C:
			poll.Reset(laterPoll/2 + rand.N(laterPoll/2))
			err = c.read(ctx, 0)
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (c *cursor) take(ctx context.Context, live *nats.Msg) error {
	previous, stored := c.previous(live)
	m := storedMessage(live)
	switch {
	case !stored || m.sequence <= c.at:
		return nil
	case previous == c.at:
		return c.advance(m)
	default:
		return c.read(ctx, m.sequence)
	}
}

// catchUp delivers at least all that the leader has now.
func (c *cursor) catchUp(ctx context.Context) error {
	last, err := c.stream.last(ctx, c.filter)
	if err != nil || last.sequence <= c.at {
		return err
	}
	return c.read(ctx, last.sequence)
}

func (c *cursor) read(ctx context.Context, known uint64) error {
	_, err := c.stream.read(ctx, span{filter: c.filter, from: c.at + 1, last: unbounded, known: known}, c.advance)
	return err
}

func (c *cursor) advance(m message) error {
	c.at = m.sequence
	return c.deliver(m)
}
