package hub

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	changes, bytes, snapshots prometheus.Counter
	storing                   prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer, open, damaged func() int) metrics {
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "synapse_open_documents", Help: "Documents in memory."},
		func() float64 { return float64(open()) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "synapse_damaged_documents", Help: "Documents whose stored changes are damaged."},
		func() float64 { return float64(damaged()) })
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	return metrics{
		changes:   counter("synapse_changes_total", "Changes that this node checked and stored."),
		bytes:     counter("synapse_change_bytes_total", "Bytes of those changes."),
		snapshots: counter("synapse_snapshots_total", "Snapshots made."),
		storing: with.NewHistogram(prometheus.HistogramOpts{
			Name: "synapse_store_seconds", Help: "Time from a change's check until it is durable, sampled.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2, 14),
		}),
	}
}

// stored counts a durable change. A document times one change at a time, from
// timedFrom, which stored then clears.
func (m metrics) stored(size int, timedFrom *time.Time) {
	m.changes.Inc()
	m.bytes.Add(float64(size))
	if !timedFrom.IsZero() {
		m.storing.Observe(time.Since(*timedFrom).Seconds())
		*timedFrom = time.Time{}
	}
}
