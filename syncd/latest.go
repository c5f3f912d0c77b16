package syncd

import (
	"context"
	"net/http"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/hub"
)

// latestFolds bounds the memory of showLatest, which folds a chat in this process.
var latestFolds = make(chan struct{}, 2)

// showLatest answers with the end of a room's chat, which a browser shows until it has a copy of the room.
func (s *Server) showLatest(w http.ResponseWriter, c call) error {
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	exports := s.callers.get(c.caller()).exports
	if err := exports.Acquire(c.Context(), 1); err != nil {
		return err
	}
	defer exports.Release(1)
	end, err := s.config.Store.End(c.Context(), found.ID)
	if err != nil {
		return err
	}
	var latest *graphcore.Latest
	err = s.withChanges(c.Context(), found.ID, end, func(changes hub.Changes) (err error) {
		latest, err = foldLatest(c.Context(), changes)
		return err
	})
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	if latest == nil {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return answer(w, http.StatusOK, latest)
}

// foldLatest leaves out the readings, which are most of a room. It returns nil
// if the order of the chat may depend on one of them.
func foldLatest(ctx context.Context, changes hub.Changes) (*graphcore.Latest, error) {
	select {
	case latestFolds <- struct{}{}:
		defer func() { <-latestFolds }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	doc := room.New()
	var chat []graphcore.Entry
	err := changes.Each(ctx, func(raw []byte) error {
		parsed, err := change.Parse(raw)
		if err != nil {
			return err
		}
		entries, err := doc.Apply(parsed)
		chat = append(chat, slices.DeleteFunc(entries, func(e graphcore.Entry) bool { return e.Section == graphcore.SectionReadings })...)
		return err
	})
	if err != nil {
		return nil, err
	}
	view := graphcore.NewView()
	if view.Add(chat...); view.Waiting() {
		return nil, nil
	}
	return new(view.Latest()), nil
}
