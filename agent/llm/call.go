package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
)

// Call says how one call is to be made.
type Call struct {
	// Backlog lets the calls of live rooms go first.
	Backlog bool
	// Retry says that the same call has just failed. It gets more room to answer.
	Retry bool
	// InFlight, if set, hears when the request leaves and when it is over.
	InFlight func(bool)
}

// budget is the most tokens for a call: in all, and for its answer with the reasoning.
type budget struct{ total, answer int }

// prompt is a request that is ready to send.
type prompt struct {
	instructions, data string
	schema             json.RawMessage
	answerTokens       int
	// long marks a look, whose answer takes several times as long as a batch's.
	long bool
}

// longCall is how many times the timeout a long prompt gets.
const longCall = 4

func (m *Model) timeoutFor(p *prompt) time.Duration {
	if p.long {
		return longCall * m.timeout
	}
	return m.timeout
}

// estimate counts tokens on the high side. Plain letters and spaces come about
// four bytes to a token, and digits, punctuation and other scripts about two.
func estimate(text string) int {
	quarters := 0
	for _, c := range []byte(text) {
		if c == ' ' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
			quarters++
		} else {
			quarters += 2
		}
	}
	return quarters/4 + 1
}

// size is what a provider reserves for the prompt: itself, and the longest answer.
func (p *prompt) size() int {
	return estimate(p.instructions) + estimate(string(p.schema)) + estimate(p.data) + p.answerTokens
}

// wasCut reports whether a server read only part of the prompt, as Ollama does
// without an error. It then counts fewer tokens than the prompt has words, or
// stops at the size of a usual context when the prompt should have more.
func (p *prompt) wasCut(promptTokens int) bool {
	// No context is this small, so a lower count is one that the server does not keep.
	const leastContext = 512
	text := p.instructions + " " + p.data
	atUsualSize := slices.ContainsFunc([]int{1024, 2048, 4096, 8192, 16384}, func(size int) bool {
		return promptTokens >= size-4 && promptTokens <= size+4
	})
	return promptTokens >= leastContext && (promptTokens < len(words(text)) || atUsualSize && promptTokens+4 < len(text)/4)
}

// call sends what compose gives, when the queue allows, and decodes the answer.
// It waits out rate limits, and asks compose for less when told to send less. If
// compose gives nil it sends nothing. The error is a *Failure or the context's.
func (m *Model) call(ctx context.Context, how Call, compose func(budget) *prompt, answer func([]byte) bool) error {
	compose = m.thinking.makeRoom(compose, how.Retry)
	for {
		var p *prompt
		err := m.queue.admit(ctx, how.Backlog, func(most budget) int {
			if p = compose(most); p == nil {
				return 0
			}
			return p.size()
		})
		if err != nil || p == nil {
			return err
		}
		start := time.Now()
		header, failure := m.send(ctx, how, p, answer)
		m.queue.end(p.size(), start, header, failure)
		switch {
		case failure == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case failure.Cause == tooLarge:
			if less := compose(m.queue.budget()); less != nil && less.size() >= p.size() && less.answerTokens >= p.answerTokens {
				failure.Cause = Refused
				return failure
			}
		case failure.Cause != rateLimited && failure.Cause != parameterRefused:
			return failure
		}
	}
}

func (m *Model) send(ctx context.Context, how Call, p *prompt, answer func([]byte) bool) (http.Header, *Failure) {
	if how.InFlight != nil {
		how.InFlight(true)
		defer how.InFlight(false)
	}
	ctx, cancel := context.WithTimeout(ctx, m.timeoutFor(p))
	defer cancel()
	request := m.request(p, how.Retry)
	reply, err := m.client.CreateChatCompletion(ctx, request)
	m.tokens.Add(int64(reply.Usage.TotalTokens))
	if err != nil {
		return reply.Header(), m.classify(request, p, err)
	}
	return reply.Header(), m.takeReply(reply, p, answer)
}

// takeReply hands a reply's content to answer, and learns how much room the model needs.
func (m *Model) takeReply(reply openai.ChatCompletionResponse, p *prompt, answer func([]byte) bool) *Failure {
	if len(reply.Choices) == 0 {
		// go-openai takes a 200 with an error body for an empty success.
		return m.failure(Unavailable, CodeBadReply, "sent a reply with no answer")
	}
	if p.wasCut(reply.Usage.PromptTokens) {
		return m.tooLarge(budget{total: reply.Usage.PromptTokens})
	}
	content, ranOut := reply.Choices[0].Message.Content, reply.Choices[0].FinishReason == openai.FinishReasonLength
	if strings.TrimSpace(content) == "" && !ranOut {
		// LM Studio files a thinking model's structured answer as its reasoning.
		content = reply.Choices[0].Message.ReasoningContent
	}
	if !answer(jsonObject(content)) {
		if ranOut {
			m.thinking.ranOut()
		}
		return m.badAnswer()
	}
	m.thinking.update(reply.Usage.CompletionTokens - estimate(content))
	return nil
}

// jsonObject drops the reasoning and the code fence that some models put around
// their answer.
func jsonObject(content string) []byte {
	if strings.HasPrefix(strings.TrimSpace(content), "<think>") {
		_, content, _ = strings.Cut(content, "</think>")
	}
	start, end := strings.Index(content, "{"), strings.LastIndex(content, "}")
	if start < 0 || end < start {
		return nil
	}
	return []byte(content[start : end+1])
}

// decodeLeniently reports whether text is JSON. Without a schema a model may get
// a field's type wrong, and the rest is then still decoded.
func decodeLeniently(text []byte, into any) bool {
	err := json.Unmarshal(text, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}
