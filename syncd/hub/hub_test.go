package hub_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const doc docid.ID = "doc"

// site is a real store, whose calls a test may intercept, and the log of its hubs.
type site struct {
	store.Store
	t      *testing.T
	logger *zap.Logger
	logs   *observer.ObservedLogs
	// tamper, if set, sees each batch that is read or followed, and may replace it.
	tamper atomic.Pointer[func(store.Batch) store.Batch]
	// held, if not nil, gets the appends in place of the store, to be run later.
	held          chan func()
	snapshotError atomic.Pointer[error]
	// saved gets the number of changes in each snapshot that is made.
	saved chan int
}

func newSite(t *testing.T) *site {
	core, logs := observer.New(zap.WarnLevel)
	engine, err := badgerstore.Open(t.TempDir(), badgerstore.Options{})
	st.Must(t, err)
	t.Cleanup(func() { st.Must(t, engine.Close()) })
	return &site{Store: engine, t: t, logger: zap.New(core), logs: logs, saved: make(chan int, 100)}
}

func (s *site) tampered(batch store.Batch) store.Batch {
	if tamper := s.tamper.Load(); tamper != nil {
		return (*tamper)(batch)
	}
	return batch
}

func (s *site) Read(ctx context.Context, id docid.ID, from, last store.Position, visit func(store.Batch) error) error {
	return s.Store.Read(ctx, id, from, last, func(batch store.Batch) error { return visit(s.tampered(batch)) })
}

func (s *site) Follow(ctx context.Context, id docid.ID, f store.Follower, heard func([]byte)) (store.Log, error) {
	log, err := s.Store.Follow(ctx, id, tamperedFollower{f, s}, heard)
	return heldLog{log, s.held}, err
}

func (s *site) Snapshot(ctx context.Context, id docid.ID) ([]byte, error) {
	if err := s.snapshotError.Load(); err != nil {
		return nil, *err
	}
	return s.Store.Snapshot(ctx, id)
}

type tamperedFollower struct {
	store.Follower
	site *site
}

func (f tamperedFollower) Stored(batch store.Batch) { f.Follower.Stored(f.site.tampered(batch)) }

type heldLog struct {
	store.Log
	held chan func()
}

func (l heldLog) Append(changes [][]byte) {
	if l.held == nil {
		l.Log.Append(changes)
	} else {
		l.held <- func() { l.Log.Append(changes) }
	}
}

// start runs a hub. Two hubs on one site are two nodes of a cluster.
func (s *site) start() *hub.Hub {
	h := hub.New(hub.Config{
		Store: s, Limits: check.DefaultLimits, Linger: 5 * time.Millisecond, Logger: s.logger,
		Save: func(ctx context.Context, changes hub.Changes) ([]byte, error) {
			// This stands in for a saved document: it has that header and checksum.
			body := []byte("the saved document")
			sum := sha256.Sum256(body)
			err := changes.Each(ctx, func([]byte) error { return nil })
			s.saved <- changes.Len()
			return slices.Concat([]byte("\x85\x6f\x4a\x83"), sum[:4], body), err
		},
	})
	s.t.Cleanup(h.Close)
	return h
}

// write stores a chain of changes, each in a batch of its own.
func (s *site) write(n, size int) (changes []*change.Change) {
	var w syncdtest.Writer
	var raws []string
	for range n {
		changes = append(changes, w.Next(strings.Repeat("x", size)))
		raws = append(raws, string(changes[len(changes)-1].Raw))
	}
	st.Write(s.t, s.Store, doc, raws...)
	return changes
}

func (s *site) open(h *hub.Hub) *hub.Document {
	d, err := h.Open(s.t.Context(), doc)
	st.Must(s.t, err)
	return d
}

func (s *site) awaitLog(text string) {
	st.Eventually(s.t, "the log says "+text, func() bool { return s.logs.FilterMessageSnippet(text).Len() > 0 })
}

// peer is a subscriber that a test drives by hand.
type peer struct {
	*hub.Subscription
	t       *testing.T
	due     chan struct{}
	dropped chan error
}

func (p *peer) Answer()            { p.Due() }
func (p *peer) Due()               { p.due <- struct{}{} }
func (p *peer) Heard([]byte, bool) {}
func (p *peer) Dropped(err error)  { p.dropped <- err }

func (s *site) subscribe(h *hub.Hub) *peer {
	p := &peer{t: s.t, due: make(chan struct{}, 100), dropped: make(chan error, 2)}
	p.Subscription = s.open(h).Subscribe(p, hub.SubscribeOptions{})
	s.t.Cleanup(p.Close)
	return p
}

// join subscribes a peer that has nothing, and returns what it is sent.
func (s *site) join(h *hub.Hub) (*peer, []change.Hash) {
	p := s.subscribe(h)
	st.Must(s.t, p.Receive(s.t.Context(), protocol.Message{}))
	_, got := p.next()
	return p, got
}

