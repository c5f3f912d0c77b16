package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
)

// modelFlags choose the model for every command that reads chat. Keys come from
// the environment alone, since other users can see a process's arguments.
type modelFlags struct {
	LLMURL             string        `name:"llm-url" group:"Model" placeholder:"URL" help:"Base of an OpenAI-style API to read with; its key is SYNAPSE_LLM_KEY. Without it, GROQ_API_KEY selects Groq. With neither, only the built-in extractor reads."`
	LLMModel           string        `name:"llm-model" group:"Model" placeholder:"NAME" help:"Model to read with (default: GROQ_LLM_MODEL, or openai/gpt-oss-120b)."`
	LLMReasoningEffort string        `name:"llm-reasoning-effort" group:"Model" placeholder:"LEVEL" help:"How hard a reasoning model thinks, in its provider's words, such as none, low, medium or high (default: low for gpt-oss, and otherwise the model's own)."`
	LLMTimeout         time.Duration `name:"llm-timeout" group:"Model" default:"7s" help:"Longest wait for one answer; a second look gets four times as long. Local models need more."`
	LLMContext         int           `name:"llm-context" group:"Model" placeholder:"TOKENS" help:"Most tokens for one call, prompt and answer together (default: what the provider's rate limit allows, or 8000)."`
	LLMConcurrency     int           `name:"llm-concurrency" group:"Model" default:"256" help:"Most calls in flight at once, over all rooms. Give a local server its number of slots."`
}

// model is nil if none is configured.
func (f modelFlags) model() (*llm.Model, error) {
	return llm.New(llm.Settings{
		GroqKey:         os.Getenv("GROQ_API_KEY"),
		URL:             f.LLMURL,
		Key:             os.Getenv("SYNAPSE_LLM_KEY"),
		Model:           cmp.Or(f.LLMModel, os.Getenv("GROQ_LLM_MODEL")),
		ReasoningEffort: f.LLMReasoningEffort,
		Timeout:         f.LLMTimeout,
		Context:         f.LLMContext,
		Concurrency:     f.LLMConcurrency,
	})
}

// agentFlags are the settings of a live agent, for agent and serve.
type agentFlags struct {
	modelFlags `embed:""`
	BatchQuiet time.Duration `group:"Model" default:"300ms" help:"Pause in the chat after which the model reads the new messages."`
	BatchWait  time.Duration `group:"Model" default:"450ms" help:"Longest that a message waits for such a pause."`
	LookQuiet  time.Duration `group:"Model" default:"20s" help:"Pause in the chat after which the model takes a second look. A longer one costs fewer tokens."`
}

// environ hands the settings to a child process. Append it to os.Environ, which
// has the keys.
func (f agentFlags) environ() []string {
	return []string{
		"SYNAPSE_LLM_URL=" + f.LLMURL,
		"SYNAPSE_LLM_MODEL=" + f.LLMModel,
		"SYNAPSE_LLM_REASONING_EFFORT=" + f.LLMReasoningEffort,
		fmt.Sprint("SYNAPSE_LLM_TIMEOUT=", f.LLMTimeout),
		fmt.Sprint("SYNAPSE_LLM_CONTEXT=", f.LLMContext),
		fmt.Sprint("SYNAPSE_LLM_CONCURRENCY=", f.LLMConcurrency),
		fmt.Sprint("SYNAPSE_BATCH_QUIET=", f.BatchQuiet),
		fmt.Sprint("SYNAPSE_BATCH_WAIT=", f.BatchWait),
		fmt.Sprint("SYNAPSE_LOOK_QUIET=", f.LookQuiet),
	}
}
