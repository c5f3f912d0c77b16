package hub

import (
	"context"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/protocol"
)

// maxUnstored is how far one document's writers may run ahead of the disk
// before they are made to wait.
const maxUnstored = 1 << 20

// Subscriber is a peer's end of a [Subscription]. Its methods must not block.
type Subscriber interface {
	// Due asks for a call of [Subscription.Next]. It is not repeated for more news,
	// so news that comes faster than a peer reads goes out in one message.
	Due()
	// Heard passes on another subscriber's ephemeral message.
	Heard(data []byte)
	// Dropped says that the document is gone: ErrDeleted or ErrStorage.
	Dropped(error)
}

// SubscribeOptions are what a subscriber is and may do.
type SubscribeOptions struct {
	protocol.Options
	// Requesting is a peer without the document. It is told if the server has
	// none either, and is sent the document should it turn up.
	Requesting bool
	Agent      bool
}

// Subscription is one peer's hold on a document. It queues nothing: however far
// behind the peer is, it costs a cursor.
type Subscription struct {
	doc        *Document
	subscriber Subscriber
	terms      SubscribeOptions

	// The document's lock guards the rest.
	session     *protocol.Session
	heard       bool
	woken       bool
	unavailable bool // the peer has been told so
}

// Subscribe attaches a peer, which speaks first. It takes over the caller's hold
// on the document.
func (d *Document) Subscribe(subscriber Subscriber, terms SubscribeOptions) *Subscription {
	s := &Subscription{doc: d, subscriber: subscriber, terms: terms}
	d.mu.Lock()
	defer d.mu.Unlock()
	s.session = protocol.NewSession(d.log, terms.Options)
	d.subscribers.Store(new(append(slices.Clip(*d.subscribers.Load()), s)))
	return s
}

// Receive takes the peer's sync message. It does not wait for the disk unless
// the document's writers are well ahead of it.
func (s *Subscription) Receive(ctx context.Context, m protocol.Message) error {
	d := s.doc
	d.mu.Lock()
	err := d.accept(func(add func(*change.Change) (history.Index, error)) error {
		return s.session.Receive(m, add)
	})
	s.heard = s.heard || err == nil
	wake := err == nil && s.rouse()
	d.mu.Unlock()
	if wake {
		s.subscriber.Due()
	}
	if err == nil && len(m.Changes) > 0 && d.unstored.Load() > maxUnstored {
		return d.await(ctx, maxUnstored)
	}
	return err
}

// rouse reports whether to call the subscriber's Due. The lock is held.
func (s *Subscription) rouse() bool {
	if s.woken || !s.heard {
		return false
	}
	if s.wanting() {
		s.woken = !s.unavailable && !s.doc.coming()
	} else {
		s.woken = s.session.Due()
	}
	if s.woken {
		s.doc.behind++
	}
	return s.woken
}

// wanting is true while neither side has the document.
func (s *Subscription) wanting() bool {
	return s.terms.Requesting && s.doc.log.Len() == 0 && !s.session.Expecting()
}

// coming reports whether some peer is about to deliver the document.
func (d *Document) coming() bool {
	return d.checked.Graph().Len() > 0 ||
		slices.ContainsFunc(*d.subscribers.Load(), func(s *Subscription) bool { return s.session.Expecting() })
}

// wakeAndUnlock calls the subscribers that have news, outside the lock that
// they are about to want.
func (d *Document) wakeAndUnlock() {
	var room [64]*Subscription
	due := room[:0]
	for _, s := range *d.subscribers.Load() {
		if s.rouse() {
			due = append(due, s)
		}
	}
	d.mu.Unlock()
	for _, s := range due {
		s.subscriber.Due()
	}
}

// remind calls the woken subscribers again, as whoever woke them may not have yet.
func (d *Document) remind() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range *d.subscribers.Load() {
		if s.woken {
			s.subscriber.Due()
		}
	}
}

// Update is what to send a peer.
type Update struct {
	// Unavailable says that nobody has the document; there is no message.
	Unavailable bool
	// Message holds its changes if they were in memory. If not, Stored reads them.
	Message protocol.Message
	Stored  *Changes
}

// Next returns what to send now, if anything. The peer must get all of it or be
// disconnected: a skipped message would never be made good.
func (s *Subscription) Next() (Update, bool) {
	d := s.doc
	d.mu.Lock()
	defer d.mu.Unlock()
	defer s.caughtUp()
	if !s.woken || d.err != nil {
		return Update{}, false
	}
	if s.wanting() {
		s.unavailable = true
		return Update{Unavailable: true}, true
	}
	m, ranks := s.session.Next()
	if len(ranks) == 0 {
		return Update{Message: m}, true
	}
	if m.Changes = d.recent.get(ranks); m.Changes != nil {
		return Update{Message: m}, true
	}
	stored := d.changes(ranks)
	stored.takesSnapshot = len(ranks) == d.log.Len() && s.session.TakesV2()
	return Update{Message: m, Stored: &stored}, true
}

// caughtUp lets go of the recent changes once no subscriber is coming for them.
func (s *Subscription) caughtUp() {
	if s.woken {
		s.woken = false
		if s.doc.behind--; s.doc.behind == 0 {
			s.doc.recent.clear()
		}
	}
}

// Broadcast relays an ephemeral message to the document's other subscribers, on every node.
func (s *Subscription) Broadcast(data []byte) {
	s.doc.relay(s, data)
	s.doc.stored.Broadcast(data)
}

func (d *Document) relay(from *Subscription, data []byte) {
	for _, s := range *d.subscribers.Load() {
		if s != from {
			s.subscriber.Heard(data)
		}
	}
}

// Close detaches the peer and releases the document. Call it once.
func (s *Subscription) Close() {
	d := s.doc
	d.mu.Lock()
	s.caughtUp()
	s.session.Close()
	d.subscribers.Store(new(slices.DeleteFunc(slices.Clone(*d.subscribers.Load()), func(other *Subscription) bool { return other == s })))
	// Others may have been waiting for this peer to deliver the document.
	d.wakeAndUnlock()
	d.Release()
}
