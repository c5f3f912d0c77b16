package llm

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
)

// go-openai leaves a temperature of 0 out of the request, which then means 1.
// A retry runs warmer, so as not to get the same bad answer again.
const (
	firstTemperature = 0.1
	retryTemperature = 0.5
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

// prompt is a request that is ready to send.
type prompt struct {
	instructions, data string
	schema             json.RawMessage
	answerTokens       int
}

// estimate counts tokens on the high side: English has about four bytes to one,
// and JSON, Spanish and other scripts nearer three.
func estimate(text string) int { return len(text)/3 + 1 }

// size is what a provider reserves for the prompt: itself, and the longest answer.
func (p *prompt) size() int {
	return estimate(p.instructions) + estimate(string(p.schema)) + estimate(p.data) + p.answerTokens
}

// call sends what compose gives, when the queue allows, and decodes the answer.
// It waits out rate limits, and asks compose for less when told to send less. If
// compose gives nil it sends nothing. The error is a *Failure or the context's.
func (m *Model) call(ctx context.Context, how Call, compose func(ceiling int) *prompt, answer func([]byte) bool) error {
	compose = m.thinking.makeRoom(compose, how.Retry)
	for {
		var p *prompt
		err := m.queue.admit(ctx, how.Backlog, func(ceiling int) int {
			if p = compose(ceiling); p == nil {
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
			if less := compose(m.queue.ceiling()); less != nil && less.size() >= p.size() {
				return &Failure{Refused, failure.text}
			}
		case failure.Cause != rateLimited && failure.Cause != noSchema:
			return failure
		}
	}
}

func (m *Model) send(ctx context.Context, how Call, p *prompt, answer func([]byte) bool) (http.Header, *Failure) {
	if how.InFlight != nil {
		how.InFlight(true)
		defer how.InFlight(false)
	}
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	request := m.request(p, how.Retry)
	reply, err := m.client.CreateChatCompletion(ctx, request)
	m.tokens.Add(int64(reply.Usage.TotalTokens))
	var failure *Failure
	switch {
	case err != nil:
		failure = m.classify(err)
		if failure.Cause == noSchema && request.ResponseFormat.JSONSchema == nil {
			failure.Cause = Misconfigured
		} else if failure.Cause == noSchema {
			m.schemaless.Store(true)
		}
	case len(reply.Choices) == 0:
		// go-openai takes a 200 with an error body for an empty success.
		failure = m.failure(Unavailable, "sent a reply with no answer")
	case !answer(jsonObject(reply.Choices[0].Message.Content)):
		failure = m.badAnswer()
	default:
		m.thinking.hear(reply.Usage.CompletionTokens - estimate(reply.Choices[0].Message.Content))
	}
	return reply.Header(), failure
}

func (m *Model) request(p *prompt, retry bool) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: m.name,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: p.instructions},
			{Role: openai.ChatMessageRoleUser, Content: p.data},
		},
		Temperature: firstTemperature,
		MaxTokens:   p.answerTokens, //nolint:staticcheck // Ollama reads only this, and OpenAI refuses it beside its successor
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: p.schema, Strict: true},
		},
	}
	if retry {
		request.Temperature = retryTemperature
	}
	if m.schemaless.Load() {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	if strings.Contains(m.name, "gpt-oss") {
		request.ReasoningEffort = openai.ReasoningEffortLow
	}
	// OpenAI's reasoning models take neither max_tokens nor a temperature.
	strict := openai.NewReasoningValidator().Validate(request) != nil
	if strict {
		request.Temperature = 0
	}
	if strict || m.groq {
		request.MaxTokens, request.MaxCompletionTokens = 0, p.answerTokens //nolint:staticcheck // as above
	}
	return request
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
