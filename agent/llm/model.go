// Package llm reads chat with a language model on Groq or any OpenAI-style
// server. It writes the prompts, checks the answers and keeps every call within
// the provider's rate limits. When to read, and what to do about a failure, is
// up to the agent.
package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"
)

// Defaults of Settings.
const (
	DefaultModel       = "openai/gpt-oss-120b"
	DefaultTimeout     = 7 * time.Second
	DefaultConcurrency = 256
)

// MinContext is the fewest tokens that hold the instructions, a short message
// and an answer.
const MinContext = 2048

const (
	groqHost = "api.groq.com"
	groqURL  = "https://" + groqHost + "/openai/v1"
	// maxReply is far above any answer that a call leaves room for.
	maxReply = 4 << 20
)

// Settings choose a model. A zero field takes its default.
type Settings struct {
	// GroqKey selects Groq, unless URL names another server. It is sent to Groq alone.
	GroqKey string
	// URL is the base of an OpenAI-style API, and Key is what is sent to it.
	URL, Key string
	Model    string
	// ReasoningEffort is sent as it is. Left empty, gpt-oss models are asked for
	// "low", which keeps them within the timeout, and other models for nothing.
	ReasoningEffort string
	// Timeout bounds one call. A look gets four times as long.
	Timeout time.Duration
	// Context is the most tokens for a call, prompt and answer together. Zero
	// follows the provider's rate-limit headers.
	Context int
	// Concurrency is the most calls in flight, over all rooms.
	Concurrency int
	// Transport carries the calls; nil is http.DefaultTransport.
	Transport http.RoundTripper
}

// Model is one model at one provider. It is safe for concurrent use, and all
// who use it share its budget.
type Model struct {
	name, provider string
	groq           bool
	timeout        time.Duration
	client         *openai.Client
	queue          *queue
	// effortChosen says that the operator gave the effort, so that it may not be dropped.
	effort       string
	effortChosen bool
	refused      refusedParameters
	tokens       atomic.Int64
	thinking     thinking
}

// New returns the model that the settings choose, or nil if they choose none.
func New(s Settings) (*Model, error) {
	if s.URL == "" && s.GroqKey == "" {
		return nil, nil
	}
	if s.Context != 0 && s.Context < MinContext {
		return nil, fmt.Errorf("--llm-context is too small for the instructions and an answer: give at least %d", MinContext)
	}
	if s.Timeout < 0 || s.Concurrency < 0 {
		return nil, errors.New("--llm-timeout and --llm-concurrency must be positive")
	}
	base, err := url.Parse(cmp.Or(s.URL, groqURL))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, errors.New("--llm-url is not an http or https address: give the API's base, such as http://localhost:11434/v1")
	}
	m := &Model{
		name:     cmp.Or(s.Model, DefaultModel),
		provider: base.Host,
		groq:     base.Scheme == "https" && base.Host == groqHost,
		timeout:  cmp.Or(s.Timeout, DefaultTimeout),
		effort:   s.ReasoningEffort, effortChosen: s.ReasoningEffort != "",
	}
	if !m.effortChosen && strings.Contains(m.name, "gpt-oss") {
		m.effort = openai.ReasoningEffortLow
	}
	m.queue = newQueue(cmp.Or(s.Concurrency, DefaultConcurrency), s.Context, m.groq)
	key := s.Key
	if m.groq {
		m.provider, key = "Groq", cmp.Or(s.GroqKey, s.Key)
	}
	config := openai.DefaultConfig(key)
	config.BaseURL = base.String()
	config.HTTPClient = boundedClient{&http.Client{
		Transport: s.Transport,
		// net/http would carry the key to a subdomain, and the chat to anywhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirected },
	}}
	m.client = openai.NewClientWithConfig(config)
	return m, nil
}

// Name is the model's name at its provider.
func (m *Model) Name() string { return m.name }

// Provider is "Groq", or the host that serves the model.
func (m *Model) Provider() string { return m.provider }

// Tokens is how many tokens the provider has reported as used so far.
func (m *Model) Tokens() int64 { return m.tokens.Load() }

// Hold says what keeps calls back, if anything. The channel closes when that
// may have changed.
func (m *Model) Hold() (Hold, <-chan struct{}) { return m.queue.hold() }

var errRedirected = errors.New("redirected")

// boundedClient caps replies, which go-openai reads whole.
type boundedClient struct{ *http.Client }

func (c boundedClient) Do(request *http.Request) (*http.Response, error) {
	reply, err := c.Client.Do(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	}
	return reply, err
}
