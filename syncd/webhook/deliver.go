package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	roomsAtOnce = 4
	// The wait after a failure starts at firstWait and doubles up to longestWait.
	firstWait, longestWait = time.Second, time.Hour
	giveUpAfter            = 3 * 24 * time.Hour
)

// These are the outcomes of an attempt, as the metric names them.
const (
	delivered = "delivered"
	failed    = "failed"
	dropped   = "dropped"
)

// direct follows no redirect, which would take a signed body to an address that the operator did not give.
var direct = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// noteRow keeps the schedule in step with a row that any node has written.
func (r *receiver) noteRow(value store.Value) {
	room := docid.ID(strings.TrimPrefix(value.Key, r.rowPrefix()))
	r.mu.Lock()
	defer r.mu.Unlock()
	if value.Revision < r.revisions[room] {
		return
	}
	r.revisions[room] = value.Revision
	delete(r.schedule, room)
	if waiting := decode[row](value).Waiting; len(waiting) > 0 {
		r.schedule[room] = slices.MinFunc(waiting, func(a, b delivery) int { return cmp.Compare(a.NextAt, b.NextAt) }).NextAt
	}
}

// forget drops a deleted room's row. If that fails, what waits in it is dropped as it falls due.
func (r *receiver) forget(ctx context.Context, room docid.ID) {
	if r.store.Delete(ctx, r.rowPrefix()+string(room)) == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.schedule, room)
		delete(r.revisions, room)
	}
}

// dueRooms returns as many rooms with a delivery due as may be started, and counts them as started.
func (r *receiver) dueRooms() (rooms []docid.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now().UnixMilli()
	for room, at := range r.schedule {
		if at <= now && !r.sending[room] && len(r.sending) < roomsAtOnce {
			r.sending[room], rooms = true, append(rooms, room)
		}
	}
	return rooms
}

// deliverDue sends a room's deliveries that are due, in order, until one fails.
func (r *receiver) deliverDue(ctx context.Context, room docid.ID) {
	var err error
	for more := true; more && err == nil && ctx.Err() == nil; {
		more, err = r.deliverNext(ctx, room)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sending, room)
	if err != nil && ctx.Err() == nil {
		r.logger.Warn("cannot keep the queue of webhooks", zap.String("room", string(room)), zap.Error(err))
		r.schedule[room] = time.Now().Add(r.announcer.config.Timeout).UnixMilli()
	}
}

// deliverNext reports whether the room's next delivery may follow at once.
func (r *receiver) deliverNext(ctx context.Context, room docid.ID) (more bool, err error) {
	// 1. One conditional write claims the delivery. If this node stops, it falls due again for any node.
	var claimed delivery
	var since int64
	claim := 2 * r.announcer.config.Timeout
	err = r.update(ctx, room, func(stored *row) bool {
		now := time.Now()
		isUnderWay := func(d delivery) bool { return d.Claimed && d.NextAt > now.UnixMilli() }
		at := slices.IndexFunc(stored.Waiting, func(d delivery) bool { return d.NextAt <= now.UnixMilli() })
		if claimed = (delivery{}); at < 0 || slices.ContainsFunc(stored.Waiting, isUnderWay) {
			return false
		}
		d := &stored.Waiting[at]
		d.Attempts, d.Claimed, d.NextAt = d.Attempts+1, true, now.Add(claim).UnixMilli()
		claimed, since = *d, stored.Since
		return true
	})
	if err != nil || claimed.ID == "" {
		return false, err
	}

	// 2. The body is made and sent within the claim.
	within, cancel := context.WithTimeout(ctx, claim*9/10)
	defer cancel()
	outcome, wait := r.attempt(within, room, claimed, since)
	r.announcer.outcomes.WithLabelValues(outcome).Inc()

	// 3. The outcome is stored even if the server is stopping.
	err = r.update(context.WithoutCancel(ctx), room, func(stored *row) bool {
		at := slices.IndexFunc(stored.Waiting, func(d delivery) bool { return d.ID == claimed.ID })
		if at >= 0 && outcome == failed {
			stored.Waiting[at].Claimed, stored.Waiting[at].NextAt = false, time.Now().Add(wait).UnixMilli()
		} else if at >= 0 {
			stored.Waiting = slices.Delete(stored.Waiting, at, at+1)
		}
		return at >= 0
	})
	return outcome != failed, err
}

// attempt returns a delivery's outcome and, if it failed, how long to wait.
func (r *receiver) attempt(ctx context.Context, room docid.ID, d delivery, since int64) (outcome string, wait time.Duration) {
	payload, err := r.payload(ctx, room, d, since)
	if err == nil && payload == nil {
		return dropped, 0
	}
	var answer *http.Response
	if err == nil {
		answer, err = r.post(ctx, d.ID, payload) //nolint:bodyclose // post has closed it
	}
	wait = firstWait << min(d.Attempts-1, 20)
	if err == nil {
		if answer.StatusCode/100 == 2 {
			return delivered, 0
		}
		err = fmt.Errorf("it answered with status %d", answer.StatusCode)
		asked, _ := strconv.Atoi(answer.Header.Get("Retry-After"))
		wait = max(wait, time.Duration(min(asked, int(longestWait.Seconds())))*time.Second)
	}
	logger := r.logger.With(zap.String("room", string(room)), zap.String("id", d.ID), zap.Int("attempts", d.Attempts), zap.Error(err))
	if answer != nil && answer.StatusCode == http.StatusGone || time.Since(time.UnixMilli(d.QueuedAt)) > giveUpAfter {
		logger.Error("a webhook is given up")
		return dropped, 0
	}
	logger.Warn("a webhook failed, and will be sent again")
	return failed, min(wait, longestWait)
}

// payload returns nil if the room has been unlisted or deleted since the delivery was queued, or its event no longer holds.
func (r *receiver) payload(ctx context.Context, id docid.ID, d delivery, since int64) (payload []byte, err error) {
	err = r.announcer.rooms.WithRoom(ctx, id, func(room decisionlog.Room) (err error) {
		if !room.Listed || room.ListedAt > since {
			return nil
		}
		events, _ := eventsOf(room.View, time.UnixMilli(max(time.Now().UnixMilli(), d.QueuedAt)))
		for _, e := range events {
			if slices.ContainsFunc(e.causes, func(c cause) bool { return bytes.Equal(c[:], d.Cause) }) {
				payload, err = render(e, room, r.announcer.config.Address, time.UnixMilli(d.QueuedAt))
				break
			}
		}
		return err
	})
	if errors.Is(err, catalog.ErrDeleted) || errors.Is(err, catalog.ErrNotFound) {
		return nil, nil
	}
	return payload, err
}

func (r *receiver) post(ctx context.Context, id string, payload []byte) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, r.announcer.config.Timeout)
	defer cancel()
	now := time.Now()
	signature, err := r.announcer.signer.Sign(id, now, payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	answer, err := direct.Do(request)
	// The URL is a secret at Slack and Mattermost, so it is kept out of the error.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, withURL.Err
	} else if err != nil {
		return nil, err
	}
	_ = answer.Body.Close()
	return answer, nil
}
