package main

import (
	"bufio"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/graphcore"
)

// runningDemo is `synapse demo`, with what it prints.
type runningDemo struct {
	t     *testing.T
	ctx   context.Context
	lines *bufio.Scanner
	link  invite.Link
}

func startDemo(t *testing.T, flags ...string) *runningDemo {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	command := exec.CommandContext(ctx, "synapse", append([]string{"demo", "--pace", "0s"}, flags...)...)
	// Nothing else is inherited, so the test never uses a developer's model key.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Stderr = t.Output()
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	t.Cleanup(func() {
		cancel()
		_ = command.Wait() // It reports the interruption.
	})
	d := &runningDemo{t: t, ctx: ctx, lines: bufio.NewScanner(output)}
	d.check(err)
	_, link := d.readTo("#token=")
	d.link, err = invite.ParseLink(link)
	d.check(err)
	return d
}

func (d *runningDemo) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// readTo reads on to the line that holds some text, and returns that line with what came before it.
func (d *runningDemo) readTo(text string) (before, line string) {
	d.t.Helper()
	for d.lines.Scan() {
		if line = d.lines.Text(); strings.Contains(line, text) {
			return before, strings.TrimSpace(line)
		}
		before += line + "\n"
	}
	d.t.Fatalf("the demo never printed %q, only:\n%s", text, before)
	return "", ""
}

func (d *runningDemo) client() api.Client {
	return api.Client{Server: d.link.Server, Token: d.link.Token}
}

func (d *runningDemo) join(name string) *demoCast {
	visitor, err := newDemoCast(d.ctx, d.client(), d.link.Room, []demoLine{{speaker: name}}, 0)
	d.t.Cleanup(visitor.close)
	d.check(err)
	return visitor
}

// finish checks the ADR, the closed room with its action, and the log.
func (d *runningDemo) finish(actionOwner string, inADR ...string) graphcore.Export {
	d.t.Helper()
	adr, _ := d.readTo("The debate is over")
	for _, part := range append(inADR, "status: accepted") {
		if !strings.Contains(adr, part) {
			d.t.Errorf("the ADR lacks %q:\n%s", part, adr)
		}
	}
	var room graphcore.Export
	data, err := d.client().Export(d.ctx, d.link.Room, url.Values{"format": {"json"}})
	d.check(err)
	d.check(json.Unmarshal(data, &room))
	if room.Closed == nil || len(room.Actions) != 1 || room.Actions[0].Owner != actionOwner {
		d.t.Errorf("closed: %v; actions: %+v", room.Closed, room.Actions)
	}

	_, line := d.readTo("#team=")
	_, token, _ := strings.Cut(line, "#team=")
	for team := (api.Client{Server: d.link.Server, Token: token}); ; d.check(pause(d.ctx, 50*time.Millisecond)) {
		log, err := team.Decisions(d.ctx, url.Values{"status": {"accepted"}})
		if d.check(err); len(log.Decisions) == 1 {
			return room
		}
	}
}

func TestTheDemoWaitsForAVisitorWhoBlocksAndThenAgrees(t *testing.T) {
	d := startDemo(t, "--wait", "1m")
	visitor := d.join("Noor")
	answer := func(position graphcore.Position, reason string) {
		var decision string
		visitor.await(d.ctx, time.Minute, func(v *graphcore.View) bool {
			for _, n := range v.Nodes() {
				if n.SignOff != nil {
					decision = n.ID
				}
			}
			return decision != ""
		})
		d.check(visitor.review(d.ctx, "Noor", graphcore.Review{Action: graphcore.ActionAnswer, Item: decision, Type: string(position), Reason: reason}))
	}
	d.readTo("You are one of the deciders")
	answer(graphcore.PositionBlock, "Not this quarter")
	d.readTo("The decision is not accepted")
	answer(graphcore.PositionAgree, "")
	d.finish("Rosa", "# Stay on Postgres with a pooler", "**Settles:** Should the order service", "Noor agrees", "Wale disagrees, but commits",
		"- We measured 12,000 writes a second", "Bad, because finance joins", "### Dissent\n\n- One primary")
}

func TestTheSpanishDemoGoesOnWithoutAVisitorWhoDoesNotAnswer(t *testing.T) {
	d := startDemo(t, "--language", "es", "--wait", "1m", "--answer-wait", "0s")
	d.join("Noor")
	room := d.finish("Rosa", "# Seguir en Postgres", "**Resuelve:** ¿Dejamos", "Inés quitó a Noor", "Mateo discrepa, pero se compromete", "### Disenso\n\n- Un solo primario")
	if room.Language != "es" {
		t.Errorf("the room's language is %q", room.Language)
	}
}
