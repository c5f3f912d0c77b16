package job_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/job"
	"github.com/synapse-rooms/synapse/transcript"
)

var runner = job.Runner{Command: []string{os.Args[0], "job"}}

func TestMain(m *testing.M) {
	switch last := os.Args[len(os.Args)-1]; last {
	case "job":
		if job.Serve(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
	case "abort", "hang":
		_ = job.Serve(os.Stdin, misbehaviour(last))
	case "parent":
		_, _ = job.Runner{Command: []string{os.Args[0], os.Args[1], "hang"}}.Import(context.Background(), nil, transcript.Options{})
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		goleak.VerifyTestMain(m)
	}
}

// misbehaviour stands in for a job's output, and aborts or hangs in place of
// writing the result. Before it hangs, it connects to the address in its first
// argument, if there is one, so that a test can see when the process ends.
type misbehaviour string

func (m misbehaviour) Write([]byte) (int, error) {
	if m == "abort" {
		_ = syscall.Kill(os.Getpid(), syscall.SIGABRT)
	} else if len(os.Args) > 2 {
		if conn, err := net.Dial("tcp", os.Args[1]); err == nil {
			defer conn.Close()
		}
	}
	time.Sleep(time.Hour)
	return 0, io.ErrClosedPipe
}

func message(text string) graphcore.Entry {
	return graphcore.Message{Author: "ana", Clock: 1, Text: text}.Entry()
}

// forked is a room in which "left" and "right" were written concurrently after "first".
func forked(t *testing.T) (docid.ID, []*change.Change) {
	id, changes, err := roomfile.Compose(graphcore.Room{Title: "Plan", Language: "en"}, []graphcore.Entry{message("first")})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"left", "right"} {
		doc := room.New()
		_, _ = doc.Apply(changes[0])
		_, _ = doc.Apply(changes[1])
		written, err := doc.Write(message(text))
		if err != nil {
			t.Fatal(err)
		}
		changes = append(changes, written...)
	}
	return id, changes
}

func input(changes ...*change.Change) job.Changes {
	return func(visit func([]byte) error) error {
		for _, c := range changes {
			if err := visit(c.Raw); err != nil {
				return err
			}
		}
		return nil
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*api.Problem](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestASnapshotHoldsEveryChange(t *testing.T) {
	var entries []graphcore.Entry
	for i := range 3000 { // several pieces of input
		entries = append(entries, message(fmt.Sprint("message ", i)))
	}
	_, changes, _ := roomfile.Compose(graphcore.Room{Title: "Plan"}, entries)
	file, err := runner.Snapshot(t.Context(), input(changes...))
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := room.Load(file)
	if err != nil || len(loaded) != len(changes) || loaded[len(loaded)-1].Hash != changes[len(changes)-1].Hash {
		t.Errorf("loaded %d of %d changes: %v", len(loaded), len(changes), err)
	}
	if _, err := runner.Snapshot(t.Context(), input(changes[0], changes[2])); err == nil {
		t.Error("a history with a gap was saved")
	}
}

func TestAnExportShowsTheRoomAtItsHeads(t *testing.T) {
	_, changes := forked(t)
	left, right := changes[2].Hash.String(), changes[3].Hash.String()
	export := func(at ...string) string {
		file, err := runner.Export(t.Context(), input(changes...), roomfile.ExportOptions{Format: "md", Transcript: true, At: at})
		if err != nil {
			t.Fatal(err)
		}
		return string(file.Data)
	}
	now, then := export(), export(left)
	if !strings.Contains(now, right) || !strings.Contains(now, "right") || export(right, left, changes[1].Hash.String()) != now {
		t.Errorf("now:\n%s", now)
	}
	if !strings.Contains(then, "first") || !strings.Contains(then, left) || strings.Contains(then, "right") {
		t.Errorf("then:\n%s", then)
	}
	_, err := runner.Export(t.Context(), input(changes...), roomfile.ExportOptions{At: []string{strings.Repeat("0", 64)}})
	refused(t, err, "has no change 0000")
	_, err = runner.Export(t.Context(), input(changes...), roomfile.ExportOptions{Format: "pdf"})
	refused(t, err, "mermaid, automerge")
	file, err := runner.Export(t.Context(), input(changes...), roomfile.ExportOptions{Format: "madr"})
	if _, zipErr := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data))); err != nil || zipErr != nil {
		t.Error(err, zipErr)
	}
}

