package encoder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

// reference is what PyTorch read and said of testdata/discussion.json.
type reference struct {
	Input                      json.RawMessage
	IDs                        [][]int
	Chances, Targets, SameItem [][]float64
}

func readJSON[T any](t testing.TB, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func readTurns(t testing.TB, path string) (turns []graphcore.Turn) {
	t.Helper()
	for _, turn := range readJSON[struct {
		Turns []struct{ Speaker, Text string }
	}](t, path).Turns {
		turns = append(turns, graphcore.Turn{Author: turn.Speaker, AuthorName: turn.Speaker, Text: turn.Text})
	}
	return turns
}

func TestWeightsAreNotStale(t *testing.T) {
	var trained, current any
	now, _ := json.Marshal(NewInput(readTurns(t, "testdata/discussion.json")))
	if err := errors.Join(json.Unmarshal(now, &current), json.Unmarshal(readJSON[reference](t, "testdata/reference.json").Input, &trained)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(current, trained) {
		t.Error("the model's inputs have changed since it was trained; run task train:look")
	}
	files, _ := filepath.Glob("../../tools/finetune/data/*.jsonl")
	digest := sha256.New()
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		digest.Write(data)
	}
	if !bytes.Equal(digest.Sum(nil), openTensors(weightsFile).bytes("data.sha256")) {
		t.Error("tools/finetune/data has changed since the model was trained; run task train:look")
	}
}

func TestTokensAreThoseOfTraining(t *testing.T) {
	want := readJSON[reference](t, "testdata/reference.json").IDs
	for _, turn := range NewInput(readTurns(t, "testdata/discussion.json")).Turns {
		for _, sentence := range turn.Sentences {
			if got := loadModel().tokenizer.encode(sentence.Text); !slices.Equal(got, want[0]) {
				t.Errorf("%q gives %v, want %v", sentence.Text, got, want[0])
			}
			want = want[1:]
		}
	}
}

func TestScoresAreThoseOfTheTrainedModel(t *testing.T) {
	want := readJSON[reference](t, "testdata/reference.json")
	scores, err := Score(t.Context(), NewInput(readTurns(t, "testdata/discussion.json")))
	if err != nil {
		t.Fatal(err)
	}
	near := func(what string, turn, i int, got float64, want [][]float64) {
		const quantisation = 0.05
		if !(math.Abs(got-want[turn][i]) <= quantisation) {
			t.Errorf("turn %d, %s %d: got %.3f, want %.3f", turn+1, what, i, got, want[turn][i])
		}
	}
	for turn, s := range scores {
		for output, chance := range s.Chance {
			near("output", turn, output, chance, want.Chances)
		}
		for d, pair := range s.Earlier {
			near("target", turn, d, pair.Target, want.Targets)
			near("same item", turn, d, pair.SameItem, want.SameItem)
		}
	}
}

func TestASentenceDoesNotDependOnItsBatch(t *testing.T) {
	m, w := loadModel(), new(workspace)
	sentence := m.tokenizer.encode("Ship it on Friday.")
	var together [2][width]float32
	var alone [1][width]float32
	m.transformer.encode(w, [][]int{m.tokenizer.encode("¿Qué hacemos con esto?"), sentence}, together[:])
	m.transformer.encode(w, [][]int{sentence}, alone[:])
	if alone[0] != together[1] {
		t.Error("the vectors differ")
	}
}

func TestScoreStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Score(ctx, NewInput(readTurns(t, "testdata/discussion.json"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzInput(f *testing.F) {
	for _, turn := range readTurns(f, "testdata/discussion.json") {
		f.Add(turn.AuthorName, turn.Text)
	}
	f.Add("é", string(bytes.Repeat([]byte("€a"), 400))+" \xff. b")
	f.Fuzz(func(t *testing.T, name, text string) {
		in := NewInput([]graphcore.Turn{{Author: "a", AuthorName: name, Text: text}})
		found := in.Turns[0].Sentences
		if len(found) == 0 || len(found) > maxSentences {
			t.Fatalf("%d sentences", len(found))
		}
		for _, sentence := range found {
			if quote := text[sentence.Span.Start:sentence.Span.End]; utf8.ValidString(text) && !utf8.ValidString(quote) {
				t.Errorf("%q is cut inside a character", quote)
			}
			if ids := loadModel().tokenizer.encode(sentence.Text); len(ids) > maxTokens {
				t.Errorf("%d tokens", len(ids))
			}
		}
	})
}

func BenchmarkScore(b *testing.B) {
	in := NewInput(readTurns(b, "../../gold/debates/dev/on-call.json"))
	tokens := 0
	for _, turn := range in.Turns {
		for _, sentence := range turn.Sentences {
			tokens += len(loadModel().tokenizer.encode(sentence.Text))
		}
	}
	for b.Loop() {
		recent.Purge()
		if _, err := Score(b.Context(), in); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*tokens), "µs/token")
}
