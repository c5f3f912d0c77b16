package job

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/roomfile"
)

// Exit statuses of a child that gives no result.
const (
	exitOrphaned = 70
	exitMemory   = 71
)

// Serve is the child's side of one job. It may end the process, and the process
// must end when it returns.
func Serve(stdin io.Reader, stdout io.Writer) error {
	buffered := bufio.NewReaderSize(stdin, pieceSize)
	decoder := gob.NewDecoder(buffered)
	var req request
	if err := decoder.Decode(&req); err != nil {
		return fmt.Errorf("a job is started by the server, not by hand: %w", err)
	}
	go limitMemory(req.Memory)
	var input []byte
	for piece := []byte{0}; len(piece) > 0; input = append(input, piece...) {
		if err := decoder.Decode(&piece); err != nil {
			return fmt.Errorf("read the job's input: %w", err)
		}
	}
	go func() {
		_, _ = io.Copy(io.Discard, buffered)
		os.Exit(exitOrphaned)
	}()

	res, err := work(req, input)
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		res = result{Problem: problem}
	} else if err != nil {
		res = result{Failure: err.Error()}
	}
	return gob.NewEncoder(stdout).Encode(res)
}

func work(req request, input []byte) (res result, err error) {
	switch req.Kind {
	case importFile:
		res.Room, err = roomfile.Import(input, req.Import)
		return res, err
	case verifyFile:
		res.Report, err = roomfile.Verify(input)
		return res, err
	}
	load := parseChanges
	if req.Kind == exportFile {
		load = roomfile.Load
	}
	changes, err := load(input)
	switch {
	case err != nil:
	case req.Kind == snapshotChanges:
		res.File.Data, err = room.Save(changes)
	default:
		res.File, err = roomfile.Export(changes, req.Export)
	}
	return res, err
}

// limitMemory watches resident memory, which counts automerge-go's as Go's own
// limit does not. An rlimit would count what Go only reserves.
func limitMemory(limit int64) {
	// The process is short-lived, and most of what it allocates stays in use.
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(limit / 2)
	offerToOOMKiller()
	for resident() <= limit {
		time.Sleep(20 * time.Millisecond)
	}
	os.Exit(exitMemory)
}
