package agent

import (
	"sync"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
)

// maxLatencies bounds what piles up between two polls.
const maxLatencies = 5000

// figures gathers what the next poll reports. It is safe for concurrent use.
type figures struct {
	mu  sync.Mutex
	all api.Figures
}

func (f *figures) countReadings(readings []written, now int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, reading := range readings {
		var deltas *api.Deltas
		switch reading.kind {
		case graphcore.KindBuiltin, graphcore.KindProvisional:
			deltas = &f.all.Builtin
		case graphcore.KindModel:
			deltas = &f.all.Model
		default:
			continue
		}
		deltas.Count++
		if !reading.empty {
			deltas.NonEmpty++
		}
		for _, sent := range reading.sent {
			if len(deltas.LatenciesMs) < maxLatencies {
				// A sender's clock may be ahead of ours.
				deltas.LatenciesMs = append(deltas.LatenciesMs, max(now-sent, 0))
			}
		}
	}
}

func (f *figures) countBatch(failed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.all.Batches++
	if failed {
		f.all.FailedBatches++
	}
}

// take returns the figures since the last take.
func (f *figures) take() api.Figures {
	f.mu.Lock()
	defer f.mu.Unlock()
	taken := f.all
	f.all = api.Figures{}
	return taken
}
