package look_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/agent/builtin/look"
	"github.com/synapse-rooms/synapse/gold"
)

// BenchmarkRead looks at rooms made of the labelled debates' turns. A random
// word goes into each sentence, so that no vector comes from the encoder's cache.
func BenchmarkRead(b *testing.B) {
	var lines []string
	files, _ := filepath.Glob("../../../gold/debates/extra/*.json")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		debates, err := gold.Parse(data)
		if err != nil {
			b.Fatal(err)
		}
		for _, turn := range debates[0].Turns {
			lines = append(lines, turn.Speaker+": "+turn.Text)
		}
	}
	for _, size := range []int{300, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				r := newRoom("en")
				for i := range size {
					word := fmt.Sprint(" ", rand.IntN(1000))
					r.say(strings.NewReplacer(". ", word+". ", "? ", word+"? ").Replace(strings.TrimRight(lines[i%len(lines)], ".")) + word)
				}
				b.StartTimer()
				for from := 0; from < size; from += look.Stretch {
					start, to := max(0, from-look.Context), min(size, from+look.Stretch)
					turns, first := r.Turns(start, to+look.Context), r.FirstFindings(start, to+look.Context)
					if _, err := look.Read(b.Context(), "en", turns, from-start, to-start, first); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
