package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// Cause sorts failures by what can be done about them.
type Cause int

// The causes of a Failure.
const (
	// Unavailable is a timeout, a broken connection or a server's error.
	Unavailable Cause = iota
	// BadAnswer is an answer that was malformed or cut short.
	BadAnswer
	// Refused is a request that the provider turned down for a reason of its own.
	Refused
	// Misconfigured needs the operator.
	Misconfigured

	// A call deals with these itself, and goes again.
	rateLimited
	tooLarge
	noSchema
)

// Failure is a call that gave no usable answer. Its text is ours alone, so it
// may be shown in a room or logged: a provider's own can name the organisation,
// or quote the chat.
type Failure struct {
	Cause Cause
	text  string
}

func (f *Failure) Error() string { return f.text }

func (m *Model) failure(cause Cause, format string, args ...any) *Failure {
	return &Failure{cause, m.provider + " " + fmt.Sprintf(format, args...)}
}

func (m *Model) badAnswer() *Failure {
	return m.failure(BadAnswer, "gave an answer that was malformed or cut short")
}

// classify sorts an error of go-openai.
func (m *Model) classify(err error) *Failure {
	if api, ok := errors.AsType[*openai.APIError](err); ok && api.HTTPStatusCode != 0 {
		code, _ := api.Code.(string)
		failure := m.classifyStatus(api.HTTPStatusCode, code, api.Message)
		if failure.Cause == Refused {
			failure.text += label("code", &code) + label("parameter", api.Param)
		}
		return failure
	}
	if other, ok := errors.AsType[*openai.RequestError](err); ok {
		return m.classifyStatus(other.HTTPStatusCode, "", string(other.Body))
	}
	if errors.Is(err, errRedirected) {
		return m.failure(Misconfigured, "redirects its API, and keys do not follow redirects: set --llm-url to the final address")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return m.failure(Unavailable, "did not answer within %s (--llm-timeout)", m.timeout)
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return m.failure(Unavailable, "cannot be reached: check its address, its certificate and the network")
	}
	return m.failure(Unavailable, "sent a reply that is not a chat completion")
}

// identifier is an API's own name for an error or a field. It is too plain to hold
// an organisation's id or a line of chat.
var identifier = regexp.MustCompile(`^[a-z_.]{1,40}$`)

// label is all that tells an operator why a request was refused.
func label(what string, name *string) string {
	if name == nil || !identifier.MatchString(*name) {
		return ""
	}
	return ", " + what + " " + *name
}

func (m *Model) classifyStatus(status int, code, message string) *Failure {
	message = strings.ToLower(message)
	says := func(words string) bool { return strings.Contains(message, words) }
	keyName, modelAdvice := "SYNAPSE_LLM_KEY", "set --llm-model to one it serves, and check that --llm-url is the API's base (it often ends in /v1)"
	if m.groq {
		keyName, modelAdvice = "GROQ_API_KEY", "set GROQ_LLM_MODEL to one it serves, such as "+DefaultModel
	}
	switch {
	case code == "json_validate_failed":
		return m.badAnswer()
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return m.failure(Misconfigured, "refused the key (HTTP %d): set %s to one that may use %q", status, keyName, m.name)
	case status == http.StatusNotFound, code == "model_decommissioned", code == "model_not_found":
		return m.failure(Misconfigured, "has no model %q: %s", m.name, modelAdvice)
	case status == http.StatusPaymentRequired, code == "insufficient_quota":
		return m.failure(Misconfigured, "wants payment: check the account that %s belongs to", keyName)
	case status == http.StatusRequestEntityTooLarge, code == "context_length_exceeded",
		status == http.StatusTooManyRequests && says("request too large"),
		status == http.StatusBadRequest && (says("context size") || says("context length")):
		return m.failure(tooLarge, "takes no request this large")
	case status == http.StatusTooManyRequests:
		return m.failure(rateLimited, "asks to wait")
	case status == http.StatusBadRequest && (says("response format") || says("response_format")):
		return m.failure(noSchema, "gives no JSON answers with %q: %s", m.name, modelAdvice)
	case status == http.StatusRequestTimeout, status >= statusOverCapacity:
		return m.failure(Unavailable, "is failing (HTTP %d)", status)
	default:
		return m.failure(Refused, "refused the request (HTTP %d)", status)
	}
}

// statusOverCapacity is Groq's own status for a flex tier that is full.
const statusOverCapacity = 498