func (p *peer) offer(changes ...*change.Change) error {
	m := protocol.Message{Heads: hashes(changes[len(changes)-1])}
	for _, c := range changes {
		m.Changes = append(m.Changes, c.Raw)
	}
	return p.Receive(p.t.Context(), m)
}

// next waits until the peer is woken, and returns the heads and changes that it is sent.
func (p *peer) next() (heads, changes []change.Hash) {
	<-p.due
	update, _ := p.Next()
	collect := func(raw []byte) error {
		c, err := change.Parse(raw)
		st.Must(p.t, err)
		changes = append(changes, c.Hash)
		return nil
	}
	for _, raw := range update.Message.Changes {
		st.Must(p.t, collect(raw))
	}
	if update.Stored != nil {
		st.Must(p.t, update.Stored.Each(p.t.Context(), collect))
	}
	return update.Message.Heads, changes
}

func (p *peer) awaitHead(c *change.Change) {
	for heads := []change.Hash(nil); !slices.Contains(heads, c.Hash); {
		heads, _ = p.next()
	}
}

func hashes(changes ...*change.Change) (all []change.Hash) {
	for _, c := range changes {
		all = append(all, c.Hash)
	}
	return all
}

func TestAChangeIsPublishedOnlyOnceItIsStored(t *testing.T) {
	s := newSite(t)
	s.held = make(chan func(), 1)
	h := s.start()
	sender, _ := s.join(h)
	reader, _ := s.join(h)
	c := new(syncdtest.Writer).Next("soup")
	st.Must(t, sender.offer(c))
	_, early := s.join(h)
	st.Equal(t, []int{len(early), len(sender.due), len(reader.due)}, 0, 0, 0)

	(<-s.held)()
	heads, echoed := sender.next()
	_, relayed := reader.next()
	st.Equal(t, slices.Concat(heads, echoed, relayed), c.Hash, c.Hash)
}

func TestASlowSubscriberIsWokenOnceAndGetsEverything(t *testing.T) {
	s := newSite(t)
	h := s.start()
	sender, _ := s.join(h)
	slow, _ := s.join(h)
	var w syncdtest.Writer
	var changes []*change.Change
	for range 40 { // This is more than the hub keeps in memory.
		changes = append(changes, w.Next(strings.Repeat("x", 20<<10)))
		st.Must(t, sender.offer(changes[len(changes)-1]))
	}
	sender.awaitHead(changes[len(changes)-1])
	_, got := slow.next()
	st.Equal(t, got, hashes(changes...)...)
	st.Equal(t, []int{len(slow.due)}, 0)
}

func TestWhatPassedBeforeARefusalIsStored(t *testing.T) {
	s := newSite(t)
	h := s.start()
	sender, _ := s.join(h)
	good := new(syncdtest.Writer).Next("good")
	bad := change.Encode(change.Draft{Actor: []byte("a"), Seq: 7, StartOp: 2, Deps: hashes(good)})
	st.WantError(t, sender.offer(good, bad), change.ErrInvalid)
	h.Flush(t.Context())
	st.Equal(t, st.Read(t, s, doc), string(good.Raw))
}

func TestOfTwoConflictingChangesTheFirstInTheLogWins(t *testing.T) {
	s := newSite(t)
	s.held = make(chan func(), 2)
	winner, _ := s.join(s.start())
	loser, _ := s.join(s.start())
	first := change.Encode(change.Draft{Actor: []byte("a"), Seq: 1, StartOp: 1, Message: "first"})
	second := change.Encode(change.Draft{Actor: []byte("a"), Seq: 1, StartOp: 1, Message: "second"})
	st.Must(t, winner.offer(first))
	st.Must(t, loser.offer(second, change.Encode(change.Draft{Actor: []byte("b"), Seq: 1, StartOp: 1, Deps: hashes(second)})))
	appendFirst, appendSecond := <-s.held, <-s.held
	st.Write(t, s.Store, doc, string(first.Raw))
	st.WantError(t, <-loser.dropped, hub.ErrStorage)
	appendFirst()
	appendSecond()
	winner.awaitHead(first)

	// The loser and what depends on it are in the log, and are not damage.
	st.Write(t, s.Store, doc, string(second.Raw), string(change.Encode(change.Draft{Actor: []byte("c"), Seq: 1, StartOp: 1, Deps: hashes(second)}).Raw))
	_, got := s.join(s.start())
	st.Equal(t, got, first.Hash)
}

func TestAnUnusedDocumentLeavesMemory(t *testing.T) {
	s := newSite(t)
	s.write(1, 1)
	h := s.start()
	s.open(h).Release()
	st.Eventually(t, "the document is evicted", func() bool { return h.Len() == 0 })
}

