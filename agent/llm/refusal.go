package llm

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// refusal is a provider's error reply. Its message may name the organisation or
// quote the chat, so it is only searched, and never shown or logged.
type refusal struct {
	status                     int
	code, kind, param, message string // the message is in lower case
}

// refusalOf reports false if err is not a reply with an error status.
func refusalOf(err error) (refusal, bool) {
	if other, ok := errors.AsType[*openai.RequestError](err); ok {
		// Gemini puts its error in an array.
		var list []openai.ErrorResponse
		if json.Unmarshal(other.Body, &list) == nil && len(list) > 0 && list[0].Error != nil {
			return newRefusal(other.HTTPStatusCode, list[0].Error), true
		}
		return refusal{status: other.HTTPStatusCode, message: strings.ToLower(string(other.Body))}, true
	}
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		return newRefusal(api.HTTPStatusCode, api), true
	}
	return refusal{}, false
}

func newRefusal(status int, api *openai.APIError) refusal {
	r := refusal{status: status, kind: api.Type, message: strings.ToLower(api.Message)}
	r.code, _ = api.Code.(string)
	if api.Param != nil {
		r.param = *api.Param
	}
	return r
}

// says reports whether the message holds any of the phrases.
func (r refusal) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.message, phrase) })
}

func (r refusal) names(parameter string) bool { return r.param == parameter || r.says(parameter) }

func (r refusal) isUnsupported() bool {
	return r.code == "unsupported_parameter" || r.says("unsupported", "not supported")
}

func (r refusal) isAboutFormat() bool { return r.names("response_format") || r.says("response format") }

func (r refusal) isAboutEffort() bool {
	return r.names("reasoning_effort") || r.says("reasoning effort", "support thinking")
}

func (r refusal) isBadKey() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden ||
		r.status == http.StatusBadRequest && r.says("api key", "api_key")
}

// isOutOfCredit tells a spent balance or a spending cap from a rate limit, which
// has the same status but ends by itself.
func (r refusal) isOutOfCredit() bool {
	return r.status == http.StatusPaymentRequired || slices.ContainsFunc([]string{r.code, r.kind}, func(name string) bool {
		return strings.HasSuffix(name, "spend_limit_exceeded") || slices.Contains([]string{
			"insufficient_quota", "credit_balance_exhausted", "organization_usage_limit_exceeded", "blocked_api_access",
		}, name)
	})
}

func (r refusal) isTooLarge() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.code == "context_length_exceeded" ||
		r.status == http.StatusTooManyRequests && r.says("request too large") ||
		r.status == http.StatusBadRequest && r.says("context size", "context length")
}

var statedLimit = regexp.MustCompile(`limit:? (\d+)`)

// answerLimit is the most tokens to ask for, if a request for so many broke a
// limit on output tokens a minute that no wait would cure. Otherwise it is zero.
func (r refusal) answerLimit(asked int) int {
	if !r.says("otpm", "output tokens per minute") {
		return 0
	}
	if stated := statedLimit.FindStringSubmatch(r.message); stated != nil {
		if limit, _ := strconv.Atoi(stated[1]); limit > 0 && limit < asked {
			return limit
		}
	}
	if r.isTooLarge() {
		return asked * 3 / 4
	}
	return 0
}

// identifier is an API's own name for an error or a field. It is too plain to hold
// an organisation's id or a line of chat.
var identifier = regexp.MustCompile(`^[a-z_.]{1,40}$`)

// labels are all that tells an operator why an unknown refusal was made.
func (r refusal) labels() string {
	text := ""
	if identifier.MatchString(r.code) {
		text += ", code " + r.code
	}
	if identifier.MatchString(r.param) {
		text += ", parameter " + r.param
	}
	return text
}
