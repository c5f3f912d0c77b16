package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/probe"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

var killRounds = flag.Int("kills", 8, "rounds of kill -9 under load")

// process is `synapse serve`, for real.
type process struct {
	*exec.Cmd
	client api.Client
	// logs ends once the server and all of its children have.
	logs io.ReadCloser
}

var program = flag.String("synapse", "synapse", "the program that tests of a real process run, such as an earlier release")

const processKey = "the-key-of-a-real-process"

func command(name string, args ...string) *exec.Cmd {
	c := exec.Command(name, args...)
	c.Env = append(os.Environ(), "SYNAPSE_KEY="+processKey, "GROQ_API_KEY=", "SYNAPSE_LLM_URL=")
	// Under the race detector, each process otherwise sleeps for a second as it ends.
	c.Env = append(c.Env, "GORACE=atexit_sleep_ms=0")
	return c
}

func serveArgs(dir string, args ...string) []string {
	return append([]string{"serve", "--listen", "127.0.0.1:0", "--data", dir}, args...)
}

func startServe(t *testing.T, dir string, args ...string) process {
	t.Helper()
	return startProcess(t, command(*program, serveArgs(dir, args...)...))
}

func startProcess(t *testing.T, c *exec.Cmd) process {
	t.Helper()
	p := process{Cmd: c}
	stdout, _ := p.StdoutPipe()
	p.logs, _ = p.StderrPipe()
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "Synapse is at ")
	if !ok {
		logs, _ := io.ReadAll(p.logs)
		t.Fatalf("the server did not start: %s", logs)
	}
	p.client = api.Client{Server: address, Token: processKey}
	return p
}

func TestKillingTheServerLosesNothingAcknowledged(t *testing.T) {
	const writers = 12
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var rooms []docid.ID
	acknowledged := map[docid.ID][]string{}
	var mu sync.Mutex
	for round := range *killRounds + 1 {
		server := startServe(t, dir, "--no-agent")
		for len(rooms) < writers/3 {
			room, err := server.client.CreateRoom(t.Context(), "Load", "en")
			if err != nil {
				t.Fatal(err)
			}
			rooms = append(rooms, room.ID)
		}
		ctx, stop := context.WithCancel(syncdtest.Context(t))
		var load sync.WaitGroup
		var saved atomic.Int64
		var peers []*peer.Peer
		// Writing while others join would make each round longer than the last, by a factor.
		joined := make(chan struct{})
		// Each round's peers are new, so nothing but the disk can have kept a change.
		for writer := range writers {
			id, stored := rooms[writer%len(rooms)], map[string]bool{}
			p := peer.Connect(server.client, peer.Options{})
			peers = append(peers, p)
			var storedMu sync.Mutex
			room, err := p.OpenRoom(ctx, id, peer.RoomEvents{Entries: func(entries []graphcore.Entry) {
				storedMu.Lock()
				defer storedMu.Unlock()
				for _, entry := range entries {
					stored[entry.Text] = true
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			if writer < len(rooms) {
				storedMu.Lock()
				mu.Lock()
				for _, text := range acknowledged[id] {
					if !stored[text] {
						t.Fatalf("round %d: lost %s", round, text)
					}
				}
				mu.Unlock()
				storedMu.Unlock()
			}
			load.Go(func() {
				<-joined
				for n := 0; ; n++ {
					entry := graphcore.Message{Author: "load", Text: fmt.Sprint(round, writer, n)}.Entry()
					if room.Post(entry) != nil || room.Saved(ctx) != nil {
						return
					}
					mu.Lock()
					acknowledged[id] = append(acknowledged[id], entry.Text)
					mu.Unlock()
					saved.Add(1)
				}
			})
		}
		close(joined)
		enough := 1 + random.Int64N(300)
		syncdtest.Eventually(t, "changes are saved", func() bool { return saved.Load() >= enough })
		_, _ = server.Process.Kill(), server.Wait()
		stop()
		load.Wait()
		for _, p := range peers {
			p.Close()
		}
	}
	total := 0
	for _, texts := range acknowledged {
		total += len(texts)
	}
	t.Logf("%d kills, %d acknowledged changes", *killRounds, total)
}

func TestNoChildOutlivesTheServer(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		server := startServe(t, t.TempDir())
		syncdtest.Eventually(t, "the agent reads a room", func() bool {
			return probe.Run(t.Context(), server.client, probe.Options{Messages: 2, NeedAgent: true}, io.Discard) == nil
		})
		if err := server.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		stop := context.AfterFunc(syncdtest.Context(t), func() { _ = server.logs.Close() })
		logs, err := io.ReadAll(server.logs)
		if stop(); err != nil {
			t.Fatalf("after %v a child still holds the log open:\n%s", signal, logs)
		}
		if err := server.Wait(); signal == syscall.SIGTERM && err != nil {
			t.Errorf("a drain ended with %v:\n%s", err, logs)
		}
	}
}