func TestASavedRoomIsRestoredWithItsIDAndHistory(t *testing.T) {
	id, changes := forked(t)
	saved, err := runner.Export(t.Context(), input(changes...), roomfile.ExportOptions{Format: roomfile.FormatAutomerge})
	if err != nil {
		t.Fatal(err)
	}
	restored, err := runner.Import(t.Context(), saved.Data, transcript.Options{})
	if err != nil || restored.ID != id || restored.Title != "Plan" || len(restored.Changes) != len(changes) {
		t.Errorf("%+v, %v", restored, err)
	}
	renamed, err := runner.Import(t.Context(), saved.Data, transcript.Options{Title: "Second plan"})
	if err != nil {
		t.Fatal(err)
	}
	record, err := runner.ExportSaved(t.Context(), bytes.Join(renamed.Changes, nil), roomfile.ExportOptions{})
	if err != nil || renamed.Title != "Second plan" || !bytes.HasPrefix(record.Data, []byte("# Second plan")) {
		t.Errorf("%s, %v", record.Data, err)
	}
}

func TestATranscriptBecomesARoomWhoseFirstActorIsItsID(t *testing.T) {
	imported, err := runner.Import(t.Context(), []byte("Ana: hola"), transcript.Options{Title: "Plan", Language: "es"})
	if err != nil {
		t.Fatal(err)
	}
	root, _ := change.Parse(imported.Changes[0])
	if !imported.ID.IsRoom() || !bytes.Equal(root.Actor, imported.ID.Bytes()) || imported.Language != "es" || !bytes.Contains(imported.Changes[1], []byte("hola")) {
		t.Errorf("%+v", imported)
	}
	_, err = runner.Import(t.Context(), []byte("prose"), transcript.Options{})
	refused(t, err, "line 1")
	_, err = runner.Import(t.Context(), []byte("01/02/2024, 10:00 - Ana: hi"), transcript.Options{})
	if problem, _ := errors.AsType[*api.Problem](err); problem == nil || len(problem.Choices) != 2 {
		t.Errorf("the choices were lost: %v", err)
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	_, changes := forked(t)
	saved, _ := room.Save(changes)
	erase := change.Encode(change.Draft{Actor: []byte{1}, Seq: 1, StartOp: 7, Deps: []change.Hash{changes[0].Hash},
		Ops: []change.Op{{Key: []byte("messages"), Action: change.MakeList}}})
	plain := change.Encode(change.Draft{Actor: []byte{1}, Seq: 1, StartOp: 1, Ops: []change.Op{{Key: []byte("a"), Action: change.MakeMap}}})
	for want, file := range map[string][]byte{
		"cut short":          saved[:len(saved)/2],
		"not a Synapse room": plain.Raw,
		"is refused":         append(bytes.Clone(saved), erase.Raw...),
	} {
		_, err := runner.ExportSaved(t.Context(), file, roomfile.ExportOptions{})
		refused(t, err, want)
	}
	// With the checksum put right, the damage reaches automerge-go.
	random := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		file := bytes.Clone(saved)
		file[12+random.IntN(len(file)-12)] ^= byte(1 + random.IntN(255))
		sum := sha256.Sum256(file[8:])
		copy(file[4:8], sum[:])
		if restored, err := runner.Import(t.Context(), file, transcript.Options{}); err != nil {
			refused(t, err, "")
		} else if len(restored.Changes) != len(changes) {
			t.Errorf("%d changes were restored of %d", len(restored.Changes), len(changes))
		}
	}
}

func TestAJobThatCrashesOrOverrunsCostsOnlyItself(t *testing.T) {
	hang := []string{os.Args[0], "hang"}
	_, err := job.Runner{Command: []string{os.Args[0], "abort"}}.Import(t.Context(), nil, transcript.Options{})
	refused(t, err, "the file is damaged")
	_, err = job.Runner{Command: hang, Timeout: 200 * time.Millisecond}.Import(t.Context(), nil, transcript.Options{})
	refused(t, err, "stopped after 200ms")
	_, err = job.Runner{Command: hang, Memory: 1 << 20}.Import(t.Context(), nil, transcript.Options{})
	refused(t, err, "more than 1 MiB")

	broken := errors.New("the disk is away")
	if _, err := runner.Snapshot(t.Context(), func(func([]byte) error) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v, want the input's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := runner.Snapshot(ctx, func(func([]byte) error) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func TestAJobEndsWhenItsParentIsKilled(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	parent := exec.Command(os.Args[0], listener.Addr().String(), "parent")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	child, err := listener.Accept()
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	_ = child.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := bufio.NewReader(child).ReadByte(); err != io.EOF {
		t.Errorf("the job outlived its parent: %v", err)
	}
}
