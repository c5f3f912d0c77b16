package natsstore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// ErrUnavailable says that JetStream did not answer in time.
var ErrUnavailable = errors.New("the cluster's storage (NATS JetStream) is unavailable")

const (
	// attemptTimeout is the wait for an answer from a server that may have died.
	attemptTimeout = 3 * time.Second
	firstPause     = 2 * time.Millisecond
	longestPause   = 250 * time.Millisecond
)

// nats.go has no names for these error codes of JetStream's.
const (
	codeNoRoom        jetstream.ErrorCode = 10023
	codeAccountFull   jetstream.ErrorCode = 10002
	codeStoreFailed   jetstream.ErrorCode = 10077
	codeSameIDPending jetstream.ErrorCode = 10158
	codeKeyPending    jetstream.ErrorCode = 10164
	codeNoPeers       jetstream.ErrorCode = 10005
)

// retry repeats attempt, which must be safe to repeat, through an election or a
// reconnection. In a longer outage each call gets one attempt.
func (s *Store) retry(ctx context.Context, attempt func(context.Context) error) error {
	began := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if s.ctx.Err() != nil {
			return store.ErrClosed
		}
		down := s.outage.Load()
		if down != nil && errors.Is(down.cause, errReplaced) {
			return errReplaced
		}
		bounded, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := attempt(bounded)
		cancel()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if final := finalError(err); final != nil {
			return final
		}
		if time.Since(began) > s.patience || down != nil && time.Since(down.since) > s.patience {
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// finalError is nil if waiting may cure err.
func finalError(err error) error {
	if errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, nats.ErrBadSubject) {
		return err
	}
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	if !ok {
		return nil
	}
	switch refusal.ErrorCode {
	case jetstream.JSErrCodeStreamWrongLastSequence:
		return store.ErrConflict
	case codeNoRoom, codeAccountFull, codeStoreFailed:
		return fmt.Errorf("%w: %w", store.ErrDiskFull, err)
	case jetstream.JSErrCodeJetStreamNotEnabled, jetstream.JSErrCodeJetStreamNotEnabledForAccount:
		return err
	case codeSameIDPending, codeKeyPending, codeNoPeers, jetstream.JSErrCodeStreamNameInUse, jetstream.JSErrCodeStreamNotFound:
		return nil
	}
	if refusal.Code == http.StatusServiceUnavailable || refusal.Code == http.StatusTooManyRequests {
		return nil
	}
	return err
}
