package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
)

// timeInterfaces times Synapse's other interfaces through its binary, at each
// size of room and with so many rooms stored.
func (o *options) timeInterfaces(ctx context.Context, sizes []int, rooms int) error {
	s, err := o.build(ctx, synapseName)
	if err != nil {
		return err
	}
	turns, err := debateTurns(o.root)
	if err != nil {
		return err
	}
	fmt.Fprintf(o.out, "%s\n\n", machine())
	writeHead(o.out, 2, "Interface", "Size", "Time", "CPU", "Output")
	o.budget = 20 * time.Minute
	r := runTrial(ctx, o.settings, s, load{run: func(t *trial) {
		w := stopwatch{t, o}
		for _, size := range sizes {
			w.room(humanize.Comma(int64(size))+" messages", debate(turns, size))
		}
	}})
	if r.Failure == "" {
		r = runTrial(ctx, o.settings, s, load{run: func(t *trial) { stopwatch{t, o}.stored(rooms) }})
	}
	if r.Failure != "" {
		return errors.New(r.Failure)
	}
	return nil
}

type stopwatch struct {
	*trial
	options *options
}

// time prints a row. Its CPU is that of the server, its jobs and the command.
func (w stopwatch) time(what, amount string, work func() (output []byte, ownCPU time.Duration)) []byte {
	w.enter(what)
	w.awaitIdle()
	before, started := serverUsage().cpu, time.Now()
	output, cpu := work()
	took := time.Since(started)
	if cpu += serverUsage().cpu - before; w.ok() {
		writeRow(w.options.out, what, amount, seconds(took.Seconds()), seconds(cpu.Seconds()), size(float64(len(output))))
	}
	return output
}

func (w stopwatch) command(input []byte, args ...string) func() ([]byte, time.Duration) {
	return func() ([]byte, time.Duration) {
		cmd := exec.CommandContext(w.ctx, w.options.synapse, args...)
		var stderr bytes.Buffer
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
		cmd.Env = append(os.Environ(), "SYNAPSE_KEY="+w.server.key, "SYNAPSE_SERVER="+w.api().Server)
		output, err := cmd.Output()
		if err != nil {
			w.fail(fmt.Errorf("%w: %s", err, &stderr))
			return nil, 0
		}
		return output, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
}

func (w stopwatch) room(amount string, transcript []byte) {
	w.time("`extract`", amount, w.command(transcript, "extract"))
	saved := w.time("`extract --format automerge`", amount, w.command(transcript, "extract", "--format", "automerge"))
	w.time("`import` of the transcript", amount, w.command(transcript, "import"))
	w.sleep(compactionRest * w.pause)
	link, err := invite.ParseLink(string(w.time("`import` of the saved room, with readings", amount, w.command(saved, "import"))))
	w.check(err)
	w.sleep(compactionRest * w.pause)
	for _, format := range []string{"md", "json", "automerge"} {
		w.time("Export over HTTP, `"+format+"`", amount, func() ([]byte, time.Duration) {
			output, err := api.Client{Server: link.Server, Token: link.Token}.Export(w.ctx, link.Room, url.Values{"format": {format}})
			w.check(err)
			return output, 0
		})
	}
}

// stored times start-up and backup, with nothing stored and then with many rooms.
func (w stopwatch) stored(rooms int) {
	const messages = 20
	for _, count := range []int{0, rooms} {
		w.seed(count, messages, false)
		amount := fmt.Sprintf("%s rooms of %d messages", humanize.Comma(int64(count)), messages)
		w.stop()
		w.time("Start-up, until it answers", amount, func() ([]byte, time.Duration) {
			w.restart()
			return nil, 0
		})
		w.time("`backup`", amount, w.command(nil, "backup"))
	}
}

type turn struct{ Speaker, Text string }

// debateTurns are those of the English debates that the extractor is tuned on.
func debateTurns(root string) (turns []turn, err error) {
	paths, _ := filepath.Glob(filepath.Join(root, "gold", "debates", "dev", "*.json"))
	for _, path := range paths {
		var gold struct {
			Language string
			Turns    []turn
		}
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &gold)
		}
		if err != nil {
			return nil, err
		}
		if gold.Language == "en" {
			turns = append(turns, gold.Turns...)
		}
	}
	if len(turns) == 0 {
		return nil, fmt.Errorf("no debates under %s", root)
	}
	return turns, nil
}

// debate repeats turns with half of their long words swapped, since the same
// words again would add nothing to the graph.
func debate(turns []turn, messages int) (transcript []byte) {
	isShort := func(word string) bool { return len(word) < 7 || strings.ContainsAny(word, ".,:;?!") }
	var long []string
	for _, t := range turns {
		long = append(long, slices.DeleteFunc(strings.Fields(t.Text), isShort)...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n := range messages {
		t := turns[n%len(turns)]
		words := strings.Fields(t.Text)
		for i, word := range words {
			if !isShort(word) && random.IntN(2) == 0 {
				words[i] = long[random.IntN(len(long))]
			}
		}
		transcript = fmt.Appendf(transcript, "%s: %s\n", t.Speaker, strings.Join(words, " "))
	}
	return transcript
}
