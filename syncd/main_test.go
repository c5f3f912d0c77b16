package syncd_test

import (
	"errors"
	"net/http"
	"testing"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// status makes a request, and returns 200 for any success.
func status(t *testing.T, client api.Client, method, path string, body any) int {
	t.Helper()
	err := client.Call(t.Context(), method, path, body, nil)
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Status
	} else if err != nil {
		t.Fatal(err)
	}
	return http.StatusOK
}

type member struct{ syncdtest.Member }

func enter(_ *testing.T, s *syncdtest.Server, id docid.ID, token string) member {
	return member{s.Enter(id, token)}
}
func (m member) write(text string) *change.Change               { return m.Compose(text) }
func (m member) say(text string) *change.Change                 { return m.Say(text) }
func length(_ *testing.T, s *syncdtest.Server, id docid.ID) int { return s.CountChanges(id) }
func metric(_ *testing.T, s *syncdtest.Server, name string) int { return s.Metric(name) }
