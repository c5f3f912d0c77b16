package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type turn struct{ Speaker, Text string }

// talk is what people say in the rooms that have real entries.
type talk struct {
	// source says where it is from, for a table's heading.
	source string
	turns  []turn
}

// readTalk reads the English discussions in a folder's .json and .jsonl files, one
// after another. With no folder it reads the debates that the extractor is tuned on.
func readTalk(root, folder string) (t talk, err error) {
	t.source = "the discussions in the folder " + filepath.Base(folder)
	if folder == "" {
		t.source, folder = "the debates in gold/debates/dev", filepath.Join(root, "gold", "debates", "dev")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return t, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
			var discussion struct {
				Language string
				Turns    []turn
			}
			if err := decoder.Decode(&discussion); err != nil {
				return t, fmt.Errorf("%s: %w", path, err)
			}
			if discussion.Language == "en" {
				t.turns = append(t.turns, discussion.Turns...)
			}
		}
	}
	if len(t.turns) == 0 {
		return t, fmt.Errorf(`%s has no discussion of the form {"language": "en", "turns": [{"speaker", "text"}]}`, folder)
	}
	return t, nil
}

// take returns so many turns, each of one line. Once the talk runs out, it repeats with
// half of its long words swapped, since the same words again would add nothing to the graph.
func (t talk) take(n int) (turns []turn) {
	isShort := func(word string) bool { return len(word) < 7 || strings.ContainsAny(word, ".,:;?!") }
	var long []string
	for _, said := range t.turns {
		long = append(long, slices.DeleteFunc(strings.Fields(said.Text), isShort)...)
	}
	const mostWords = 1000 // A message has a limit.
	random := rand.New(rand.NewPCG(1, 2))
	for at := range n {
		said := t.turns[at%len(t.turns)]
		words := strings.Fields(said.Text)
		for i, word := range words {
			if at >= len(t.turns) && !isShort(word) && random.IntN(2) == 0 {
				words[i] = long[random.IntN(len(long))]
			}
		}
		turns = append(turns, turn{said.Speaker, strings.Join(words[:min(len(words), mostWords)], " ")})
	}
	return turns
}
