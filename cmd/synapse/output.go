package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/synapse-rooms/synapse/roomfile"
)

const formatMADR = "madr"

// recordFlags are shared by the commands that write a record.
type recordFlags struct {
	Format     string `short:"f" default:"md" enum:"md,madr,json,argdown,mermaid,automerge" help:"One of ${enum}."`
	Output     string `short:"o" default:"-" placeholder:"PATH" env:"-" help:"File to write (default: standard output). For madr, a folder or a .zip file."`
	Transcript bool   `help:"Append every message to an md record."`
	Force      bool   `env:"-" help:"With madr, replace files in the folder that differ."`
}

// checkOutput fails before the work is done, which may take a model minutes.
func (f recordFlags) checkOutput(input string) error {
	switch {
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
func (f recordFlags) write(export []byte) error {
	switch {
	case f.toFolder():
		return f.unpack(export)
	case f.Output == standardStream:
		_, err := os.Stdout.Write(export)
		return err
	default:
		return os.WriteFile(f.Output, export, 0o666)
	}
}

// unpack prints the path of each decision. People edit such files and keep
// others beside them, so it writes none if any would replace different text.
func (f recordFlags) unpack(export []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(export), int64(len(export)))
	if err != nil {
		return fmt.Errorf("the decisions did not arrive as a zip file: %w", err)
	}
	if len(archive.File) == 0 {
		fmt.Fprintln(os.Stderr, "The record has no decisions, so no file was written.")
		return nil
	}
	paths, texts := make([]string, len(archive.File)), make([][]byte, len(archive.File))
	for i, file := range archive.File {
		paths[i] = filepath.Join(f.Output, filepath.Base(file.Name))
		if texts[i], err = fs.ReadFile(archive, file.Name); err != nil {
			return err
		}
		if old, err := os.ReadFile(paths[i]); err == nil && !f.Force && !bytes.Equal(old, texts[i]) {
			return fmt.Errorf("%s exists and differs, so no file was written: give another folder, or --force", paths[i])
		}
	}
	if err := os.MkdirAll(f.Output, 0o777); err != nil {
		return err
	}
	for i, path := range paths {
		if err := os.WriteFile(path, texts[i], 0o666); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
