package hub

import (
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/crdt/protocol"
)

// Subscriber is a peer's end of a [Subscription]. Its methods must not block.
type Subscriber interface {
	// Due asks for a call of [Subscription.Next]. It is not repeated for more news,
	// so news that comes faster than a peer reads goes out in one message.
	Due()
	// Answer is Due for the answer to the peer's own message. It is called from
	// [Subscription.Receive] with no lock held, so it may call Next itself.
	Answer()
	// Heard passes on another subscriber's ephemeral message. It is urgent unless it
	// may wait a moment for others.
	Heard(data []byte, urgent bool)
	// Dropped says that the hub has closed the document, with ErrDeleted, ErrStorage
	// or redaction.ErrRewritten.
	Dropped(error)
}

// SubscribeOptions say what a subscriber is, and what it may do.
type SubscribeOptions struct {
	protocol.Options
	// Requesting is true for a peer without the document. It is told if the server has
	// none either, and is sent the document should it turn up.
	Requesting bool
	// Agent is true for an agent, whose presence does not put off a snapshot.
	Agent bool
}

// Subscription is one peer's hold on a document. It queues nothing: however far
// behind the peer is, it costs a cursor.
type Subscription struct {
	doc        *Document
	subscriber Subscriber
	options    SubscribeOptions

	// The document's lock guards the rest.
	session *protocol.Session
	// hasSpoken is true once a message of the peer's has been taken.
	hasSpoken bool
	// due is true from when the subscriber is woken until it calls Next.
	due bool
	// toldUnavailable is true once the peer has been told that nobody has the document.
	toldUnavailable bool
}

// Subscribe attaches a peer, which speaks first. It takes over the caller's hold
// on the document.
func (d *Document) Subscribe(subscriber Subscriber, options SubscribeOptions) *Subscription {
	s := &Subscription{doc: d, subscriber: subscriber, options: options}
	d.mu.Lock()
	defer d.mu.Unlock()
	s.session = protocol.NewSession(d.log, options.Options)
	d.subscribers.Store(new(append(slices.Clip(*d.subscribers.Load()), s)))
	return s
}

// neitherHasDocument is true while the peer asks for a document that the server
// lacks too. The caller holds the document's lock.
func (s *Subscription) neitherHasDocument() bool {
	return s.options.Requesting && s.doc.log.Len() == 0 && !s.session.Expecting()
}

// aboutToArrive reports whether some peer is about to deliver the document. The
// caller holds d.mu.
func (d *Document) aboutToArrive() bool {
	return d.checked.Graph().Len() > 0 ||
		slices.ContainsFunc(*d.subscribers.Load(), func(s *Subscription) bool { return s.session.Expecting() })
}

// wakeAgain calls the subscribers that are due, since whoever marked them may not
// have called them yet.
func (d *Document) wakeAgain() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range *d.subscribers.Load() {
		if s.due {
			s.subscriber.Due()
		}
	}
}

// Broadcast relays an ephemeral message to the document's other subscribers, on every node.
func (s *Subscription) Broadcast(data []byte) {
	s.doc.storeLog.Broadcast(data)
	s.doc.relay(s, data)
}

func (d *Document) relay(from *Subscription, data []byte) {
	started := time.Now()
	urgent := !d.hub.pressure.high(started)
	for _, s := range *d.subscribers.Load() {
		if s != from {
			s.subscriber.Heard(data, urgent)
		}
	}
	if urgent {
		d.hub.pressure.add(started, time.Since(started))
	}
}

// Close detaches the peer and releases the document. Call it once.
func (s *Subscription) Close() {
	d := s.doc
	d.mu.Lock()
	s.clearDue()
	s.session.Close()
	d.subscribers.Store(new(slices.DeleteFunc(slices.Clone(*d.subscribers.Load()), func(other *Subscription) bool { return other == s })))
	// Others may have been waiting for this peer to deliver the document.
	due := d.appendDue(nil)
	d.mu.Unlock()
	for _, other := range due {
		other.subscriber.Due()
	}
	d.Release()
}
