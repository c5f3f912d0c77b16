package hub

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// suspects holds the documents that may be damaged. Whoever sees damage calls
// integrity.Report. Every node's hub then inspects the document, and does so again
// whenever its log grows, until it has healed.
type suspects struct {
	mu   sync.Mutex
	docs map[docid.ID]suspect
	// listed is true once the reports from before this start have been read. Only
	// inspectSuspects uses it.
	listed bool
}

type suspect struct {
	// damaged is true once the damage has been confirmed and logged.
	damaged bool
	// reports counts the reports, and inspected those that have been answered.
	reports, inspected int
	// end is where the log ended at the last inspection.
	end store.Position
}

// edit changes what is known of a document. It forgets one with nothing left to do.
func (s *suspects) edit(id docid.ID, edit func(*suspect)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	doc := s.docs[id]
	if edit(&doc); doc.damaged || doc.reports > doc.inspected {
		s.docs[id] = doc
	} else {
		delete(s.docs, id)
	}
}

func (s *suspects) all() map[docid.ID]suspect {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.docs)
}

func (s *suspects) reported(v store.Value) {
	s.edit(redaction.DocumentOf(docid.ID(strings.TrimPrefix(v.Key, store.DamagePrefix))), func(doc *suspect) { doc.reports++ })
}

func (s *suspects) countDamaged() (n int) {
	for _, doc := range s.all() {
		if doc.damaged {
			n++
		}
	}
	return n
}

// setDamage notes a document's state, and logs it if it has changed.
func (h *Hub) setDamage(id docid.ID, damage integrity.Damage) {
	var was bool
	h.suspects.edit(id, func(doc *suspect) { was, doc.damaged = doc.damaged, damage.Found() })
	name := zap.String("document", string(id))
	if damage.Found() && !was {
		h.config.Logger.Error("a document is damaged: it heals when a peer that holds it connects, or when a backup is restored (see docs/storage.md)",
			name, zap.Int("lostChanges", damage.Lost), zap.Int("waitingChanges", damage.Waiting))
	} else if was && !damage.Found() {
		h.config.Logger.Info("a document is no longer damaged", name)
	}
}

// damaged reports whether the document lacks changes whose loss the operator has
// not accepted. The caller holds d.mu.
func (d *Document) damaged() bool {
	return !d.checker.Whole() && d.checker.Damage().Last > d.acceptedDamage
}

// reportDamage reports the damage that loading the document has shown, if any.
func (d *Document) reportDamage() error {
	h := d.hub
	d.mu.Lock()
	damage := d.checker.Damage()
	d.mu.Unlock()
	if !damage.Found() {
		return nil
	}
	accepted, err := integrity.Accepted(h.ctx, h.config.Store, d.id)
	d.mu.Lock()
	d.acceptedDamage = accepted
	d.mu.Unlock()
	if err == nil && damage.Last > accepted {
		h.setDamage(d.id, damage)
		h.report(d.id)
	}
	return err
}

func (h *Hub) report(id docid.ID) {
	if err := integrity.Report(h.ctx, h.config.Store, id); err != nil {
		// The store takes no writes, so only this node learns of it.
		h.suspects.reported(store.Value{Key: store.DamageKey(id)})
	}
}

// inspectSuspects leaves whatever fails to its next call.
func (h *Hub) inspectSuspects() {
	if !h.suspects.listed {
		reports, err := h.config.Store.List(h.ctx, store.DamagePrefix)
		for _, v := range reports {
			h.suspects.reported(v)
		}
		h.suspects.listed = err == nil
	}
	for id, doc := range h.suspects.all() {
		end, err := h.config.Store.End(h.ctx, id)
		if err != nil || doc.reports == doc.inspected && end == doc.end {
			continue
		}
		if h.inspect(h.ctx, id, end) == nil {
			h.suspects.edit(id, func(now *suspect) { now.inspected, now.end = doc.reports, end })
		}
	}
}

var errReload = errors.New("its stored changes were damaged while it was open")

// inspect reads the log of a document, which reaches at least to end.
func (h *Hub) inspect(ctx context.Context, id docid.ID, end store.Position) error {
	damage, err := integrity.Inspect(ctx, h.config.Store, id, nil)
	if err != nil {
		return err
	}
	if !damage.Found() {
		h.setDamage(id, damage)
		return h.config.Store.Delete(ctx, store.DamageKey(id))
	}
	accepted, err := integrity.Accepted(ctx, h.config.Store, id)
	if err != nil {
		return err
	}
	if damage.Last <= accepted {
		damage = integrity.Damage{}
	}
	h.setDamage(id, damage)

	// A document that was loaded before the damage claims changes that the store has
	// lost, so its peers would never send them. It must be loaded again.
	for _, d := range h.hold(func(d *Document) bool { return d.id == id && d.live.Load() }) {
		d.mu.Lock()
		d.acceptedDamage = accepted
		unaware := d.checker.Whole() && d.end <= end
		d.mu.Unlock()
		if unaware {
			d.drop(errReload)
		}
		d.Release()
	}
	return nil
}
