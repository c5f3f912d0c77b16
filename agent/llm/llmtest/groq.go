// Package llmtest is a local stand-in for Groq's chat completions. It enforces the
// rules that Groq documents: strict schemas, token reservation, rate-limit headers
// and the shapes of errors. It has not been compared with the live service.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Key is the only key that the server takes.
const Key = "gsk_test"

// Organization appears in the server's error messages, as it does in Groq's.
const Organization = "org_01secret"

// Groq is an http.Handler, and an http.RoundTripper that needs no socket. Set its
// fields before the first request.
type Groq struct {
	// Plan is unlimited if zero.
	Plan Plan
	// Latency is how long an answer takes.
	Latency time.Duration
	// Reasoning is how many tokens the model spends before each answer.
	Reasoning int
	// Script, if set, sees each request that passes the rules. A reply other than
	// the zero Reply replaces the usual one, in which each new message is a Claim.
	Script func(*Call) Reply

	mu     sync.Mutex
	calls  []*Call
	limits *limits
}

// Call is a request that the server has had.
type Call struct {
	Request
	Header http.Header
	// Data is the user message. For a look it is empty, and Look has the message.
	Data Data
	Look *Look
	// Start and End are zero and Status is 0 while they are not known.
	Start, End time.Time
	Status     int
}

// Request is the part of a chat completion request that Groq's rules speak of.
type Request struct {
	Model    string `json:"model"`
	Messages []struct {
		Role, Content string
		Name          *string
	} `json:"messages"`
	MaxTokens           int      `json:"max_tokens"`
	MaxCompletionTokens int      `json:"max_completion_tokens"`
	Temperature         *float64 `json:"temperature"`
	ReasoningEffort     string   `json:"reasoning_effort"`
	Stream              bool     `json:"stream"`
	ResponseFormat      struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Strict bool   `json:"strict"`
			Schema schema `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

// Data is the user message of the agent's prompts.
type Data struct {
	Language     string
	Known        []struct{ ID, Type, Name, Review string }
	Edges        []struct{ From, Type, To, Review string }
	Earlier, New []Message
	Points       []struct{ Kind, Text string }
}

// Message is a chat message in a prompt.
type Message struct {
	N                     int
	Author, Text, ReplyTo string
}

// Mentions reports whether the prompt holds text anywhere.
func (c *Call) Mentions(text string) bool {
	return strings.Contains(c.Messages[len(c.Messages)-1].Content, text)
}

// Reply is what the server answers: Content, or an error if Status is set.
type Reply struct {
	Content       string
	Status        int
	Code, Message string
	RetryAfter    time.Duration
	// Hang sends nothing until the client gives up.
	Hang bool
}

// Calls returns the requests so far.
func (g *Groq) Calls() []Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	calls := make([]Call, len(g.calls))
	for i, call := range g.calls {
		calls[i] = *call
	}
	return calls
}

// Count is how many requests have ended with a status.
func (g *Groq) Count(status int) int {
	return len(slices.DeleteFunc(g.Calls(), func(c Call) bool { return c.Status != status }))
}

// RoundTrip serves a request in memory, whatever host it names.
func (g *Groq) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	g.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func (g *Groq) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := &Call{Header: r.Header, Start: time.Now()}
	reply := Reply{Status: http.StatusBadRequest, Message: "the body is not JSON"}
	if json.NewDecoder(r.Body).Decode(&call.Request) == nil {
		reply = breach(r, call.Request)
	}
	prompt := 0
	for _, message := range call.Messages {
		prompt += tokens(message.Content)
		if call.Look = parseLook(message.Content); call.Look == nil {
			_ = json.Unmarshal([]byte(message.Content), &call.Data) // the instructions are not JSON
		}
	}
	most := cmp.Or(call.MaxCompletionTokens, call.MaxTokens, 65536)

	g.mu.Lock()
	g.calls = append(g.calls, call)
	if g.limits == nil {
		g.limits = newLimits(g.Plan)
	}
	if reply.Status == 0 {
		reply = g.limits.reserve(prompt+most, w.Header())
	}
	g.mu.Unlock()

	used := 0
	if reply.Status == 0 {
		reply = g.answer(r, call)
		if used = g.Reasoning + tokens(reply.Content); used > most {
			reply, used = Reply{Status: http.StatusBadRequest, Code: "json_validate_failed", Message: "Failed to generate JSON."}, most
		}
		g.mu.Lock()
		g.limits.refund(most - used)
		g.mu.Unlock()
	}
	g.mu.Lock()
	call.End, call.Status = time.Now(), cmp.Or(reply.Status, http.StatusOK)
	g.mu.Unlock()
	reply.write(w, prompt, used)
}

func (g *Groq) answer(r *http.Request, call *Call) Reply {
	var reply Reply
	if g.Script != nil {
		reply = g.Script(call)
	}
	if reply == (Reply{}) {
		reply.Content = usualAnswer(call)
	}
	var ready <-chan time.Time
	if !reply.Hang {
		ready = time.After(g.Latency)
	}
	select {
	case <-ready:
		return reply
	case <-r.Context().Done():
		return Reply{Status: 499, Message: "the client has gone"}
	}
}

func usualAnswer(call *Call) string {
	if call.Look != nil {
		return call.Look.usualAnswer()
	}
	data := call.Data
	var answer any = map[string]string{"summary": fmt.Sprintf("The model sums up %d points.", len(data.Points))}
	if data.Points == nil {
		nodes := []map[string]any{}
		for _, m := range data.New {
			quote := opening(m.Text)
			nodes = append(nodes, map[string]any{"message": m.N, "quote": quote, "type": "Claim", "name": quote, "id": fmt.Sprint("a", m.N)})
		}
		answer = map[string]any{"nodes": nodes, "edges": []any{}}
	}
	text, _ := json.Marshal(answer)
	return string(text)
}

func (r Reply) write(w http.ResponseWriter, prompt, used int) {
	w.Header().Set("Content-Type", "application/json")
	var body any = map[string]any{
		"choices": []any{map[string]any{"finish_reason": "stop", "message": map[string]string{"role": "assistant", "content": r.Content}}},
		"usage":   map[string]int{"prompt_tokens": prompt, "completion_tokens": used, "total_tokens": prompt + used},
	}
	if r.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(int((r.RetryAfter+time.Second-1)/time.Second)))
	}
	if r.Status != 0 {
		w.WriteHeader(r.Status)
		body = map[string]any{"error": map[string]string{
			"type": "invalid_request_error", "code": r.Code, "message": r.Message + " (organization `" + Organization + "`)",
		}}
	}
	_ = json.NewEncoder(w).Encode(body)
}

func opening(text string) string { return string([]rune(text)[:min(len([]rune(text)), 80)]) }

func tokens(text string) int { return len(text) / 4 }
