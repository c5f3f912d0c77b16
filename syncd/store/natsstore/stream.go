package natsstore

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// stream reads and writes one JetStream stream. It makes its own requests for
// reading, since nats.go asks any replica for a last message, and reads one message at a time.
type stream struct {
	s        *Store
	name, id string
	handle   jetstream.Stream
}

// message is a stored message. A sequence of zero stands for none.
type message struct {
	subject  string
	sequence uint64
	header   nats.Header
	data     []byte
}

// storedMessage reads a message that JetStream republished, or gave in a page.
func storedMessage(m *nats.Msg) message {
	return message{subject: m.Header.Get(jetstream.SubjectHeader), sequence: number(m, jetstream.SequenceHeader), header: m.Header, data: m.Data}
}

func number(m *nats.Msg, header string) uint64 {
	n, _ := strconv.ParseUint(m.Header.Get(header), 10, 64)
	return n
}

// publish returns once JetStream has m. Its id keeps a retry from storing it twice.
func (st *stream) publish(ctx context.Context, m *nats.Msg) (sequence uint64, err error) {
	m.Header.Set(jetstream.MsgIDHeader, rand.Text())
	err = st.s.retry(ctx, func(ctx context.Context) error {
		ack, err := st.s.js.PublishMsg(ctx, m, jetstream.WithRetryAttempts(0))
		if err == nil {
			sequence = ack.Sequence
		}
		return err
	})
	return sequence, err
}

func newMsg(subject string, data []byte) *nats.Msg {
	return &nats.Msg{Subject: subject, Header: nats.Header{}, Data: data}
}

func (st *stream) purge(ctx context.Context, options ...jetstream.StreamPurgeOpt) error {
	return st.s.retry(ctx, func(ctx context.Context) error { return st.handle.Purge(ctx, options...) })
}

// getRequest is the body of JetStream's requests for stored messages.
type getRequest struct {
	LastFor  string `json:"last_by_subj,omitempty"`
	NextFor  string `json:"next_by_subj,omitempty"`
	Sequence uint64 `json:"seq,omitempty"`
	Batch    uint64 `json:"batch,omitempty"`
	MaxBytes int    `json:"max_bytes,omitempty"`
}

func (r getRequest) encode() []byte {
	data, _ := json.Marshal(r) // Strings and numbers always encode.
	return data
}

// last asks the leader for the last message under filter, so the answer is no
// older than any acknowledgement.
func (st *stream) last(ctx context.Context, filter string) (last message, err error) {
	err = st.s.retry(ctx, func(ctx context.Context) error {
		reply, err := st.s.conn.RequestWithContext(ctx, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+st.name, getRequest{LastFor: filter}.encode())
		if err != nil {
			return err
		}
		var answer struct {
			Error   *jetstream.APIError
			Message struct {
				Subject    string
				Seq        uint64
				Hdrs, Data []byte
			}
		}
		switch err := json.Unmarshal(reply.Data, &answer); {
		case err != nil:
			return err
		case answer.Error != nil && answer.Error.ErrorCode != jetstream.JSErrCodeMessageNotFound:
			return answer.Error
		}
		last = message{subject: answer.Message.Subject, sequence: answer.Message.Seq, data: answer.Message.Data}
		if len(answer.Message.Hdrs) > 0 {
			last.header, err = nats.DecodeHeadersMsg(answer.Message.Hdrs)
		}
		return err
	})
	return last, err
}

// A server holds up its writes while it reads a page.
const (
	pageMessages = 1024
	pageBytes    = 1 << 20
	unbounded    = math.MaxUint64
)

// span selects the messages under a filter, between two sequences that are both included.
type span struct {
	filter     string
	from, last uint64
	// known is a sequence that the stream is known to hold. Any replica may answer a
	// read, and one that has not come so far is asked again.
	known uint64
}

var errBehind = errors.New("a replica is behind")

// read visits a span in order, and says how many pages that took.
func (st *stream) read(ctx context.Context, sp span, visit func(message) error) (pages int, err error) {
	sp.from = max(sp.from, 1)
	for more := true; more && sp.from <= sp.last; pages++ {
		var page []message
		err := st.s.retry(ctx, func(ctx context.Context) (err error) {
			if page, more, err = st.page(ctx, sp); err != nil || len(page) > 0 || sp.from > sp.known {
				return err
			}
			// Either this replica is behind, or the messages have been purged.
			last, err := st.last(ctx, sp.filter)
			if err == nil && last.sequence >= sp.from {
				err = errBehind
			}
			return err
		})
		if err != nil {
			return pages, err
		}
		for _, m := range page {
			if m.sequence > sp.last {
				return pages + 1, nil
			}
			if err := visit(m); err != nil {
				return pages, err
			}
			sp.from = m.sequence + 1
		}
		more = len(page) > 0 && (more || sp.from <= sp.known)
	}
	return pages, nil
}

// page asks a replica for the start of a span.
func (st *stream) page(ctx context.Context, sp span) (page []message, more bool, err error) {
	conn := st.s.conn
	replies, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = replies.Unsubscribe() }() // It fails only on a closed connection.
	request := getRequest{NextFor: sp.filter, Sequence: sp.from, Batch: min(sp.last-sp.from+1, pageMessages), MaxBytes: pageBytes}
	if err := conn.PublishRequest(jetstream.DefaultAPIPrefix+"DIRECT.GET."+st.name, replies.Subject, request.encode()); err != nil {
		return nil, false, err
	}
	for previous := uint64(0); ; previous = page[len(page)-1].sequence {
		reply, err := replies.NextMsgWithContext(ctx)
		if err != nil {
			return nil, false, err
		}
		status := reply.Header.Get("Status")
		switch {
		case status == "404":
			return nil, false, nil
		case status != "" && status != "204":
			return nil, false, fmt.Errorf("JetStream answered %s %s", status, reply.Header.Get("Description"))
		case number(reply, jetstream.LastSequenceHeader) != previous:
			return nil, false, errors.New("a part of JetStream's answer was lost")
		case status == "204": // This marks the end of the page.
			return page, number(reply, "Nats-Num-Pending") > 0, nil
		}
		page = append(page, storedMessage(reply))
	}
}
