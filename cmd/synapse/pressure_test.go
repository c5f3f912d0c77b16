package main

import (
	"flag"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/probe"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

var pressure = flag.Bool("pressure", false, "press on the limits with several GB of frames")

func TestPressingOnTheLimitsStaysUnderAMemoryCap(t *testing.T) {
	if !*pressure {
		t.Skip("run by task test:limits")
	}
	const memoryCap = 1536 << 20
	server := startServe(t, t.TempDir(), "--no-agent")
	go io.Copy(io.Discard, server.logs) //nolint:errcheck // ends with the server
	var app struct{ Token string }
	if err := server.client.Call(t.Context(), "POST", "/api/tokens", nil, &app); err != nil {
		t.Fatal(err)
	}
	noisy := api.Client{Server: server.client.Server, Token: app.Token}
	long, seeder := docid.New(), syncdtest.Join(t, noisy)
	var writer syncdtest.Writer
	for range 100 {
		seeder.Save(long, writer.Next(strings.Repeat("x", 1<<20)))
	}
	frame := func(id docid.ID, chunks ...[]byte) []byte {
		return wire.Frame{Type: wire.TypeSync, DocumentID: id, Data: protocol.Message{Changes: chunks}.Encode()}.Encode()
	}
	bomb, err := os.ReadFile("../../crdt/testdata/bad-sync/deflate200.sync")
	if err != nil {
		t.Fatal(err)
	}
	frames := [][]byte{
		frame(long), // asks for 100 MiB, and never reads it
		frame(docid.New(), writer.Next(strings.Repeat("x", 30<<20)).Raw), // waits for a dependency
		frame(docid.New(), make([]byte, 63<<20)),
		make([]byte, 70<<20),
		wire.Frame{Type: wire.TypeSync, DocumentID: docid.New(), Data: bomb}.Encode(),
	}
	var sockets []*syncdtest.Socket
	for range 100 {
		sockets = append(sockets, syncdtest.Join(t, noisy))
	}
	var load sync.WaitGroup
	for i, socket := range sockets {
		// The server may hang up part way.
		load.Go(func() { _ = socket.Write(t.Context(), websocket.MessageBinary, frames[i%len(frames)]) })
	}
	if err := probe.Run(t.Context(), server.client, probe.Options{Messages: 200}, t.Output()); err != nil {
		t.Errorf("another room suffered: %v", err)
	}
	load.Wait()
	_, _ = server.Process.Signal(syscall.SIGTERM), server.Wait()
	peak := server.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	if t.Logf("peak memory %d MiB", peak>>20); peak > memoryCap || !server.ProcessState.Success() {
		t.Errorf("the server ended with %v, and the cap is %d MiB", server.ProcessState, memoryCap>>20)
	}
}
