package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/synapse-rooms/synapse/agent"
	"github.com/synapse-rooms/synapse/agent/llm"
)

func parseAgentFlags(t *testing.T, args ...string) (flags agentFlags) {
	t.Helper()
	if _, err := kong.Must(&flags, kong.DefaultEnvars("SYNAPSE")).Parse(args); err != nil {
		t.Fatal(err)
	}
	return flags
}

func TestTheAgentsFlagsDefaultToWhatItIsTestedWith(t *testing.T) {
	flags := parseAgentFlags(t)
	if flags.LLMTimeout != llm.DefaultTimeout || flags.LLMConcurrency != llm.DefaultConcurrency ||
		flags.BatchQuiet != agent.DefaultQuiet || flags.BatchWait != agent.DefaultLongestWait || flags.LookQuiet != agent.DefaultLookQuiet {
		t.Errorf("%+v", flags)
	}
}

func TestAChildAgentGetsItsParentsSettings(t *testing.T) {
	parent := parseAgentFlags(t, "--llm-url=http://llm.test/v1", "--llm-model=m", "--llm-timeout=90s", "--llm-context=4096",
		"--llm-concurrency=2", "--llm-reasoning-effort=high", "--batch-quiet=1s", "--batch-wait=3s", "--look-quiet=1m")
	for _, setting := range parent.environ() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	if child := parseAgentFlags(t); child != parent {
		t.Errorf("the parent has %+v, the child %+v", parent, child)
	}
}
