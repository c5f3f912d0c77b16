package llm

import (
	"net/http"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"
)

// go-openai leaves a temperature of 0 out of the request, which then means 1.
// A retry runs warmer, so as not to get the same bad answer again.
const (
	firstTemperature = 0.1
	retryTemperature = 0.5
)

// refusedParameters are the parameters that this model has turned down. Models
// differ in what they take, and their names do not tell, so each is learned from
// one refusal.
type refusedParameters struct {
	schema, temperature, maxTokens, effort atomic.Bool
}

//nolint:staticcheck // MaxTokens is deprecated, but Ollama reads only it, and OpenAI refuses it beside its successor.
func (m *Model) request(p *prompt, retry bool) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: m.name,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: p.instructions},
			{Role: openai.ChatMessageRoleUser, Content: p.data},
		},
		Temperature:     firstTemperature,
		MaxTokens:       p.answerTokens,
		ReasoningEffort: m.effort,
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: p.schema, Strict: true},
		},
	}
	if retry {
		request.Temperature = retryTemperature
	}
	if m.refused.schema.Load() {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	if m.refused.effort.Load() {
		request.ReasoningEffort = ""
	}
	// go-openai will not send either parameter to the models that it knows to refuse them.
	blocked := openai.NewReasoningValidator().Validate(request) != nil
	if blocked || m.refused.temperature.Load() {
		request.Temperature = 0
	}
	if blocked || m.refused.maxTokens.Load() || m.groq {
		request.MaxTokens, request.MaxCompletionTokens = 0, p.answerTokens
	}
	return request
}

// learn reports whether a refusal names a parameter of the request that later
// requests can do without.
func (m *Model) learn(request openai.ChatCompletionRequest, r refusal) bool {
	if r.status != http.StatusBadRequest && r.status != http.StatusUnprocessableEntity {
		return false
	}
	switch {
	case request.Temperature != 0 && r.names("temperature"):
		m.refused.temperature.Store(true)
	case request.MaxCompletionTokens == 0 && r.names("max_tokens") && r.isUnsupported():
		m.refused.maxTokens.Store(true)
	case request.ResponseFormat.JSONSchema != nil && r.isAboutFormat():
		m.refused.schema.Store(true)
	case request.ReasoningEffort != "" && !m.effortChosen && r.isAboutEffort():
		m.refused.effort.Store(true)
	default:
		return false
	}
	return true
}
