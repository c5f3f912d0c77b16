package socket_test

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

var large = flag.Bool("large", false, "also sync the stock client's edits that take it many seconds to make")

// runStock runs a script of testdata, and returns what it prints.
func runStock(t *testing.T, args ...string) string {
	t.Helper()
	if _, err := os.Stat("../../webclient/node_modules/@automerge/automerge-repo-network-websocket"); err != nil {
		t.Skip("needs automerge-repo for Node: run npm ci in webclient, or use task test")
	}
	output, err := exec.CommandContext(syncdtest.Context(t), "node", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestAStockClientSyncsOrdinaryEditsAndOutlastsARefusal(t *testing.T) {
	s := syncdtest.Start(t)
	want := []string{"afterEmptyChange: invalid", "besideMark: invalid", "plain: saved", "rewrites: saved", "comments: saved", "oldHeads: saved"}
	if *large {
		want = append(want, "picture: saved", "distantHeads: saved")
	}
	args := []string{"testdata/edits.mjs", socketURL(s, s.Key)}
	for _, line := range want {
		edit, _, _ := strings.Cut(line, ":")
		args = append(args, edit)
	}
	output := runStock(t, args...)
	for _, line := range want {
		if !strings.Contains(output, line) {
			t.Errorf("no %q in:\n%s", line, output)
		}
	}
	if n := s.Metric(`synapse_refusals_total{code="invalid"}`); n != 2 {
		t.Errorf("%d refusals, so the client sent a refused change again", n)
	}
}

func TestAStockClientStillHearsAPeerWhoseIDWasTaken(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	if heard := runStock(t, "testdata/presence.mjs", socketURL(s, r.Tokens.View), string(r.ID)); heard != "here\nstill here\n" {
		t.Errorf("under her id, the witness heard %q", heard)
	}
}

func socketURL(s *syncdtest.Server, token string) string {
	return strings.Replace(s.URL, "http", "ws", 1) + "/sync?token=" + token
}
