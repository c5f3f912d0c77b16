package job

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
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
	buffered := bufio.NewReader(stdin)
	var req request
	if err := gob.NewDecoder(buffered).Decode(&req); err != nil {
		return fmt.Errorf("a job is started by the server, not by hand: %w", err)
	}
	prepareHeap(req.Memory)
	go limitMemory(req.Memory)
	res, err := work(req, input{buffered})
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		res = result{Problem: problem}
	} else if err != nil {
		res = result{Failure: err.Error()}
	}
	return answer(stdout, res)
}

func work(req request, in input) (res result, err error) {
	if req.Kind == exportChanges && req.Export.IsLatestRecord() {
		res.File, err = roomfile.ExportRecord(in.eachChange, req.Export)
		return res, err
	}
	var file []byte
	var changes []*change.Change
	if req.Kind == exportChanges || req.Kind == snapshotChanges {
		changes, err = in.changes()
	} else if file, err = in.file(); err == nil && req.Kind == exportFile {
		changes, err = roomfile.Load(file)
	}
	switch {
	case err != nil:
	case req.Kind == importFile:
		res.Room, err = roomfile.Import(file, req.Import)
	case req.Kind == verifyFile:
		res.Report, err = roomfile.Verify(file)
	case req.Kind == snapshotChanges:
		res.File.Data, err = room.Save(changes)
	default:
		res.File, err = roomfile.Export(changes, req.Export)
	}
	return res, err
}

// input is what the parent sends after its request. Call one of its methods, once.
type input struct{ stdin io.Reader }

// eachPiece gives pieces that last until visit returns. After the last, it has the
// process end as soon as the parent closes the pipe.
func (in input) eachPiece(visit func(piece []byte) error) (err error) {
	for piece := []byte(nil); err == nil; err = visit(piece) {
		if piece, err = readPiece(in.stdin, piece, DefaultMemory); err != nil {
			return fmt.Errorf("read the job's input: %w", err)
		}
		if len(piece) == 0 {
			go func() {
				_, _ = io.Copy(io.Discard, in.stdin)
				os.Exit(exitOrphaned)
			}()
			return nil
		}
	}
	return err
}

func (in input) file() (file []byte, err error) {
	err = in.eachPiece(func(piece []byte) error {
		file = append(file, piece...)
		return nil
	})
	return file, err
}

// eachChange is a [roomfile.Changes].
func (in input) eachChange(visit func(*change.Change) error) error {
	var c change.Change
	return in.eachPiece(func(piece []byte) error {
		chunks, err := change.Split(piece)
		for i := 0; i < len(chunks) && err == nil; i++ {
			if err = c.Parse(chunks[i]); err == nil {
				err = visit(&c)
			}
		}
		return err
	})
}

func (in input) changes() (changes []*change.Change, err error) {
	err = in.eachChange(func(c *change.Change) error {
		kept, err := change.Parse(bytes.Clone(c.Raw))
		changes = append(changes, kept)
		return err
	})
	return changes, err
}

// prepareHeap suits Go's collector to a process that is short-lived, and keeps most of
// what it allocates. The first collection comes only at a quarter of the job's limit.
func prepareHeap(limit int64) {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(limit / 4)
	// This object is garbage, so the first collection brings the call.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetMemoryLimit(limit / 2)
		debug.SetGCPercent(200)
	}, struct{}{})
}

// limitMemory watches resident memory, which counts automerge-go's as Go's own
// limit does not. An rlimit would count what Go only reserves.
func limitMemory(limit int64) {
	offerToOOMKiller()
	for resident() <= limit {
		time.Sleep(20 * time.Millisecond)
	}
	os.Exit(exitMemory)
}
