package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
)

const emptyAnswer = `{"choices":[{"finish_reason":"stop","message":{"content":"{\"nodes\":[],\"edges\":[]}"}}]}`

// provider is a model on a server that gives each request the status and the
// body that reply chooses. It returns the requests so far too.
func provider(t *testing.T, settings Settings, reply func(llmtest.Request) (int, string)) (*Model, *[]llmtest.Request) {
	var requests []llmtest.Request
	settings.URL = "http://llm.test/v1"
	settings.Transport = transport(func(r *http.Request) (*http.Response, error) {
		var request llmtest.Request
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			return nil, err
		}
		requests = append(requests, request)
		status, body := reply(request)
		return replying(status, nil, body)(r)
	})
	return newModel(t, settings), &requests
}

func TestARefusedParameterIsLeftOutFromThenOn(t *testing.T) {
	model, requests := provider(t, Settings{Model: "my-gpt-oss-deployment"}, func(r llmtest.Request) (int, string) {
		switch {
		case r.MaxTokens != 0:
			return 400, `{"error":{"message":"Use the newer one.","param":"max_tokens","code":"unsupported_parameter"}}`
		case r.Temperature != nil:
			return 400, "{\"error\":{\"message\":\"`temperature` is deprecated for this model.\",\"param\":null}}"
		case r.ReasoningEffort != "":
			return 400, `{"error":{"message":"Unrecognized request argument supplied: reasoning_effort"}}`
		}
		return 200, emptyAnswer
	})
	for range 3 {
		if _, err := read(t, model, manyTurns(1)); err != nil {
			t.Fatal(err)
		}
	}
	if len(*requests) != 6 || (*requests)[5].MaxCompletionTokens == 0 {
		t.Errorf("requests: %+v", *requests)
	}
}

func TestTheChosenReasoningEffortIsSentAndNeverDropped(t *testing.T) {
	model, requests := provider(t, Settings{Model: "plain", ReasoningEffort: "high"}, func(llmtest.Request) (int, string) {
		return 400, `{"error":{"message":"\"plain\" does not support thinking"}}`
	})
	_, err := read(t, model, manyTurns(1))
	if failure, _ := errors.AsType[*Failure](err); failure == nil || failure.Code != CodeBadEffort || (*requests)[0].ReasoningEffort != "high" {
		t.Errorf("%v after %+v", err, *requests)
	}
}

func TestSpentCreditAndABadKeyNeedTheOperator(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		code   Code
	}{
		{429, `{"error":{"message":"x","code":"credit_balance_exhausted"}}`, CodeNoCredit},
		{429, `{"error":{"message":"x","code":"project_spend_limit_exceeded"}}`, CodeNoCredit},
		{429, `{"error":{"message":"x","code":"organization_usage_limit_exceeded"}}`, CodeNoCredit},
		{429, `{"error":{"message":"x","type":"insufficient_quota","code":null}}`, CodeNoCredit},
		{400, `{"error":{"message":"x","code":"blocked_api_access"}}`, CodeNoCredit},
		{400, `[{"error":{"code":400,"message":"Please pass a valid API key","status":"INVALID_ARGUMENT"}}]`, CodeBadKey},
	} {
		model, _ := provider(t, Settings{}, func(llmtest.Request) (int, string) { return c.status, c.body })
		_, err := read(t, model, manyTurns(1))
		if failure, _ := errors.AsType[*Failure](err); failure == nil || failure.Cause != Misconfigured || failure.Code != c.code {
			t.Errorf("%s: %#v", c.body, err)
		}
	}
}

func TestAnAnswerThatIsFiledAsReasoningIsRead(t *testing.T) {
	model, _ := provider(t, Settings{}, func(llmtest.Request) (int, string) {
		return 200, strings.Replace(emptyAnswer, `"content"`, `"content":"","reasoning_content"`, 1)
	})
	if _, err := read(t, model, manyTurns(1)); err != nil {
		t.Error(err)
	}
}

func TestReasoningThatIsNotCountedRunsOutOfRoomOnlyOnce(t *testing.T) {
	model, _ := provider(t, Settings{}, func(r llmtest.Request) (int, string) {
		if r.MaxTokens < 3000 {
			return 200, `{"choices":[{"finish_reason":"length","message":{"content":""}}]}`
		}
		return 200, emptyAnswer
	})
	for i := range 30 {
		if _, err := read(t, model, manyTurns(1)); (err == nil) != (i > 0) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestAPromptThatTheServerCutIsSentAgainSmaller(t *testing.T) {
	long := Batch{New: manyTurns(2)}
	for i := range 1000 {
		long.Known = append(long.Known, claim(fmt.Sprint("The option is number ", i), ""))
	}
	for _, context := range []int{1500, 2048, 4096} {
		whole := false
		model, requests := provider(t, Settings{Context: 9000}, func(r llmtest.Request) (int, string) {
			tokens := (len(r.Messages[0].Content) + len(r.Messages[1].Content)) / 4
			whole = tokens <= context
			return 200, fmt.Sprintf(`{"usage":{"prompt_tokens":%d},%s`, min(tokens, context), emptyAnswer[1:])
		})
		for range 3 {
			if _, _, err := model.Read(t.Context(), Call{}, func() Batch { return long }); err != nil || !whole {
				t.Errorf("a context of %d: error %v, read whole: %v", context, err, whole)
			}
		}
		if len(*requests) != 4 {
			t.Errorf("a context of %d took %d requests", context, len(*requests))
		}
	}
}

func TestALimitOnOutputTokensShrinksOnlyTheAnswer(t *testing.T) {
	model, requests := provider(t, Settings{}, func(r llmtest.Request) (int, string) {
		if r.MaxTokens > 1000 {
			return 429, `{"error":{"message":"Request too large on output tokens per minute (OTPM): Limit 1000, Requested 1900","code":"rate_limit_exceeded"}}`
		}
		return 200, emptyAnswer
	})
	if _, err := read(t, model, manyTurns(5)); err != nil || len(*requests) != 2 || model.queue.budget().total != firstCeiling {
		t.Errorf("error %v after %d requests, with a budget of %+v", err, len(*requests), model.queue.budget())
	}
}

func TestAResetInBareSecondsIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		header := http.Header{"X-Ratelimit-Limit-Tokens": {"8000"}, "X-Ratelimit-Remaining-Tokens": {"0"}, "X-Ratelimit-Reset-Tokens": {"42"}}
		model, start := newModel(t, Settings{URL: "http://llm.test/v1", Transport: replying(200, header, emptyAnswer)}), time.Now()
		for range 2 {
			if _, err := read(t, model, manyTurns(1)); err != nil {
				t.Fatal(err)
			}
		}
		if time.Since(start) < 10*time.Second {
			t.Errorf("the second call went after %s of simulated time", time.Since(start))
		}
	})
}

func TestRepeatedTimeoutsGiveAWarningThatOutlastsASuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		model := newModel(t, Settings{GroqKey: llmtest.Key, Transport: &llmtest.Groq{Script: func(*llmtest.Call) llmtest.Reply {
			return llmtest.Reply{Hang: calls <= manyTimeouts}
		}}})
		for calls = 1; calls < 20; calls++ {
			_, _ = read(t, model, manyTurns(1))
			if hold, _ := model.Hold(); hold.TimingOut != (calls >= manyTimeouts && calls < manyTimeouts+recentCalls) {
				t.Errorf("after call %d: %+v", calls, hold)
			}
		}
	})
}
