package syncd

import (
	"crypto/rand"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// OwnAgent is the server's side of the agent that runs as its child process.
type OwnAgent struct {
	// Key has the rights of the server key until the server stops. It is random, so
	// its use is not limited as guesses are: a client that guesses from the same
	// address, as all do behind a proxy, cannot lock the agent out.
	Key string
	// Restarts counts the agent's restarts, by their cause.
	Restarts *prometheus.CounterVec

	requests atomic.Uint64
}

// Requests counts the requests made with the agent's key. A working agent polls
// for rooms every few seconds, so the count keeps rising.
func (a *OwnAgent) Requests() uint64 { return a.requests.Load() }

// NewOwnAgent prepares the server for a child agent. It may be called once.
func (s *Server) NewOwnAgent() *OwnAgent {
	agent := &OwnAgent{Key: rand.Text(), Restarts: promauto.With(s.metrics).NewCounterVec(
		prometheus.CounterOpts{Name: "synapse_agent_restarts_total", Help: "Restarts of the server's own agent, by cause."}, []string{"cause"})}
	s.callers.ownAgent.Store(agent)
	return agent
}

// isOwnAgent reports whether a request's token is the child agent's key, and counts it if so.
func (s *Server) isOwnAgent(token string) bool {
	agent := s.callers.ownAgent.Load()
	if agent == nil || !equalSecrets(token, agent.Key) {
		return false
	}
	agent.requests.Add(1)
	return true
}
