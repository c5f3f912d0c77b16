package main

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestAFrozenAgentIsReplacedEvenWhileSomeoneGuessesTheKey(t *testing.T) {
	s := syncdtest.Start(t)
	agent, pidFile := s.Syncd.NewOwnAgent(), filepath.Join(t.TempDir(), "pid")
	metric := func(name string) int { return syncdtest.Metric(t, s.As(agent.Key), name) }
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		supervisor{
			agent: agent, logger: zap.NewNop(), checkInterval: 3 * api.PollWait / frozenAfterChecks,
			command:     []string{"sh", "-c", `echo $$ >"$0"; exec synapse agent --exit-with-stdin --log-level error --server "$1"`, pidFile, s.URL},
			environment: []string{"GROQ_API_KEY=", "SYNAPSE_LLM_URL=", "GORACE=atexit_sleep_ms=0"},
		}.run(ctx)
	})
	pid := func() int {
		text, _ := os.ReadFile(pidFile)
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		return pid
	}
	syncdtest.Eventually(t, "the agent polls", func() bool { return s.Metric("synapse_agents") > 0 })
	frozen := pid()
	if frozen == 0 {
		t.Fatal("the agent's process id is unknown")
	}
	if err := syscall.Kill(frozen, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	guess := func() { _ = s.As("a guess").Call(t.Context(), http.MethodGet, "/api/rooms", nil, nil) }
	syncdtest.Eventually(t, "another agent has started", func() bool {
		guess()
		return pid() != frozen
	})
	requests := agent.Requests()
	syncdtest.Eventually(t, "it polls", func() bool {
		guess()
		return agent.Requests() > requests
	})
	if metric(`synapse_agent_restarts_total{cause="frozen"}`) == 0 || syscall.Kill(frozen, 0) == nil {
		t.Error("the frozen agent was not counted, or not killed")
	}
}
