package natsstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	probeEvery = time.Second
	// moveAfter is how long a node stays with a NATS server that answers pings but
	// may be cut off from the others.
	moveAfter = 10 * time.Second
)

var errReplaced = errors.New("the cluster's data in NATS was replaced while this node ran: restart this node")

type outage struct {
	since time.Time
	cause error
}

// Ready is nil while both streams have a leader that this node can reach.
func (s *Store) Ready() error {
	if s.ctx.Err() != nil {
		return store.ErrClosed
	}
	if down := s.outage.Load(); down != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, down.cause)
	}
	if !s.conn.IsConnected() {
		return fmt.Errorf("%w: no connection", ErrUnavailable)
	}
	return nil
}

// watchHealth keeps s.outage up to date. Core NATS loses messages when a leader or
// a connection changes, so it then has every cursor look for what it missed.
func (s *Store) watchHealth() {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	var seen string
	var moved time.Time
	for {
		began := time.Now()
		route, err := s.probe()
		down := s.outage.Load()
		switch {
		case s.ctx.Err() != nil:
			return
		case err == nil:
			if s.outage.Swap(nil) != nil {
				s.logger.Info("JetStream answers again")
			}
			if s.dropped.Swap(false) || down != nil || route != seen {
				for _, l := range s.openLogs() {
					l.cursor.expect(0)
				}
			}
			seen = route
		case down == nil:
			s.logger.Error("JetStream does not answer: acknowledging nothing until it does", zap.Error(err))
			s.outage.Store(&outage{since: began, cause: err})
			moved = began
		default:
			s.outage.Store(&outage{since: down.since, cause: err})
			if time.Since(moved) > moveAfter && s.conn.IsConnected() {
				moved = time.Now()
				_ = s.conn.ForceReconnect() // It fails only on a closed connection.
			}
		}
		// Peers are better off on another node than on one that hears nothing.
		if down != nil && err != nil && time.Since(down.since) > s.patience || errors.Is(err, errReplaced) {
			for _, l := range s.openLogs() {
				l.end(s.Ready())
			}
		}
		select {
		case <-ticker.C:
		case <-s.ctx.Done():
			return
		}
	}
}

// probe asks both streams for their state. The route that it returns changes
// whenever a leader or this node's connection does.
func (s *Store) probe() (route string, err error) {
	ctx, cancel := context.WithTimeout(s.ctx, attemptTimeout)
	defer cancel()
	if !s.conn.IsConnected() {
		return "", errors.New("no connection")
	}
	route = fmt.Sprint(s.conn.Stats().Reconnects)
	for _, st := range []*stream{&s.logs, &s.values} {
		found, err := s.js.Stream(ctx, st.name)
		if err != nil {
			return "", err
		}
		info := found.CachedInfo()
		if info.Config.Metadata[idField] != st.id {
			return "", errReplaced
		}
		if info.Cluster != nil {
			if info.Cluster.Leader == "" {
				return "", fmt.Errorf("stream %s has no leader", st.name)
			}
			route += fmt.Sprint(" ", info.Cluster.Leader, info.Cluster.LeaderSince)
		}
		if st == &s.values {
			s.valueCursor.expect(info.State.LastSeq)
		}
	}
	return route, nil
}
