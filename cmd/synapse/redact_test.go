package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestKillingTheServerLeavesARedactionDoneOrNotDone(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	server := startServe(t, dir, "--no-agent")
	room, err := server.client.CreateRoom(t.Context(), "Leaks", "en")
	st.Must(t, err)
	var said []string
	var took time.Duration
	outcomes := map[string]int{}
	for round := range *killRounds + 1 {
		secret := fmt.Sprintf("hunter%dxyzzy", round)
		ana := syncdtest.Visit(t, server.client, room.ID, "Ana")
		for i := range 20 {
			said = append(said, ana.Say(fmt.Sprint("Point ", round, i)))
		}
		message := ana.Say("The password is " + secret)
		said = append(said, message)
		ana.Flush()
		ana.Peer.Close()

		// The first round is not killed. It shows how long a redaction takes, and the others are killed within that time.
		started, answer := time.Now(), make(chan error, 1)
		go func() { answer <- server.client.Redact(t.Context(), room.ID, api.Redaction{Message: message}) }()
		if round == 0 {
			st.Must(t, <-answer)
			took = time.Since(started)
			continue
		}
		time.Sleep(time.Duration(random.Int64N(int64(took))))
		st.Must(t, server.Process.Kill())
		_ = server.Wait()
		answered := <-answer == nil

		server = startServe(t, dir, "--no-agent")
		reader := syncdtest.Visit(t, server.client, room.ID, "New")
		st.Equal(t, reader.Lacks(said))
		done := !reader.Holds(secret)
		reader.Peer.Close()
		if answered && !done || done && st.OnDisk(t, dir, []byte(secret)) {
			t.Fatalf("in round %d the redaction was answered: %v, done: %v, and the words are still stored", round, answered, done)
		}
		outcomes[fmt.Sprint("answered: ", answered, ", done: ", done)]++
	}
	t.Log(outcomes)
}

func TestTheAgentGoesOnAfterARedactionAndVerifyReportsIt(t *testing.T) {
	const secret = "hunter2xyzzy"
	dir := t.TempDir()
	server := startServe(t, dir)
	room, err := server.client.CreateRoom(t.Context(), "Leaks", "en")
	st.Must(t, err)
	ana := syncdtest.Visit(t, server.client, room.ID, "Ana")
	say := func(text string) string {
		id := ana.Say(text)
		syncdtest.Eventually(t, "the agent reads the message", func() bool {
			view := graphcore.NewView()
			view.Add(ana.Entries()...)
			_, arrived := view.Position(id)
			return arrived && view.PendingCount(graphcore.KindBuiltin) == 0
		})
		return id
	}
	ana.Write(graphcore.Member{Name: "Ana"}.Entry(ana.Signer.Member()))
	st.Must(t, ana.Redact(t.Context(), say("We should use the password "+secret+" for staging.")))
	say("Where should we keep sessions?")
	if ana.Holds(secret) || st.OnDisk(t, dir, []byte(secret)) {
		t.Fatal("the words are still there")
	}

	saved, err := server.client.Export(t.Context(), room.ID, url.Values{"format": {"automerge"}})
	st.Must(t, err)
	file := filepath.Join(t.TempDir(), "room.automerge")
	st.Must(t, os.WriteFile(file, saved, 0o600))
	output, err := command(*program, "verify", file).CombinedOutput()
	if err != nil || !strings.Contains(string(output), `signed      "Ana"`) || !strings.Contains(string(output), "Redacted: 1 message.") {
		t.Fatalf("%v: %s", err, output)
	}
}
