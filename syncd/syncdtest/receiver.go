package syncdtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Attempt is one request that a [Receiver] got.
type Attempt struct {
	ID, Path, Body string
	Type, Text     string
}

// Receiver takes webhooks on a loopback port, and fails the test for one with a bad signature.
type Receiver struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	attempts []Attempt
	answer   http.HandlerFunc
}

// NewReceiver starts a receiver that answers 200.
func NewReceiver(t testing.TB, secret string) *Receiver {
	verifier, err := standardwebhooks.NewWebhook(secret)
	check(t, err)
	r := &Receiver{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The server is stopping.
		}
		attempt := Attempt{ID: request.Header.Get("webhook-id"), Path: request.URL.Path, Body: string(body)}
		if err := verifier.Verify(body, request.Header); err != nil || json.Unmarshal(body, &attempt) != nil {
			t.Errorf("a bad webhook (%v): %s", err, body)
		}
		r.mu.Lock()
		r.attempts = append(r.attempts, attempt)
		answer := r.answer
		r.mu.Unlock()
		if answer != nil {
			answer(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL + "/hooks/secret-path"
	return r
}

// AnswerWith sets how later requests are answered. Nil means 200.
func (r *Receiver) AnswerWith(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Got returns the attempts so far whose bodies hold some text.
func (r *Receiver) Got(text string) []Attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.attempts), func(a Attempt) bool { return !strings.Contains(a.Body, text) })
}

// Await returns the attempt with a number, counted from 1, among those that hold some text.
func (r *Receiver) Await(text string, number int) Attempt {
	r.t.Helper()
	Eventually(r.t, "a webhook holds "+text, func() bool { return len(r.Got(text)) >= number })
	return r.Got(text)[number-1]
}
