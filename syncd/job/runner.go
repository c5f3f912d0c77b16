package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/transcript"
)

// The limits of one job, unless a Runner sets others.
const (
	DefaultTimeout = 2 * time.Minute
	DefaultMemory  = 4 << 30
)

// Runner starts a process for each job, and is safe for concurrent use. An
// error that the job's file or options caused is a [*api.Problem].
type Runner struct {
	// Command starts a process that calls [Serve].
	Command []string
	Timeout time.Duration
	// Memory is the most bytes that a job may hold in RAM.
	Memory int64
}

type kind int

const (
	snapshotChanges kind = iota + 1
	exportChanges
	exportFile
	importFile
	verifyFile
)

// The parent writes a request as gob, and then pieces of input up to an empty one.
// It then holds the pipe open: the child ends itself when the pipe closes, however
// the parent came to end. The child writes one result as gob, and then its file's
// data and its room's changes as two pieces. A piece is a length and so many bytes,
// which gob would copy many times.
type request struct {
	Kind   kind
	Memory int64
	Export roomfile.ExportOptions
	Import transcript.Options
}

type result struct {
	File    roomfile.File
	Room    roomfile.Room
	Report  roomfile.Report
	Problem *api.Problem
	Failure string
}

// run does a job when it gets a slot. It may read the input twice.
func (r Runner) run(ctx context.Context, req request, input Changes) (res result, err error) {
	err = processSlots.run(ctx, func(ctx context.Context) (err error) {
		res, err = r.runChild(ctx, req, input)
		return err
	})
	return res, err
}

func (r Runner) runChild(ctx context.Context, req request, input Changes) (result, error) {
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
	req.Memory = cmp.Or(r.Memory, DefaultMemory)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	// Standard error is dropped: a crash report may quote the document.
	child := exec.CommandContext(limited, r.Command[0], r.Command[1:]...)
	stdin, inErr := child.StdinPipe()
	stdout, outErr := child.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return result{}, err
	}
	if err := child.Start(); err != nil {
		return result{}, fmt.Errorf("cannot start a job: %w", err)
	}
	inputErr := send(stdin, req, input)
	var res result
	answered := inputErr == nil && receive(stdout, &res, req.Memory) == nil
	_ = stdin.Close()
	ended := child.Wait()

	switch {
	case ctx.Err() != nil:
		return result{}, ctx.Err()
	case res.Problem != nil:
		return result{}, res.Problem
	case res.Failure != "":
		return result{}, errors.New(res.Failure)
	case answered:
		return res, nil
	case limited.Err() != nil:
		return result{}, refusef("the document is too large: work on it was stopped after %s", timeout)
	case child.ProcessState.ExitCode() == exitMemory:
		return result{}, refusef("the document is too large: it needs more than %d MiB of memory", req.Memory>>20)
	case inputErr != nil:
		return result{}, inputErr
	case req.Kind == exportFile || req.Kind == importFile:
		return result{}, refusef("the file is damaged: reading it crashed (%v). Export the room again", ended)
	default:
		return result{}, fmt.Errorf("the job crashed: %w", cmp.Or(ended, io.ErrUnexpectedEOF))
	}
}

func refusef(format string, args ...any) error {
	return &api.Problem{Status: http.StatusUnprocessableEntity, Message: fmt.Sprintf(format, args...)}
}
