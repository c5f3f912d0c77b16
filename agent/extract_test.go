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
	"testing/synctest"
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
	want(t, "progress", fmt.Sprint(progress[1:3]), "[builtin: 128 of 138 messages read builtin: second look, 0 of 138 messages]")
	want(t, "messages with no look", first.UnlookedCount(graphcore.KindBuiltinLook), 0)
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
		chat(t, view, 400)
		var notes string
		_, err := Extract(t.Context(), view, ExtractOptions{Model: s.Model, Progress: func(p Progress) { notes += p.Note }})
		must(t, err)
		want(t, "messages read", states(view)[graphcore.StateRead], 400)
		want(t, "notes: "+notes, strings.Contains(notes, "waiting for the rate limit until"), true)
	})
}

func TestAWaitUntilAnotherDayShowsItsDate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		now, tomorrow := time.Now(), time.Now().Add(24*time.Hour)
		want(t, "today", timeAndDay(now), now.Format(time.TimeOnly))
		want(t, "tomorrow", timeAndDay(tomorrow), tomorrow.Format(time.DateTime))
	})
}

func TestExtractEndsWithTheCauseWhenTheModelIsOfNoUse(t *testing.T) {
	for status, cause := range map[int]llm.Cause{http.StatusUnauthorized: llm.Misconfigured, http.StatusPaymentRequired: llm.Misconfigured, http.StatusBadGateway: llm.Unavailable} {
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
		{Kind: action, Text: "G", Owner: "Ana"},
		{Kind: open, Text: "C?", Others: 4}, {Kind: open, Text: "D?"}, {Kind: open, Text: "E?"},
		{Kind: idea, Text: "F"},
	}
	want(t, "English", plainSynthesis(debateOf(graphcore.Room{}, points)), "Decided: “A” (with dissent). To do: “G” (Ana). Still open: “C?”; “D?” and 5 more.")
	want(t, "Spanish", plainSynthesis(debateOf(graphcore.Room{Language: "es-MX"}, points)), "Se decidió: “A” (con desacuerdo). Por hacer: “G” (Ana). Queda abierto: “C?”; “D?” y 5 más.")
	want(t, "an empty room", plainSynthesis(debateOf(graphcore.Room{}, nil)), "")
}

func TestAnOversizedMessageOrAnswerStillGivesAReadingThatFits(t *testing.T) {
	long := "We should keep " + strings.Repeat("very ", 3000) + "old logs"
	actions := strings.Repeat(fmt.Sprintf(`,{"n":1,"quote":%q,"task":"Keep the logs"}`, long), 100)
	answer := `{"choices":[{"message":{"content":` + strconv.Quote(`{"points":[],"actions":[`+actions[1:]+`]}`) + `}}]}`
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
