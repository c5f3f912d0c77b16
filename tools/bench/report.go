package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// leftOut is the Failure of a trial that was not run.
const leftOut = "left out"

// result is one trial's figures. Durations are nanoseconds in JSON.
type result struct {
	Load, Server string
	// Failure is why the trial did not finish. It then has no figures.
	Failure string `json:",omitempty"`
	// Units is the number of messages or joins.
	Units    int
	Elapsed  time.Duration
	P50, P99 time.Duration
	// CPU is the server's. BusyCPU leaves out what it did after the last delivery.
	CPU, BusyCPU, GeneratorCPU time.Duration
	NATSCPU                    time.Duration `json:",omitempty"`
	Bytes, Memory, Anonymous   int64
	ConnectionMemory           int64 `json:",omitempty"`
	SavedSize                  int   `json:",omitempty"`

	latencies []time.Duration
}

func (r result) cpuEach() float64    { return r.CPU.Seconds() / float64(r.Units) }
func (r result) throughput() float64 { return float64(r.Units) / r.Elapsed.Seconds() }
func (r result) bytesEach() float64  { return float64(r.Bytes) / float64(r.Units) }

// cores is how many the server kept busy.
func (r result) cores() float64 { return r.BusyCPU.Seconds() / r.Elapsed.Seconds() }

// saturated holds where the server's own work, and not waiting, set the pace.
func (r result) saturated() bool { return r.cores() >= 0.8 }

func (r result) throttled(l load) bool { return r.Server == stockName && l.relays && !r.saturated() }

func (r result) cells(l load) []string {
	mark, cpu := "", seconds(r.cpuEach())
	memory := fmt.Sprintf("%s (%s)", size(float64(r.Memory)), size(float64(r.Anonymous)))
	if r.throttled(l) {
		mark = " †"
	}
	if r.NATSCPU > 0 {
		cpu += fmt.Sprintf(" (%.0f%% NATS)", 100*r.NATSCPU.Seconds()/r.CPU.Seconds())
	}
	traffic := size(r.bytesEach())
	if l.withAgent {
		traffic = "" // Go peers' bytes are not counted.
	}
	if l.name == idleLoad {
		memory += ", " + size(float64(r.ConnectionMemory)) + " each"
	}
	return []string{
		r.Server, figure(r.throughput()), seconds(r.P50.Seconds()) + mark, seconds(r.P99.Seconds()) + mark,
		cpu, traffic, memory, fmt.Sprintf("%.2f, %.2f", r.cores(), r.GeneratorCPU.Seconds()/r.Elapsed.Seconds()),
	}
}

type results []result

// find gives a trial that finished.
func (all results) find(load, server string) (result, bool) {
	i := slices.IndexFunc(all, func(r result) bool { return r.Load == load && r.Server == server && r.Failure == "" })
	if i < 0 {
		return result{}, false
	}
	return all[i], true
}

func writeRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

// writeHead aligns the columns after the first left ones to the right.
func writeHead(w io.Writer, left int, cells ...string) {
	writeRow(w, cells...)
	writeRow(w, append(slices.Repeat([]string{"---"}, left), slices.Repeat([]string{"---:"}, len(cells)-left)...)...)
}

func writeTable(w io.Writer, chosen []load, all results) {
	writeHead(w, 2, "Load", "Server", "A second", "p50", "p99", "CPU each", "Bytes each", "Memory (anonymous)", "Cores: server, generator")
	var notes []string
	throttled := false
	for _, l := range chosen {
		title := fmt.Sprintf("%s (each %s)", l.title, l.unit)
		for _, r := range all {
			if r.Load != l.name {
				continue
			}
			if r.Failure == leftOut {
				writeRow(w, title, r.Server, leftOut, "", "", "", "", "", "")
			} else if r.Failure != "" {
				writeRow(w, title, r.Server, "did not finish", "", "", "", "", "", "")
				notes = append(notes, fmt.Sprintf("- %s did not finish `%s`. It was %s.", r.Server, l.name, strings.Join(strings.Fields(r.Failure), " ")))
			} else {
				throttled = throttled || r.throttled(l)
				writeRow(w, append([]string{title}, r.cells(l)...)...)
			}
			title = ""
		}
	}
	if throttled {
		fmt.Fprint(w, "\n† The stock server had CPU to spare. Its throttle, one sync in 100 ms for each document, sets this latency: compare its CPU.\n")
	}
	if len(notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	}
}

// figure has three significant digits at most.
func figure(x float64) string {
	if x == 0 {
		return "0"
	}
	digits := 2 - int(math.Floor(math.Log10(math.Abs(x))))
	scale := math.Pow10(digits)
	return humanize.CommafWithDigits(math.Round(x*scale)/scale, max(0, digits))
}

func seconds(s float64) string {
	switch {
	case s >= 1:
		return figure(s) + " s"
	case s >= 1e-3:
		return figure(s*1e3) + " ms"
	default:
		return figure(s*1e6) + " µs"
	}
}

func size(bytes float64) string {
	switch {
	case bytes >= 1e6:
		return figure(bytes/1e6) + " MB"
	case bytes >= 1e3:
		return figure(bytes/1e3) + " KB"
	default:
		return figure(bytes) + " B"
	}
}
