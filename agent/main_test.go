package agent

import (
	"fmt"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/agent/llm/llmtest"
	"github.com/synapse-rooms/synapse/graphcore"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == childArgument {
		runChild(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// modelOn returns a model whose calls reach groq in memory; nil gives none.
func modelOn(t testing.TB, groq *llmtest.Groq, changes ...func(*llm.Settings)) *llm.Model {
	t.Helper()
	if groq == nil {
		return nil
	}
	settings := llm.Settings{GroqKey: llmtest.Key, Transport: groq}
	for _, change := range changes {
		change(&settings)
	}
	model, err := llm.New(settings)
	must(t, err)
	return model
}

// line is the nth of any number of different messages that each make a claim.
func line(n int) string {
	things := []string{"the cache", "the queue", "the index", "the backup job", "the login page"}
	return fmt.Sprintf("We should rewrite %s before release %d.", things[n%len(things)], n)
}

// say adds a message to view, and returns it.
func say(t testing.TB, view *graphcore.View, author, text string) graphcore.Entry {
	t.Helper()
	message, err := view.NewMessage(author, time.Now().UnixMilli(), text, "")
	must(t, err)
	view.Add(message.Entry())
	return message.Entry()
}

// chat adds count messages to view, and returns them.
func chat(t testing.TB, view *graphcore.View, count int) (entries []graphcore.Entry) {
	t.Helper()
	for range count {
		entries = append(entries, say(t, view, fmt.Sprint("member", view.Len()%3), line(view.Len())))
	}
	return entries
}

// readWithoutLook adds count messages to view with built-in readings, as a room from before looks has them.
func readWithoutLook(t testing.TB, view *graphcore.View, count int) []graphcore.Entry {
	t.Helper()
	entries := chat(t, view, count)
	p := newPipeline(nil, view, &figures{})
	p.now = func() int64 { return 0 }
	for _, reading := range p.readBuiltin() {
		entries = append(entries, reading.entry)
	}
	return entries
}

func review(t testing.TB, view *graphcore.View, r graphcore.Review) graphcore.Entry {
	t.Helper()
	r, err := view.NewReview("member0", time.Now().UnixMilli(), r)
	must(t, err)
	return r.Entry()
}

func states(view *graphcore.View) map[graphcore.MessageState]int {
	counts := map[graphcore.MessageState]int{}
	for _, message := range view.Messages() {
		counts[message.State]++
	}
	return counts
}
