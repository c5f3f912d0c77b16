package agent

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// With this argument the test binary is an agent with the default settings.
const childArgument = "agent-child"

func runChild(server, key, modelURL string) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	model, err := llm.New(llm.Settings{URL: modelURL, Key: llmtest.Key})
	if err == nil {
		err = Run(ctx, Config{Server: api.Client{Server: server, Token: key}, Model: model, Quiet: DefaultQuiet, LongestWait: DefaultLongestWait})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// serveModel puts groq on a socket, and returns its URL; for nil, none.
func serveModel(t testing.TB, groq *llmtest.Groq) string {
	if groq == nil {
		return ""
	}
	server := httptest.NewServer(groq)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// startChild runs an agent in a process of its own.
func startChild(t testing.TB, server *syncdtest.Server, modelURL string) (child *exec.Cmd, kill func()) {
	child = exec.Command(os.Args[0], childArgument, server.URL, server.Key, modelURL)
	child.Stderr = os.Stderr
	_, err := child.StdinPipe()
	must(t, err)
	must(t, child.Start())
	kill = func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	}
	t.Cleanup(kill)
	return child, kill
}

func TestAKilledAgentsSuccessorReadsWhatItLeft(t *testing.T) {
	t.Parallel()
	server := syncdtest.Start(t)
	m := joinNew(t, server)
	groq := &llmtest.Groq{Latency: 200 * time.Millisecond}
	modelURL := serveModel(t, groq)
	for _, point := range []func() bool{
		func() bool { return m.view.PendingCount(graphcore.KindProvisional) == 0 }, // while the batch gathers
		func() bool { return len(groq.Calls()) > 0 },                               // during a call
		func() bool { return m.view.PendingCount(graphcore.KindModel) == 0 },
	} {
		_, kill := startChild(t, server, modelURL)
		m.chat(3)
		m.await("the agent gets to the point", point)
		kill()
	}
	m.awaitReadOnce(graphcore.KindModel)
}
