package llm

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/graphcore"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newModel(t *testing.T, settings Settings) *Model {
	t.Helper()
	if settings.Transport == nil {
		t.Fatal("a test must not reach the network")
	}
	model, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func turns(texts ...string) (all []graphcore.Turn) {
	for i, text := range texts {
		all = append(all, graphcore.Turn{ID: fmt.Sprint("m", i+1), AuthorName: "Ana", Text: text})
	}
	return all
}

func manyTurns(count int) []graphcore.Turn {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf("We should rewrite part %d of the system.", i)
	}
	return turns(texts...)
}

func read(t *testing.T, model *Model, batch []graphcore.Turn) (int, error) {
	sent, _, err := model.Read(t.Context(), Call{}, func() Batch { return Batch{New: batch} })
	return len(sent), err
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func replying(status int, header http.Header, body string) transport {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func TestARequestKeepsGroqsRules(t *testing.T) {
	groq := &llmtest.Groq{Plan: llmtest.FreePlan}
	model := newModel(t, Settings{GroqKey: llmtest.Key, Transport: groq})
	_, errRead := read(t, model, manyTurns(3))
	_, errSummary := model.Summarize(t.Context(), Call{}, Debate{Points: []Point{{Kind: "open question", Text: "Why?"}}})
	if err := errors.Join(errRead, errSummary); err != nil {
		t.Fatal(err)
	}
	for _, call := range groq.Calls() {
		if !call.ResponseFormat.JSONSchema.Strict || call.ReasoningEffort != "low" || call.Temperature == nil || call.MaxCompletionTokens == 0 || call.MaxTokens != 0 {
			t.Errorf("request: %+v", call.Request)
		}
	}
	if model.Tokens() == 0 {
		t.Error("no tokens were counted")
	}
}

func TestTheStandInRefusesASchemaThatIsNotStrict(t *testing.T) {
	model := newModel(t, Settings{GroqKey: llmtest.Key, Transport: &llmtest.Groq{}})
	for _, schema := range []string{
		strings.Replace(summarySchema, `"required":["summary"],`, "", 1),
		strings.Replace(summarySchema, `"additionalProperties":false,`, "", 1),
		strings.Replace(summarySchema, `"type":"string"`, `"type":"string","maxLength":9`, 1),
	} {
		err := model.call(t.Context(), Call{}, func(budget) *prompt { return &prompt{schema: []byte(schema), answerTokens: 99} }, func([]byte) bool { return true })
		if failure, _ := errors.AsType[*Failure](err); failure == nil || failure.Cause != Refused {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

func TestAnotherServerGetsItsOwnKeyAndMaxTokens(t *testing.T) {
	for _, key := range []string{"", llmtest.Key} {
		groq := &llmtest.Groq{}
		server := httptest.NewServer(groq)
		model := newModel(t, Settings{GroqKey: "gsk_secret", URL: server.URL + "/v1/", Key: key, Transport: server.Client().Transport})
		_, err := read(t, model, manyTurns(1))
		server.Close()
		call := groq.Calls()[0]
		if (err == nil) != (key != "") || strings.Contains(fmt.Sprint(call.Header), "gsk_secret") || call.MaxTokens == 0 || call.MaxCompletionTokens != 0 {
			t.Errorf("key %q: error %v, header %v, request %+v", key, err, call.Header, call.Request)
		}
	}
}

func TestTheGroqKeyGoesToGroqAlone(t *testing.T) {
	for url, gets := range map[string]bool{
		"": true, groqURL: true,
		"http://api.groq.com/openai/v1": false, "https://api.groq.com.example.test/v1": false, "https://api.groq.com@example.test/v1": false,
	} {
		var sent []string
		redirect := replying(http.StatusTemporaryRedirect, http.Header{"Location": {"https://other.api.groq.com/v1/chat/completions"}}, "")
		model := newModel(t, Settings{GroqKey: "gsk_secret", URL: url, Transport: transport(func(r *http.Request) (*http.Response, error) {
			sent = append(sent, r.Header.Get("Authorization"))
			return redirect(r)
		})})
		_, err := read(t, model, manyTurns(1))
		if len(sent) != 1 || (sent[0] == "Bearer gsk_secret") != gets || !strings.Contains(err.Error(), "redirect") {
			t.Errorf("%q: sent %q, error %v", url, sent, err)
		}
	}
}

func TestBadSettingsAreRefusedWithTheFlagToChange(t *testing.T) {
	for flag, settings := range map[string]Settings{
		"--llm-url":     {URL: "localhost:11434"},
		"--llm-context": {GroqKey: "k", Context: 100},
		"--llm-timeout": {GroqKey: "k", Timeout: -time.Second},
	} {
		if _, err := New(settings); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: %v", flag, err)
		}
	}
	if model, err := New(Settings{Key: "k", Model: "m"}); model != nil || err != nil {
		t.Errorf("with no provider: %v, %v", model, err)
	}
}

func TestEachFailureHasItsCauseAndNoneOfTheProvidersText(t *testing.T) {
	scripted := func(reply llmtest.Reply) Settings {
		return Settings{GroqKey: llmtest.Key, Transport: &llmtest.Groq{Script: func(*llmtest.Call) llmtest.Reply { return reply }}}
	}
	raw := func(status int, body string) Settings {
		return Settings{GroqKey: llmtest.Key, Transport: replying(status, nil, body)}
	}
	for name, c := range map[string]struct {
		Settings
		cause Cause
		says  string
	}{
		"wrong key":        {Settings{GroqKey: "wrong", Transport: &llmtest.Groq{}}, Misconfigured, "GROQ_API_KEY"},
		"unknown model":    {Settings{GroqKey: llmtest.Key, Model: "nope", Transport: &llmtest.Groq{}}, Misconfigured, `no model "nope": set GROQ_LLM_MODEL`},
		"retired model":    {Settings{GroqKey: llmtest.Key, Model: llmtest.RetiredModel, Transport: &llmtest.Groq{}}, Misconfigured, "such as " + DefaultModel},
		"wrong path":       {Settings{URL: "http://llm.test", Key: llmtest.Key, Transport: &llmtest.Groq{}}, Misconfigured, "/v1"},
		"no JSON at all":   {scripted(llmtest.Reply{Status: 400, Message: "does not support response format"}), Misconfigured, "no JSON"},
		"endless thinking": {Settings{GroqKey: llmtest.Key, Transport: &llmtest.Groq{Reasoning: 9000}}, BadAnswer, "cut short"},
		"cut short":        {scripted(llmtest.Reply{Content: `{"nodes":[{"message":1,"quote":"We"},{"mess`}), BadAnswer, "cut short"},
		"other JSON":       {scripted(llmtest.Reply{Content: `{"poem":"cats"}`}), BadAnswer, "malformed"},
		"498":              {scripted(llmtest.Reply{Status: 498}), Unavailable, "498"},
		"500":              {scripted(llmtest.Reply{Status: 500}), Unavailable, "500"},
		"503":              {scripted(llmtest.Reply{Status: 503}), Unavailable, "503"},
		"502 as a page":    {raw(502, "<html>"+llmtest.Organization), Unavailable, "502"},
		"200 with error":   {scripted(llmtest.Reply{Status: 200, Message: "overloaded"}), Unavailable, "no answer"},
		"200 as a page":    {raw(200, "<html>"), Unavailable, "not a chat completion"},
		"endless reply":    {raw(200, `{"id":"`+strings.Repeat("x", maxReply)+`"}`), Unavailable, "not a chat completion"},
		"unknown refusal":  {raw(400, `{"error":{"message":"No","code":"unsupported_value","param":"messages"}}`), Refused, "(HTTP 400), code unsupported_value, parameter messages"},
		"telling code":     {scripted(llmtest.Reply{Status: 400, Code: llmtest.Organization}), Refused, "400"},
		"timeout":          {scripted(llmtest.Reply{Hang: true}), Unavailable, "within 7s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := read(t, newModel(t, c.Settings), manyTurns(1))
			failure, _ := errors.AsType[*Failure](err)
			if failure == nil || failure.Cause != c.cause || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), llmtest.Organization) {
				t.Errorf("%s: %#v", name, err)
			}
		})
	}
}

func TestAModelWithoutSchemasIsAskedForAJSONObjectFromThenOn(t *testing.T) {
	groq := &llmtest.Groq{}
	model := newModel(t, Settings{GroqKey: llmtest.Key, Model: llmtest.PlainModel, Transport: groq})
	for range 3 {
		if _, err := read(t, model, manyTurns(1)); err != nil {
			t.Fatal(err)
		}
	}
	if refused := groq.Count(http.StatusBadRequest); refused != 1 {
		t.Errorf("%d calls were refused", refused)
	}
}

func TestAModelThatReasonsAtLengthIsPaidTwiceOnlyOnce(t *testing.T) {
	// Known nodes fill whatever room a call has to spare.
	full := Batch{New: manyTurns(2)}
	for i := range 1000 {
		full.Known = append(full.Known, claim(fmt.Sprint("The option is number ", i), ""))
	}
	synctest.Test(t, func(t *testing.T) {
		model := newModel(t, Settings{GroqKey: llmtest.Key, Transport: &llmtest.Groq{Plan: llmtest.FreePlan, Reasoning: 3000}})
		for i := range 6 {
			if _, _, err := model.Read(t.Context(), Call{Retry: i == 1}, func() Batch { return full }); (err == nil) != (i > 0) {
				t.Errorf("call %d: %v", i, err)
			}
		}
	})
}

func TestARequestThatIsTooLargeIsSentSmallerWithoutWaiting(t *testing.T) {
	tooLarge := func(reply llmtest.Reply) *llmtest.Groq {
		return &llmtest.Groq{Script: func(c *llmtest.Call) llmtest.Reply {
			if len(c.Data.New) > 10 {
				return reply
			}
			return llmtest.Reply{}
		}}
	}
	for name, groq := range map[string]*llmtest.Groq{
		"413":       {Plan: llmtest.Plan{TokensPerMinute: 4000}},
		"429":       tooLarge(llmtest.Reply{Status: 429, Code: "rate_limit_exceeded", Message: "Request too large for model", RetryAfter: time.Hour}),
		"llama.cpp": tooLarge(llmtest.Reply{Status: 400, Message: "request (5000 tokens) exceeds the available context size"}),
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			sent, err := read(t, newModel(t, Settings{GroqKey: llmtest.Key, Transport: groq}), manyTurns(100))
			if calls := groq.Calls(); err != nil || sent == 0 || sent >= len(calls[0].Data.New) || time.Since(start) > time.Second {
				t.Errorf("%s: sent %d after %s: %v", name, sent, time.Since(start), err)
			}
		})
	}
}

