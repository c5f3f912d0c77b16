package syncd_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// tryKey lists the rooms with a key, through a proxy if forwardedFor is not empty.
func tryKey(t *testing.T, s *syncdtest.Server, key, forwardedFor string) int {
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/rooms", nil))
	request.Header.Set("Authorization", "Bearer "+key)
	if forwardedFor != "" {
		request.Header.Set("X-Forwarded-For", forwardedFor)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

// guessUntilRefused guesses until the right key, straight after a wrong one, is refused too.
func guessUntilRefused(t *testing.T, s *syncdtest.Server, forwardedFor func(guess int) string) {
	t.Helper()
	for guess := range 20_000 {
		if from := forwardedFor(guess); tryKey(t, s, fmt.Sprint(guess), from) == http.StatusTooManyRequests &&
			tryKey(t, s, s.Key, from) == http.StatusTooManyRequests {
			return
		}
	}
	t.Fatal("the right key was always answered")
}

func TestAGuesserLearnsNothingPastItsAllowanceAndOtherTokensGoOn(t *testing.T) {
	s := syncdtest.Start(t)
	r, app := s.NewRoom("Lunch"), appToken(t, s)
	guessUntilRefused(t, s, func(int) string { return "" })
	s.Enter(r.ID, r.Tokens.Edit).Say("Soup")
	syncdtest.Join(t, s.As(app.Token)).Save(docid.New(), new(syncdtest.Writer).Next("x"))
	syncdtest.Eventually(t, "the key works again", func() bool { return tryKey(t, s, s.Key, "") == http.StatusOK })
}

func TestBehindAProxyAGuesserLocksOutOnlyItself(t *testing.T) {
	s := syncdtest.Start(t)
	guessUntilRefused(t, s, func(guess int) string { return fmt.Sprintf("192.0.2.%d, 2001:db8::%x", guess%256, guess) })
	if got := tryKey(t, s, s.Key, "192.0.2.1"); got != http.StatusOK {
		t.Errorf("the operator got %d", got)
	}
}

func TestMadeUpForwardedAddressesGiveNoEndlessAllowance(t *testing.T) {
	guessUntilRefused(t, syncdtest.Start(t), func(guess int) string { return fmt.Sprintf("2001:db8:%x::1", guess) })
}
