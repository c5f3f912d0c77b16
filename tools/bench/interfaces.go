package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/graphcore/record"
	"github.com/synapse-rooms/synapse/roomfile"
)

// mostExtracted is the longest transcript that extract is timed on. Its second look
// costs milliseconds a turn, so a longer one would take minutes.
const mostExtracted = 10_000

// timeInterfaces times Synapse's other interfaces through its binary, at each
// size of room and with so many rooms stored.
func (o *options) timeInterfaces(ctx context.Context, sizes []int, rooms int) error {
	s, err := o.build(ctx, synapseName)
	if err != nil {
		return err
	}
	fmt.Fprintf(o.out, "%s The talk is from %s.\n\n", machine(), o.talk.source)
	writeHead(o.out, 2, "Interface", "Size", "Time", "CPU", "Output")
	o.budget = 20 * time.Minute
	var loads []func(*trial)
	for _, size := range sizes {
		loads = append(loads, func(t *trial) {
			w, turns := stopwatch{t, o, humanize.Comma(int64(size)) + " messages"}, o.talk.take(size)
			w.transcript(turns)
			w.room(turns)
		})
	}
	if rooms > 0 {
		loads = append(loads, func(t *trial) { stopwatch{trial: t, options: o}.stored(rooms) })
	}
	for _, run := range loads {
		if r := runTrial(ctx, o.settings, s, load{run: run}); r.Failure != "" {
			return errors.New(r.Failure)
		}
	}
	return nil
}

type stopwatch struct {
	*trial
	options *options
	// amount says how large the input is.
	amount string
}

// work is something to time. It gives the CPU that it took outside the server.
type work func() (output []byte, ownCPU time.Duration)

// time prints a row. Its CPU is that of the server, its jobs and the command.
func (w stopwatch) time(what string, do work) []byte {
	if w.enter(what); !w.ok() {
		return nil
	}
	w.awaitIdle()
	before, started := serverUsage().cpu, time.Now()
	output, cpu := do()
	took := time.Since(started)
	if cpu += serverUsage().cpu - before; w.ok() {
		writeRow(w.options.out, what, w.amount, seconds(took.Seconds()), seconds(cpu.Seconds()), size(float64(len(output))))
	}
	return output
}

func (w stopwatch) command(input []byte, args ...string) work {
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

func (w stopwatch) request(send func() ([]byte, error)) work {
	return func() ([]byte, time.Duration) {
		output, err := send()
		w.check(err)
		return output, 0
	}
}

// assistant starts the MCP server with one link, and calls a tool with no arguments.
func (w stopwatch) assistant(link invite.Link, tool string) work {
	return func() ([]byte, time.Duration) {
		cmd := exec.CommandContext(w.ctx, w.options.synapse, "mcp", link.String())
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(w.ctx, &mcp.CommandTransport{Command: cmd}, nil)
		if w.check(err); err != nil {
			return nil, 0
		}
		result, err := session.CallTool(w.ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]any{}})
		output, _ := json.Marshal(result)
		if err == nil && result.IsError {
			err = errors.New(string(output))
		}
		if w.check(errors.Join(err, session.Close())); !w.ok() {
			return nil, 0
		}
		return output, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
}

// rest lets the server do what it puts off, such as a snapshot.
func (w stopwatch) rest() {
	w.sleep(compactionRest * w.pause)
	w.awaitIdle()
}

func (w stopwatch) transcript(turns []turn) {
	text := transcriptOf(turns)
	if len(turns) <= mostExtracted {
		w.time("`extract`, with the second look", w.command(text, "extract"))
	}
	w.time("Preview of an import, over HTTP", w.request(func() ([]byte, error) {
		return nil, w.api().ImportInto(w.ctx, bytes.NewReader(text), new(roomfile.Preview), url.Values{"preview": {"true"}})
	}))
	w.time("`import` of a transcript", w.command(text, "import"))
}

func (w stopwatch) room(turns []turn) {
	saved, err := saveRoom(turns)
	w.check(err)
	debug.FreeOSMemory()
	w.rest()
	w.time("`verify`", w.command(saved.file, "verify", "-"))
	w.time("`export` of a saved room, `md`", w.command(saved.file, "export", "-"))
	link, err := invite.ParseLink(string(w.time("`import` of a saved room", w.command(saved.file, "import"))))
	w.check(err)
	w.rest()

	owner := api.Client{Server: link.Server, Token: link.Token}
	for _, format := range append([]string{roomfile.FormatAutomerge}, record.Formats...) {
		export := w.request(func() ([]byte, error) { return owner.Export(w.ctx, link.Room, url.Values{"format": {format}}) })
		w.time("Export over HTTP, `"+format+"`", export)
		w.time("The same again", export)
	}
	w.time("`export` of a link, `md`, again", w.command(nil, "export", link.String()))

	w.time("The latest messages, over HTTP", w.request(func() ([]byte, error) {
		return nil, owner.Call(w.ctx, http.MethodGet, "/api/rooms/"+string(link.Room)+"/latest", nil, nil)
	}))
	w.time("`mcp`, from its start to the answer of `read_room`", w.assistant(link, "read_room"))

	w.time("First search of the decision log, over HTTP", w.request(w.searchDecisions))
	w.time("The same again", w.request(w.searchDecisions))
	w.time("`decisions`", w.command(nil, "decisions", "the"))
	w.time("`decisions --output`", w.command(nil, "decisions", "--output", filepath.Join(w.folder, "decisions")))
	w.time("Redaction over HTTP", w.request(func() ([]byte, error) {
		return nil, owner.Redact(w.ctx, link.Room, api.Redaction{Message: saved.message})
	}))
}

// searchDecisions asks until the log has read every room.
func (w stopwatch) searchDecisions() ([]byte, error) {
	for ; ; w.sleep(w.pause / 20) {
		if found, err := w.api().Decisions(w.ctx, url.Values{"q": {"the"}}); err != nil || found.Unread == 0 {
			return nil, err
		}
	}
}

// stored times start-up, backup and restore, with nothing stored and then with many rooms.
func (w stopwatch) stored(rooms int) {
	const messages = 20
	for _, count := range []int{0, rooms} {
		w.seed(count, messages, false)
		w.amount = fmt.Sprintf("%s rooms of %d messages", humanize.Comma(int64(count)), messages)
		w.stop()
		w.time("Start-up, until it answers", func() ([]byte, time.Duration) {
			w.restart()
			return nil, 0
		})
		w.time("First search of the decision log, over HTTP", w.request(w.searchDecisions))
		w.time("The same again", w.request(w.searchDecisions))
		backup := w.time("`backup`", w.command(nil, "backup"))
		w.time("`restore`", w.command(backup, "restore", "-", "--data", filepath.Join(w.folder, fmt.Sprint("restored-", count))))
	}
}
