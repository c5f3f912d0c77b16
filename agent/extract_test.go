package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/graphcore"
)

func TestExtractGivesTheSameReadingsEachTimeAndNoneTwice(t *testing.T) {
	first, second := graphcore.NewView(), graphcore.NewView()
	second.Add(chat(t, first, chunk+10)...)
	var progress []Progress
	readings, err := Extract(t.Context(), first, ExtractOptions{Progress: func(p Progress) { progress = append(progress, p) }})
	must(t, err)
	again, err := Extract(t.Context(), second, ExtractOptions{})
	must(t, err)
	want(t, "the same readings", slices.Equal(readings, again), true)
	want(t, "progress", fmt.Sprint(progress), "[builtin: 128 of 138 messages read builtin: 138 of 138 messages read]")
	more, err := Extract(t.Context(), first, ExtractOptions{})
	must(t, err)
	want(t, "readings of a room that was read", len(more), 0)
}

func TestExtractStopsWhenAskedAndKeepsWhatItRead(t *testing.T) {
	view := graphcore.NewView()
	chat(t, view, 4*chunk)
	ctx, stop := context.WithCancel(t.Context())
	readings, err := Extract(ctx, view, ExtractOptions{Progress: func(Progress) { stop() }})
	want(t, "error", errors.Is(err, context.Canceled), true)
	want(t, "readings", len(readings), view.Version())
	want(t, "it stopped early", len(readings) < view.Len(), true)
}

func TestExtractSaysWhenItWaitsForTheRateLimit(t *testing.T) {
	onStage(t, &llmtest.Groq{Plan: llmtest.FreePlan}, func(t *testing.T, s *stage) {
		view := graphcore.NewView()
		chat(t, view, 80)
		var notes string
		_, err := Extract(t.Context(), view, ExtractOptions{Model: s.Model, Progress: func(p Progress) { notes += p.Note }})
		must(t, err)
		want(t, "messages read", states(view)[graphcore.StateRead], 80)
		want(t, "notes: "+notes, strings.Contains(notes, "waiting for the rate limit until"), true)
	})
}

func TestExtractEndsWithTheCauseWhenTheModelIsOfNoUse(t *testing.T) {
	for status, cause := range map[int]llm.Cause{http.StatusUnauthorized: llm.Misconfigured, http.StatusBadGateway: llm.Unavailable} {
		onStage(t, failing(llmtest.Reply{Status: status}, func(*llmtest.Call) bool { return true }), func(t *testing.T, s *stage) {
			view := graphcore.NewView()
			chat(t, view, 3)
			_, err := Extract(t.Context(), view, ExtractOptions{Model: s.Model})
			failure, ok := errors.AsType[*llm.Failure](err)
			want(t, fmt.Sprint("error ", err), ok && failure.Cause == cause, true)
			want(t, "built-in readings", states(view)[graphcore.StateProvisional], 3)
		})
	}
}

func TestTheBuiltInSynthesisIsInTheRoomsLanguage(t *testing.T) {
	points := []llm.Point{
		{Kind: accepted, Text: "A", Against: []string{"B"}},
		{Kind: open, Text: "C?", Others: 4}, {Kind: open, Text: "D?"}, {Kind: open, Text: "E?"},
		{Kind: idea, Text: "F"},
	}
	want(t, "English", plainSynthesis(debateOf(graphcore.Room{}, points)), "Decided: “A” (with dissent). Still open: “C?”; “D?” and 5 more.")
	want(t, "Spanish", plainSynthesis(debateOf(graphcore.Room{Language: "es-MX"}, points)), "Se decidió: “A” (con desacuerdo). Queda abierto: “C?”; “D?” y 5 más.")
	want(t, "an empty room", plainSynthesis(debateOf(graphcore.Room{}, nil)), "")
}

func TestAnOversizedMessageOrAnswerStillGivesAReadingThatFits(t *testing.T) {
	long := "We should keep " + strings.Repeat("very ", 3000) + "old logs"
	nodes := fmt.Sprintf(`{"message":1,"quote":%q,"type":"Claim","name":"keep logs","id":"a"}`, long)
	edges := ""
	for i := range 100 {
		nodes += fmt.Sprintf(`,{"message":1,"quote":"logs","type":"Concept","name":"logs %d","id":"c%d"}`, i, i)
		edges += fmt.Sprintf(`,{"from":"a","type":"SUPPORTS","to":"c%d"}`, i)
	}
	answer := `{"choices":[{"message":{"content":` + strconv.Quote(`{"nodes":[`+nodes+`],"edges":[`+edges[1:]+`]}`) + `}}]}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
	defer server.Close()
	model, err := llm.New(llm.Settings{URL: server.URL, Timeout: time.Minute})
	must(t, err)
	view := graphcore.NewView()
	view.Add(graphcore.Message{Author: "ana", Text: long + ". " + strings.Repeat("x", graphcore.MaxMessageLength)}.Entry())

	readings, err := Extract(t.Context(), view, ExtractOptions{Model: model})
	must(t, err)
	want(t, "readings", len(readings), 2)
	for _, reading := range readings {
		want(t, "it fits", len(reading.Text) <= check.MaxEntrySize, true)
	}
}
