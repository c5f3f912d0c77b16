package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd"
)

const (
	// childGrace is how long the agent has to stop before it is killed.
	childGrace = 5 * time.Second
	// steadyAfter is how long the agent must have run for its next restart to be quick again.
	steadyAfter = time.Minute
	// An agent counts as frozen after this many checks in a row without a request.
	// Checks are counted, not seconds, so that a pause of the whole machine is not
	// held against the agent.
	frozenAfterChecks = 20
	checkInterval     = time.Second
)

var errFrozen = errors.New("it made no request to the server for too long")

// supervisor keeps the server's own agent running.
type supervisor struct {
	agent                *syncd.OwnAgent
	command, environment []string
	checkInterval        time.Duration
	logger               *zap.Logger
}

// run starts the agent, and starts it again whenever it exits or freezes, until ctx ends.
func (s supervisor) run(ctx context.Context) {
	exited, frozen := s.agent.Restarts.WithLabelValues("exited"), s.agent.Restarts.WithLabelValues("frozen")
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 200*time.Millisecond, 30*time.Second
	for {
		started := time.Now()
		err := s.runOnce(ctx)
		if time.Since(started) > steadyAfter {
			pause.Reset()
		}
		// The pause comes before the log line, because Ctrl-C may stop the child
		// just before it ends ctx.
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause.NextBackOff()):
		}
		s.logger.Warn("the agent stopped; starting it again", zap.Error(err))
		if errors.Is(err, errFrozen) {
			frozen.Inc()
		} else {
			exited.Inc()
		}
	}
}

// runOnce returns when the agent has ended. The agent stops when its standard input
// closes, which the kernel sees to even if this process is killed.
func (s supervisor) runOnce(ctx context.Context) error {
	child := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	child.Env, child.Stderr, child.WaitDelay = append(os.Environ(), s.environment...), os.Stderr, childGrace
	child.Env = append(child.Env, keyVariable+"="+s.agent.Key)
	stdin, err := child.StdinPipe()
	if err != nil {
		return err
	}
	child.Cancel = stdin.Close
	if err := child.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()

	requests := s.agent.Requests()
	for silent := 0; silent < frozenAfterChecks; silent++ {
		select {
		case err := <-ended:
			return err
		case <-time.After(s.checkInterval):
		}
		if now := s.agent.Requests(); now != requests {
			requests, silent = now, -1
		}
	}
	_ = child.Process.Kill() // It fails only if the child has just ended.
	return fmt.Errorf("%w (%w)", errFrozen, <-ended)
}
