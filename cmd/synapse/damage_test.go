package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/probe"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// stopWith signals the server, and returns its log.
func (p process) stopWith(t *testing.T, signal syscall.Signal) string {
	st.Must(t, p.Process.Signal(signal))
	logs, _ := io.ReadAll(p.logs)
	_ = p.Wait()
	return string(logs)
}

// writtenRoom is a room, with the copy that its writer holds.
type writtenRoom struct {
	api.RoomAccess
	changes []*change.Change
}

func writeRoom(t *testing.T, client api.Client, texts ...string) (r writtenRoom) {
	var err error
	r.RoomAccess, err = client.CreateRoom(t.Context(), "Room", "en")
	st.Must(t, err)
	socket, doc := syncdtest.Join(t, client), room.New()
	defer func() { _ = socket.CloseNow() }()
	r.changes = socket.Fetch(r.ID)
	_, err = doc.Apply(r.changes[0])
	st.Must(t, err)
	for i, text := range texts {
		written, err := doc.Write(graphcore.Message{Author: "ana", Clock: int64(i + 1), Text: text}.Entry())
		st.Must(t, err)
		socket.Save(r.ID, written...)
		r.changes = append(r.changes, written...)
	}
	return r
}

// wantExport fails unless the room's export, or else its error, holds the text.
func (r writtenRoom) wantExport(t *testing.T, client api.Client, text string) {
	t.Helper()
	data, err := client.Export(t.Context(), r.ID, url.Values{"format": {"json"}})
	wantText(t, fmt.Sprint(string(data), err), text)
}

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Fatalf("want %q in:\n%.2000s", text, got)
		}
	}
}

// runProgram returns what a command printed, which must succeed or fail as it is told.
func runProgram(t *testing.T, succeeds bool, args ...string) string {
	t.Helper()
	output, err := command(*program, args...).CombinedOutput()
	if (err == nil) != succeeds {
		t.Fatalf("synapse %s ended with %v:\n%s", args[0], err, output)
	}
	return string(output)
}

func TestADamagedRoomIsNamedAndHeals(t *testing.T) {
	for _, cure := range []string{"restore", "peer", "accept"} {
		t.Run(cure, func(t *testing.T) {
			dir, file := t.TempDir(), filepath.Join(t.TempDir(), "backup")
			server := startServe(t, dir, "--no-agent")
			hit, spared := writeRoom(t, server.client, "first", "to be damaged", "third"), writeRoom(t, server.client, "bystander")
			runProgram(t, true, "backup", file, "--server", server.client.Server)
			good, _ := os.ReadFile(file)
			server.stopWith(t, syscall.SIGTERM)
			st.FlipBit(t, dir, ".sst", "to be damaged")

			server = startServe(t, dir, "--no-agent")
			spared.wantExport(t, server.client, "bystander")
			wantText(t, runProgram(t, false, "backup", file, "--server", server.client.Server), "damaged", string(hit.ID))
			if now, _ := os.ReadFile(file); !bytes.Equal(now, good) {
				t.Error("the good backup was replaced")
			}
			hit.wantExport(t, server.client, "damaged")
			damaged := func() int { return syncdtest.Metric(t, server.client, "synapse_damaged_documents") }
			st.Equal(t, []int{damaged(), syncdtest.Metric(t, server.client, "synapse_damaged_files")}, 1, 1)
			if cure == "peer" {
				socket := syncdtest.Join(t, server.client)
				socket.Save(hit.ID, hit.changes...)
				_ = socket.CloseNow()
				syncdtest.Eventually(t, "the metric falls", func() bool { return damaged() == 0 })
			}
			wantText(t, server.stopWith(t, syscall.SIGTERM), "a document is damaged", string(hit.ID), ".sst")

			args, last := []string{"--no-agent"}, "third"
			switch cure {
			case "restore":
				wantText(t, runProgram(t, true, "restore", file, "--data", dir), "Restored 1 change ")
			case "accept":
				args, last = append(args, "--accept-loss"), "first"
			}
			server = startServe(t, dir, args...)
			hit.wantExport(t, server.client, last)
			runProgram(t, true, "backup", file, "--server", server.client.Server)
			st.Equal(t, []int{damaged()}, 0)
		})
	}
}

func TestLostWritesStopTheServerAndUndoNoRevocation(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	server := startServe(t, dir, "--no-agent")
	first, second := writeRoom(t, server.client, "to be damaged", "after it"), writeRoom(t, server.client, "second room")
	runProgram(t, true, "backup", file, "--server", server.client.Server)
	third := writeRoom(t, server.client, "not in the backup")
	st.Must(t, server.client.Call(t.Context(), "POST", "/api/rooms/"+string(first.ID)+"/links", map[string]string{"role": "owner"}, nil))
	server.stopWith(t, syscall.SIGKILL)
	st.FlipBit(t, dir, ".mem", "to be damaged")
	st.FlipBit(t, dir, ".mem", `"generation":2`)

	for range 2 {
		refused := command(*program, serveArgs(dir, "--no-agent")...)
		var logs bytes.Buffer
		refused.Stderr = &logs
		stdout, _ := refused.StdoutPipe()
		st.Must(t, refused.Start())
		_, _ = stdout.Read(make([]byte, 1)) // A server that starts says so.
		_, _ = refused.Process.Kill(), refused.Wait()
		wantText(t, logs.String(), "lost writes that were acknowledged", "--accept-loss")
	}
	runProgram(t, true, "restore", file, "--data", dir, "--accept-loss")

	server = startServe(t, dir, "--no-agent")
	first.wantExport(t, server.client, "after it")
	second.wantExport(t, server.client, "second room")
	third.wantExport(t, server.client, "not in the backup")
	first.wantExport(t, api.Client{Server: server.client.Server, Token: first.Tokens.Edit}, "revoked")
}

