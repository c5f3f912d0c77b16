package main

import (
	"fmt"
	"io"
)

// targets writes a row for each target whose trials were run.
type targets struct {
	w   io.Writer
	all results
}

func (t targets) row(what string, measured, wanted float64, atLeast bool, format func(float64) string) {
	bound, verdict := "at most ", "**missed**"
	if atLeast {
		bound = "at least "
	}
	if atLeast && measured >= wanted || !atLeast && measured <= wanted {
		verdict = "met"
	}
	writeRow(t.w, what, bound+format(wanted), format(measured), verdict)
}

func times(x float64) string { return figure(x) + "×" }

// trialName picks a trial out of the results.
type trialName struct{ load, server string }

// ratio compares a figure of two trials, a over b.
func (t targets) ratio(what string, a, b trialName, of func(result) float64, wanted float64, atLeast bool) {
	over, hasOver := t.all.find(a.load, a.server)
	under, hasUnder := t.all.find(b.load, b.server)
	if hasOver && hasUnder {
		t.row(what, of(over)/of(under), wanted, atLeast, times)
		return
	}
	ran, unfinished := 0, ""
	for _, r := range t.all {
		if name := (trialName{r.Load, r.Server}); name == a || name == b {
			if ran++; r.Failure == leftOut {
				unfinished = r.Server + " was left out"
			} else if r.Failure != "" {
				unfinished = r.Server + " did not finish"
			}
		}
	}
	if ran == 2 {
		writeRow(t.w, what, "", unfinished, "not measured")
	}
}

func writeTargets(w io.Writer, chosen []load, all results) {
	const atLeast, atMost = true, false
	t, cpu := targets{w, all}, result.cpuEach
	latency := func(r result) float64 { return r.P50.Seconds() }
	ours := func(load string) trialName { return trialName{load, synapseName} }
	versus := func(server, figure, load string, of func(result) float64, wanted float64) {
		t.ratio(fmt.Sprintf("%s's %s over ours, `%s`", server, figure, load), trialName{load, server}, ours(load), of, wanted, atLeast)
	}
	writeHead(w, 4, "Target", "Wanted", "Measured", "Verdict")

	versus(stockName, "CPU", rooms200, cpu, 80)
	versus(stockName, "CPU", history10k, cpu, 80)
	versus(stockName, "CPU", peers50, cpu, 25)
	for _, l := range chosen {
		versus(samodName, "CPU", l.name, cpu, 2)
	}
	for _, l := range chosen {
		if r, ok := all.find(l.name, samodName); ok && r.saturated() && !l.paced {
			t.ratio(fmt.Sprintf("Our throughput over samod's, `%s`", l.name), ours(l.name), trialName{l.name, samodName}, result.throughput, 2, atLeast)
		}
	}
	// A join to the floor is a file read with no protocol, so only messages compare.
	for _, l := range chosen {
		if l.unit == perMessage {
			t.ratio(fmt.Sprintf("Our CPU over the floor's, `%s`", l.name), ours(l.name), trialName{l.name, floorName}, cpu, 2, atMost)
		}
	}
	t.ratio("Our CPU at 10,000 earlier messages over 100", ours(history10k), ours(history100), cpu, 1.5, atMost)
	t.ratio("Our CPU at 100,000 earlier messages over 100", ours(history100k), ours(history100), cpu, 1.2, atMost)
	versus(stockName, "memory", rooms200, func(r result) float64 { return float64(r.Memory) }, 3)
	versus(samodName, "latency", cursorsLoad, latency, 1)
	versus(baselineName, "CPU", offlineLoad, cpu, 2)
	versus(baselineName, "CPU", reconnectLoad, cpu, 2)
	if r, ok := all.find(idleLoad, synapseName); ok {
		t.row("Our memory for an idle connection", float64(r.ConnectionMemory), 40e3, atMost, size)
	}
	for _, load := range []string{joinWarm, joinCold} {
		if r, ok := all.find(load, synapseName); ok {
			t.row(fmt.Sprintf("Our bytes over the saved document's, `%s`", load), r.bytesEach()/float64(r.SavedSize), 1.5, atMost, times)
		}
	}
	versus(stockName, "time", joinCold, latency, 2)
}