func TestTheLongestMessageFitsTheFreePlanWhole(t *testing.T) {
	groq := &llmtest.Groq{Plan: llmtest.FreePlan, Reasoning: 500}
	long := strings.Repeat("word ", graphcore.MaxMessageLength/5)
	if _, err := read(t, newModel(t, Settings{GroqKey: llmtest.Key, Transport: groq}), turns(long, "next")); err != nil {
		t.Fatal(err)
	}
	if sent := groq.Calls()[0].Data.New; len(sent) != 1 || sent[0].Text != long {
		t.Errorf("%d messages were sent, the first of %d bytes", len(sent), len(sent[0].Text))
	}
}

func TestManyRoomsShareALimitWithNoStormAndLittleWaste(t *testing.T) {
	windows, fewRequests := llmtest.FreePlan, llmtest.Plan{RequestsPerDay: 25}
	windows.Windows = true
	for name, c := range map[string]struct {
		plan    llmtest.Plan
		refused int
		within  time.Duration
	}{
		"free plan":           {llmtest.FreePlan, 0, 16 * time.Minute},
		"fixed windows":       {windows, 2, 22 * time.Minute},
		"paid plan":           {llmtest.Plan{TokensPerMinute: 250_000}, 0, 10 * time.Second},
		"a minute's requests": {llmtest.Plan{RequestsPerMinute: 10}, 80, 4 * time.Minute},
		"daily cap":           {fewRequests, 0, 16 * time.Hour},
		"daily tokens":        {llmtest.Plan{TokensPerMinute: 8000, TokensPerDay: 30_000}, 20, 24 * time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			groq := &llmtest.Groq{Plan: c.plan, Latency: 2 * time.Second}
			model, start := newModel(t, Settings{GroqKey: llmtest.Key, Transport: groq}), time.Now()
			var rooms sync.WaitGroup
			var failed atomic.Int32
			for range 20 {
				rooms.Go(func() {
					for range 2 {
						if _, err := read(t, model, manyTurns(3)); err != nil {
							failed.Add(1)
						}
					}
				})
			}
			rooms.Wait()
			if refused := groq.Count(http.StatusTooManyRequests); failed.Load() > 0 || refused > c.refused || time.Since(start) > c.within {
				t.Errorf("%s: %d failed and %d were refused, in %s", name, failed.Load(), refused, time.Since(start))
			}
		})
	}
}
