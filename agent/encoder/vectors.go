package encoder

import (
	"context"
	"crypto/sha256"
	"runtime"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// recent holds the vectors of the last sentences read, in 6 MiB. A live room is
// looked at after each pause, and most of those turns were in the look before.
// The key is a digest, so that no room's words are kept here.
var recent, _ = lru.New[[sha256.Size]byte, [width]float32](4096) // New fails only for a size below 1

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// batch is some sentences that one core encodes together.
type batch struct {
	places    []int // among the texts
	sentences [][]int
	tokens    int
}

// vectors encodes each text. If ctx ends, some are left out.
func (m *model) vectors(ctx context.Context, texts []string) [][width]float32 {
	vectors := make([][width]float32, len(texts))
	batches := make(chan batch)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for b := range batches {
				w, results := workspaces.Get().(*workspace), make([][width]float32, len(b.places))
				m.transformer.encode(w, b.sentences, results)
				workspaces.Put(w)
				for i, place := range b.places {
					vectors[place] = results[i]
					recent.Add(sha256.Sum256([]byte(texts[place])), results[i])
				}
			}
		})
	}
	var next batch
	for place := 0; place < len(texts) && ctx.Err() == nil; place++ {
		var known bool
		if vectors[place], known = recent.Get(sha256.Sum256([]byte(texts[place]))); known {
			continue
		}
		ids := m.tokenizer.encode(texts[place])
		if next.tokens+len(ids) > batchTokens {
			batches <- next
			next = batch{}
		}
		next = batch{append(next.places, place), append(next.sentences, ids), next.tokens + len(ids)}
	}
	if next.tokens > 0 {
		batches <- next
	}
	close(batches)
	workers.Wait()
	return vectors
}
