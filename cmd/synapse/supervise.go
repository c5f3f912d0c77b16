package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"
)

const (
	// childGrace is how long a child has to stop before it is killed.
	childGrace = 5 * time.Second
	// steadyAfter is the run after which a child's next restart is quick again.
	steadyAfter = time.Minute
)

// supervise keeps the agent running until ctx ends. The child stops when its
// standard input closes, which the kernel sees to even if this process is killed.
func supervise(ctx context.Context, logger *zap.Logger, command, environment []string) {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 200*time.Millisecond, 30*time.Second
	for {
		started := time.Now()
		child := exec.CommandContext(ctx, command[0], command[1:]...)
		child.Env, child.Stderr, child.WaitDelay = append(os.Environ(), environment...), os.Stderr, childGrace
		lifeline, err := child.StdinPipe()
		if err == nil {
			child.Cancel = lifeline.Close
			err = child.Run()
		}
		if time.Since(started) > steadyAfter {
			pause.Reset()
		}
		// The pause comes first: Ctrl-C reaches the child as soon as it does us.
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause.NextBackOff()):
			logger.Warn("the agent stopped; starting it again", zap.Error(err))
		}
	}
}
