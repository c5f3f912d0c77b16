package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func quickOptions(t *testing.T) (*options, *strings.Builder) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark reads /proc")
	}
	root := filepath.Join("..", "..")
	debates, err := readTalk(root, "")
	if err != nil {
		t.Fatal(err)
	}
	dir, out := t.TempDir(), new(strings.Builder)
	return &options{
		settings: settings{dir: dir, duration: 100 * time.Millisecond, budget: 5 * time.Minute, pause: 10 * time.Millisecond, talk: debates},
		builder:  builder{root: root, cache: dir, bin: dir},
		out:      out,
	}, out
}

var smallLoads = []load{
	{name: history100, unit: perMessage, run: turns(2, 3, 10)},
	{name: "typing", unit: perMessage, run: typing(3, 50, 10)},
	{name: "cursors", unit: perMessage, run: cursors(3, 20)},
	{name: joinWarm, unit: perJoin, run: lateJoin(50, 2, false)},
	{name: joinCold, unit: perJoin, run: lateJoin(50, 1, true)},
	{name: "offline", unit: perMessage, run: offline(10, 200, 1)},
	{name: "reconnect", unit: perJoin, run: reconnect(2, 3)},
	{name: idleLoad, unit: perJoin, run: idle(1, 3)},
	{name: "meetings", unit: perMessage, withAgent: true, run: meetings(2, 3, 20)},
}

func TestEveryKindOfLoadConvergesAndIsReported(t *testing.T) {
	o, out := quickOptions(t)
	o.servers, o.chart = "synapse,floor", filepath.Join(t.TempDir(), "chart.svg")
	if err := o.compare(t.Context(), smallLoads); err != nil || strings.Contains(out.String(), "did not finish") {
		t.Fatalf("%v\n%s", err, out)
	}
	if !strings.Contains(out.String(), "| Our CPU over the floor's, `typing` | at most 2× |") || strings.Contains(out.String(), "NaN") {
		t.Error(out)
	}
	svg, _ := os.ReadFile(o.chart)
	// The floor has a mark in the legend, and none for the meetings.
	if err := xml.Unmarshal(svg, new(struct{})); err != nil || strings.Count(string(svg), marks[floorName]) != len(smallLoads) {
		t.Errorf("%v\n%s", err, svg)
	}

	out.Reset()
	if err := o.timeInterfaces(t.Context(), []int{20}, 2); err != nil || !strings.Contains(out.String(), "| `backup` | 2 rooms") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAServerThatDropsAChangeIsReportedAndNotWaitedFor(t *testing.T) {
	o, _ := quickOptions(t)
	floor, err := o.build(t.Context(), floorName)
	if err != nil {
		t.Fatal(err)
	}
	o.budget = time.Second
	r := runTrial(t.Context(), o.settings, floor, load{run: func(t *trial) {
		t.seed(1, 1, false)
		for _, c := range t.populate(2) {
			c.say(func() []byte {
				c.copy.write(nil)
				return nil
			})
		}
	}})
	if !strings.Contains(r.Failure, "over its budget") || len(children(os.Getpid())) > 0 {
		t.Errorf("%+v, with children %v", r, children(os.Getpid()))
	}
}

func TestTargetsAreJudgedInTheRightDirection(t *testing.T) {
	trial := func(load, server string, cpu time.Duration) result {
		return result{Load: load, Server: server, Units: 1, CPU: cpu, Elapsed: time.Second, Memory: 1}
	}
	var out strings.Builder
	writeTargets(&out, loads, results{
		trial(history10k, synapseName, 1000), trial(history10k, stockName, 79_000), trial(history10k, samodName, 2000),
		trial(history10k, floorName, 400), trial(history100, synapseName, 1000),
		trial(peers50, synapseName, 1000), {Load: peers50, Server: stockName, Failure: "slow"},
	})
	for _, want := range []string{
		"stock's CPU over ours, `history-10k` | at least 80× | 79× | **missed**",
		"samod's CPU over ours, `history-10k` | at least 2× | 2× | met",
		"floor's, `history-10k` | at most 2× | 2.5× | **missed**",
		"10,000 earlier messages over 100 | at most 1.5× | 1× | met",
		"`peers-50` |  | stock did not finish | not measured",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}
