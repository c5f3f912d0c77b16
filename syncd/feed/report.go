package feed

import (
	"slices"

	"github.com/synapse-rooms/synapse/api"
)

// timedMessages is how many of the latest messages the percentiles cover.
const timedMessages = 10_000

// totals are the figures of all agents since this node started.
type totals struct{ api.Figures }

func (t *totals) add(figures api.Figures) {
	addDeltas(&t.Builtin, figures.Builtin)
	addDeltas(&t.Model, figures.Model)
	t.Batches += figures.Batches
	t.FailedBatches += figures.FailedBatches
	t.Tokens += figures.Tokens
}

func addDeltas(total *api.Deltas, more api.Deltas) {
	total.Count += more.Count
	total.NonEmpty += more.NonEmpty
	all := append(total.LatenciesMs, more.LatenciesMs...)
	total.LatenciesMs = all[max(len(all)-timedMessages, 0):]
}

func (f *Feed) report() api.Report {
	f.mu.Lock()
	figures := f.totals.Figures
	figures.Builtin.LatenciesMs = slices.Clone(figures.Builtin.LatenciesMs)
	figures.Model.LatenciesMs = slices.Clone(figures.Model.LatenciesMs)
	report := api.Report{WaitingRooms: len(f.noticed) + len(f.behind) + len(f.owed)}
	for id, agent := range f.agents {
		if f.alive(id) {
			report.Agents++
			report.Backlog += agent.backlog
		}
	}
	f.mu.Unlock()
	report.Builtin, report.Model = summarize(figures.Builtin), summarize(figures.Model)
	report.Batches, report.FailedShare = figures.Batches, share(figures.FailedBatches, figures.Batches)
	report.Tokens = figures.Tokens
	return report
}

// summarize sorts the latencies in place. Its percentiles are by nearest rank.
func summarize(deltas api.Deltas) api.ExtractorReport {
	times := deltas.LatenciesMs
	report := api.ExtractorReport{Deltas: deltas.Count, NonEmptyShare: share(deltas.NonEmpty, deltas.Count), Timed: len(times)}
	if len(times) > 0 {
		slices.Sort(times)
		report.P50Ms, report.P95Ms = times[(len(times)*50-1)/100], times[(len(times)*95-1)/100]
	}
	return report
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
