package feed

import (
	"context"
	"maps"
	"time"

	"go.uber.org/zap"
)

const (
	scanEvery      = 5 * time.Minute
	scanAgainAfter = 5 * time.Second
)

// scanWhilePolled scans at an agent's first poll, and again from time to time for
// what a node stored and never announced.
func (f *Feed) scanWhilePolled() {
	for {
		select {
		case <-f.polled:
		case <-f.ctx.Done():
			return
		}
		pause := scanEvery
		if err := f.scan(f.ctx); err != nil && f.ctx.Err() == nil {
			f.logger.Warn("could not look for unread rooms; trying again", zap.Error(err))
			pause = scanAgainAfter
		}
		select {
		case <-time.After(pause):
		case <-f.hintsDropped:
		case <-f.ctx.Done():
			return
		}
	}
}

// scan finds the rooms whose log has grown past their mark. It opens none of them.
func (f *Feed) scan(ctx context.Context) error {
	// Marks are listed first, so that one whose room is not listed is of a deleted room.
	values, err := f.store.List(ctx, markPrefix)
	if err != nil {
		return err
	}
	for _, value := range values {
		f.cacheMark(value)
	}
	f.mu.Lock()
	orphans := maps.Clone(f.marks)
	f.mu.Unlock()
	rooms, err := f.catalog.Rooms(ctx)
	if err != nil {
		return err
	}
	for _, room := range rooms {
		delete(orphans, room.ID)
		end, err := f.store.End(ctx, room.ID)
		if err != nil {
			return err
		}
		f.mu.Lock()
		if m := f.marks[room.ID]; m.Agent == "" && m.Read != end {
			f.behind[room.ID] = struct{}{}
			f.wakePolls()
		}
		f.mu.Unlock()
	}
	for room := range orphans {
		f.forget(ctx, room)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.wakePolls()
	return nil
}