func TestADeletionIsNoFault(t *testing.T) {
	s := newSite(t)
	s.write(3, 1)
	h := s.start()
	p, _ := s.join(h)
	d := s.open(h)
	defer d.Release()
	err := d.WithAllChanges(t.Context(), func(changes hub.Changes) error {
		st.Must(t, s.Erase(t.Context(), doc))
		return changes.Each(t.Context(), func([]byte) error { return nil })
	})
	st.WantError(t, err, hub.ErrDeleted)
	st.WantError(t, <-p.dropped, hub.ErrDeleted)
	if s.logs.Len() > 0 {
		t.Error(s.logs.All())
	}
}

// damage makes the batch at a position unreadable.
func (s *site) damage(at store.Position) {
	s.tamper.Store(new(func(batch store.Batch) store.Batch {
		if batch.Position == at {
			return store.Batch{Position: at, Damaged: true}
		}
		return batch
	}))
}

func readAll(t *testing.T, d *hub.Document) error {
	return d.WithAllChanges(t.Context(), func(changes hub.Changes) error {
		return changes.Each(t.Context(), func([]byte) error { return nil })
	})
}

func TestADamagedDocumentIsServedToNoNewcomerUntilAPeerHealsIt(t *testing.T) {
	s := newSite(t)
	changes := s.write(5, 1)
	s.damage(2)
	h := s.start()
	st.WantError(t, s.subscribe(h).Receive(t.Context(), protocol.Message{}), hub.ErrDamaged)
	s.awaitLog("a document is damaged")

	// The peer holds less than the server did. The later changes come back with its one.
	holder := s.subscribe(h)
	st.Must(t, holder.offer(changes[:2]...))
	holder.awaitHead(changes[4])
	for _, node := range []*hub.Hub{h, s.start()} {
		_, got := s.join(node)
		st.Equal(t, got, hashes(changes...)...)
	}
	st.Eventually(t, "the report is withdrawn", func() bool {
		_, err := s.Get(t.Context(), store.DamageKey(doc))
		return errors.Is(err, store.ErrNotFound)
	})
}

func TestDamageUnderAnOpenDocumentSendsItsPeersToHealIt(t *testing.T) {
	s := newSite(t)
	changes := s.write(3, 1)
	h := s.start()
	holder, _ := s.join(h)
	s.damage(2)
	d := s.open(h)
	defer d.Release()
	st.WantError(t, readAll(t, d), hub.ErrDamaged)
	st.WantError(t, <-holder.dropped, hub.ErrStorage)

	holder = s.subscribe(h)
	st.Must(t, holder.offer(changes...))
	holder.awaitHead(changes[2])
	_, got := s.join(h)
	st.Equal(t, got, hashes(changes...)...)
}

func TestNoSnapshotIsMadeOfADocumentThatIsStillLoading(t *testing.T) {
	s := newSite(t)
	s.write(40, 20<<10)
	// Loading stops half way, until the hub has made two snapshots of other documents.
	// By then it has looked at this one too.
	h := s.start()
	s.tamper.Store(new(func(batch store.Batch) store.Batch {
		if batch.Position == 20 && s.tamper.Swap(nil) != nil {
			for _, id := range []docid.ID{"second", "third"} {
				st.Write(t, s.Store, id, string(new(syncdtest.Writer).Next(strings.Repeat("x", 300<<10)).Raw))
				other, err := h.Open(t.Context(), id)
				if n := <-s.saved; err != nil || n != 1 {
					t.Errorf("a snapshot of %d changes was made: %v", n, err)
				}
				other.Release()
			}
		}
		return batch
	}))
	defer s.open(h).Release()
	if !t.Failed() {
		st.Equal(t, []int{<-s.saved}, 40)
	}
}

func TestASnapshotIsReplacedIfItIsDamagedAndKeptIfTheStoreIsAway(t *testing.T) {
	s := newSite(t)
	s.write(20, 20<<10)
	s.snapshotError.Store(new(errors.New("no answer")))
	defer s.open(s.start()).Release()
	s.awaitLog("cannot make a snapshot")
	st.Equal(t, []int{len(s.saved)}, 0)

	s.snapshotError.Store(nil)
	defer s.open(s.start()).Release()
	var stored []byte
	st.Eventually(t, "there is a snapshot", func() bool {
		stored, _ = s.Snapshot(t.Context(), doc)
		return stored != nil
	})
	stored[len(stored)-1] ^= 1
	st.Must(t, s.PutSnapshot(t.Context(), doc, stored))
	defer s.open(s.start()).Release()
	s.awaitLog("replacing a damaged snapshot")
	st.Equal(t, []int{<-s.saved, <-s.saved}, 20, 20)
}
