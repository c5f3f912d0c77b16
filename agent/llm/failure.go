package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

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
	parameterRefused
)

// Code names a failure for screens, which translate it. Codes never change.
type Code string

// The codes of a Failure.
const (
	CodeBadKey      Code = "bad_key"
	CodeNoModel     Code = "no_model"
	CodeNoCredit    Code = "no_credit" //nolint:gosec // This is no credential.
	CodeRedirect    Code = "redirect"
	CodeNoJSON      Code = "no_json"
	CodeBadEffort   Code = "bad_effort"
	CodeTimeout     Code = "timeout"
	CodeUnreachable Code = "unreachable"
	CodeServerError Code = "server_error"
	CodeBadReply    Code = "bad_reply"
	CodeBadAnswer   Code = "bad_answer"
	CodeTooLarge    Code = "too_large"
	CodeRefused     Code = "refused"
)

// Failure is a call that gave no usable answer. Its text is ours alone, so it
// may be shown in a room or logged: a provider's own can name the organisation,
// or quote the chat.
type Failure struct {
	Cause Cause
	Code  Code
	text  string
	// limit is what a reply of the cause tooLarge has shown to fit. A zero field is unknown.
	limit budget
}

func (f *Failure) Error() string { return f.text }

func (m *Model) failure(cause Cause, code Code, format string, args ...any) *Failure {
	return &Failure{Cause: cause, Code: code, text: m.provider + " " + fmt.Sprintf(format, args...)}
}

func (m *Model) badAnswer() *Failure {
	return m.failure(BadAnswer, CodeBadAnswer, "gave an answer that was malformed or cut short")
}

func (m *Model) tooLarge(limit budget) *Failure {
	failure := m.failure(tooLarge, CodeTooLarge, "takes no request this large")
	failure.limit = limit
	return failure
}

func (m *Model) badEffort() *Failure {
	return m.failure(Misconfigured, CodeBadEffort, "does not take the reasoning effort %q with %q: change --llm-reasoning-effort, or leave it out", m.effort, m.name)
}

// classify sorts the error that go-openai gave for a request.
func (m *Model) classify(request openai.ChatCompletionRequest, p *prompt, err error) *Failure {
	if r, ok := refusalOf(err); ok {
		if m.learn(request, r) {
			return m.failure(parameterRefused, CodeRefused, "refused a parameter")
		}
		return m.classifyRefusal(r, p)
	}
	_, unreachable := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, openai.ErrReasoningEffortUnsupported):
		return m.badEffort()
	case errors.Is(err, errRedirected):
		return m.failure(Misconfigured, CodeRedirect, "redirects its API, and keys do not follow redirects: set --llm-url to the final address")
	case errors.Is(err, context.DeadlineExceeded):
		return m.failure(Unavailable, CodeTimeout, "did not answer within %s (--llm-timeout)", m.timeoutFor(p))
	case unreachable:
		return m.failure(Unavailable, CodeUnreachable, "cannot be reached: check its address, its certificate and the network")
	default:
		return m.failure(Unavailable, CodeBadReply, "sent a reply that is not a chat completion")
	}
}

func (m *Model) classifyRefusal(r refusal, p *prompt) *Failure {
	keyName, modelAdvice := "SYNAPSE_LLM_KEY", "set --llm-model to one it serves, and check that --llm-url is the API's base (it often ends in /v1)"
	if m.groq {
		keyName, modelAdvice = "GROQ_API_KEY", "set GROQ_LLM_MODEL to one it serves, such as "+DefaultModel
	}
	switch {
	case r.code == "json_validate_failed":
		return m.badAnswer()
	case r.isOutOfCredit():
		return m.failure(Misconfigured, CodeNoCredit, "says that the credit is spent or a spending limit is reached: check the billing of the account that %s belongs to", keyName)
	case r.isBadKey():
		return m.failure(Misconfigured, CodeBadKey, "refused the key (HTTP %d): set %s to one that may use %q", r.status, keyName, m.name)
	case r.status == http.StatusNotFound, r.code == "model_decommissioned", r.code == "model_not_found":
		return m.failure(Misconfigured, CodeNoModel, "has no model %q: %s", m.name, modelAdvice)
	case r.answerLimit(p.answerTokens) > 0:
		return m.tooLarge(budget{answer: r.answerLimit(p.answerTokens)})
	case r.isTooLarge():
		return m.tooLarge(budget{total: p.size() * 3 / 4})
	case r.status == http.StatusTooManyRequests:
		return m.failure(rateLimited, CodeRefused, "asks to wait")
	case r.status == http.StatusBadRequest && r.isAboutFormat():
		return m.failure(Misconfigured, CodeNoJSON, "gives no JSON answers with %q: %s", m.name, modelAdvice)
	case r.status == http.StatusBadRequest && m.effortChosen && r.isAboutEffort():
		return m.badEffort()
	case r.status == http.StatusRequestTimeout, r.status >= statusOverCapacity:
		return m.failure(Unavailable, CodeServerError, "is failing (HTTP %d)", r.status)
	default:
		return m.failure(Refused, CodeRefused, "refused the request (HTTP %d)%s", r.status, r.labels())
	}
}

// statusOverCapacity is Groq's own status for a flex tier that is full.
const statusOverCapacity = 498
