package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/synapse-rooms/synapse/adr"
	"github.com/synapse-rooms/synapse/roomfile"
)

const formatMADR = "madr"

// recordFlags are shared by the commands that write a record.
type recordFlags struct {
	Format       string `short:"f" default:"md" enum:"md,madr,json,argdown,mermaid,automerge" help:"One of ${enum}."`
	Output       string `short:"o" default:"-" placeholder:"PATH" env:"-" help:"File to write (default: standard output). For madr, a folder or a .zip file."`
	Transcript   bool   `help:"Append every message to an md record."`
	Force        bool   `env:"-" help:"With madr, replace files in the folder that someone has edited."`
	AcceptedOnly bool   `env:"-" help:"With madr and a folder, add only the decisions that people have accepted."`
}

// checkOutput fails before the work is done, which may take a model minutes.
func (f recordFlags) checkOutput(input string) error {
	switch {
	case f.AcceptedOnly && !f.toFolder():
		return errors.New("--accepted-only is for a folder of decisions, as in --format madr --output docs/decisions")
	case f.Output != standardStream && !f.toFolder():
		if old, err := os.Stat(f.Output); err == nil {
			if read, err := os.Stat(input); err == nil && os.SameFile(old, read) {
				return fmt.Errorf("%s is the file being read: give another --output", f.Output)
			} else if old.IsDir() {
				return fmt.Errorf("%s is a folder: give --output a file's name", f.Output)
			}
		}
		if _, err := os.Stat(filepath.Dir(f.Output)); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Output, err)
		}
	case f.Output != standardStream || !isTerminal(os.Stdout):
	case f.Format == formatMADR:
		return errors.New("madr is a file for each decision: give a folder, as in --output docs/decisions")
	case f.Format == roomfile.FormatAutomerge:
		return errors.New("automerge is not text: give a file, as in --output room.automerge")
	}
	return nil
}

func (f recordFlags) toFolder() bool {
	return f.Format == formatMADR && f.Output != standardStream && !strings.HasSuffix(f.Output, ".zip")
}

// write takes an export as the HTTP API gives it, in which madr is a zip file.
// roomAddress is "" for a room that is on no server.
func (f recordFlags) write(export []byte, roomAddress string) error {
	switch {
	case f.toFolder():
		server, _, _ := strings.Cut(roomAddress, "/r/")
		return updateFolder(f.Output, export, adr.Options{AcceptedOnly: f.AcceptedOnly, Force: f.Force, RoomAddress: roomAddress, Server: server})
	case f.Output == standardStream:
		_, err := os.Stdout.Write(export)
		return err
	default:
		return os.WriteFile(f.Output, export, 0o666)
	}
}

// updateFolder prints the path of each decision's file.
func updateFolder(folder string, export []byte, options adr.Options) error {
	result, err := adr.Update(folder, export, options)
	if err != nil {
		return err
	}
	if len(result.Paths) == 0 && options.AcceptedOnly {
		fmt.Fprintln(os.Stderr, "The record has no accepted decisions, so no file was written.")
	} else if len(result.Paths) == 0 {
		fmt.Fprintln(os.Stderr, "The record has no decisions, so no file was written.")
	}
	for _, path := range result.Paths {
		fmt.Println(path)
	}
	for _, path := range result.Outdated {
		fmt.Fprintf(os.Stderr, "%s is left as it is, but its decision is no longer in the record.\n", path)
	}
	return nil
}