func TestAnImportThatIsKilledIsWholeOrAbsent(t *testing.T) {
	source := syncdtest.Start(t)
	long := writeRoom(t, source.Client, append(st.Numbered(strings.Repeat("long ", 2000), 300), "the end")...)
	saved, err := source.Client.Export(t.Context(), long.ID, url.Values{"format": {"automerge"}})
	st.Must(t, err)

	dir := t.TempDir()
	server := startServe(t, dir, "--no-agent")
	go server.client.Import(t.Context(), bytes.NewReader(saved), nil) //nolint:errcheck // The kill may cut it off.
	// The room's row is written before its changes, and the kill aims between the two.
	for ctx := syncdtest.Context(t); ctx.Err() == nil; {
		if log, _ := os.ReadFile(filepath.Join(dir, "store", "00001.mem")); bytes.Contains(log, []byte("room."+long.ID)) {
			break
		}
	}
	server.stopWith(t, syscall.SIGKILL)

	server = startServe(t, dir, "--no-agent")
	var listed struct{ Rooms []any }
	st.Must(t, server.client.Call(t.Context(), "GET", "/api/rooms", nil, &listed))
	if len(listed.Rooms) == 0 {
		again, err := server.client.Import(t.Context(), bytes.NewReader(saved), nil)
		st.Must(t, err)
		st.Equal(t, []string{string(again.ID)}, string(long.ID))
	}
	long.wantExport(t, server.client, "the end")
}

func TestIdleConnectionsLeaveTheStoreItsDescriptors(t *testing.T) {
	const limit = 256
	script := fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, limit)
	server := startProcess(t, command("sh", append([]string{"-c", script, *program}, serveArgs(t.TempDir(), "--no-agent")...)...))
	r := writeRoom(t, server.client)
	writer := syncdtest.Join(t, server.client)
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.client.Server, "http://"))
		st.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	// The oldest request has the key, and is slow to send its body.
	const body = `{"title": "Slow"}`
	slow := dial()
	answers := bufio.NewReader(slow)
	wantStatus := func(want int) {
		response, err := http.ReadResponse(answers, nil)
		st.Must(t, err)
		defer response.Body.Close()
		st.Equal(t, []int{response.StatusCode}, want)
	}
	fmt.Fprintf(slow, "POST /api/rooms HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", processKey, len(body))
	wantStatus(http.StatusContinue)
	for i := range 2 * limit {
		if conn := dial(); i%2 == 0 { // Half of them are busy, with a body that never comes.
			_, _ = io.WriteString(conn, "POST /api/rooms HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n")
		}
	}
	http.DefaultClient.CloseIdleConnections()
	syncdtest.Eventually(t, "idle connections are closed", func() bool {
		return syncdtest.Metric(t, server.client, "synapse_connections_shed_total") >= limit
	})
	fmt.Fprint(slow, body)
	wantStatus(http.StatusCreated)

	// So much is written that Badger has to make new files.
	doc := room.New()
	_, err := doc.Apply(r.changes[0])
	st.Must(t, err)
	for _, text := range st.Numbered(strings.Repeat("long ", 2000), 250) {
		written, err := doc.Write(graphcore.Message{Author: "ana", Text: text}.Entry())
		st.Must(t, err)
		writer.Save(r.ID, written...)
	}
	writeRoom(t, server.client, "a newcomer").wantExport(t, server.client, "a newcomer")

	// One token's sockets are refused before they can take every descriptor.
	for range limit {
		request, _ := http.NewRequest("GET", server.client.Server+"/sync?token="+r.Tokens.View, nil)
		request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}}
		response, failure := http.DefaultClient.Do(request)
		if err = errors.Join(err, failure); failure == nil {
			defer response.Body.Close()
		}
	}
	st.Must(t, err)
	writeRoom(t, server.client, "still served")
}

func TestDeletingARoomThatWasJustVisitedLogsNoWarning(t *testing.T) {
	server := startServe(t, t.TempDir(), "--log-level", "debug")
	lines := bufio.NewScanner(server.logs)
	defer context.AfterFunc(syncdtest.Context(t), func() { _ = server.logs.Close() })()
	// Each check makes a room, waits for the agent to read it, and deletes it. They go
	// on until one deletes a room that the agent still has open.
	ctx, stop := context.WithCancel(t.Context())
	var checks sync.WaitGroup
	defer checks.Wait()
	defer stop()
	checks.Go(func() {
		for ctx.Err() == nil {
			_ = probe.Run(ctx, server.client, probe.Options{Messages: 2, NeedAgent: true}, io.Discard)
		}
	})
	for lines.Scan() && !strings.Contains(lines.Text(), "deleted before") {
		if strings.Contains(lines.Text(), `"warn"`) || strings.Contains(lines.Text(), `"level":"error"`) {
			t.Fatal(lines.Text())
		}
	}
	st.Must(t, lines.Err())
}
