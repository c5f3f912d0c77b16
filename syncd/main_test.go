package syncd_test

import (
	"errors"
	"net/http"
	"testing"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/api"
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
