package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/google/renameio/v2"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/store"
)

const howToHeal = "To heal a document, open it where a copy is kept, or restore a backup that holds it. " +
	"To give up on what it has lost, start the server once with --accept-loss"

type backupCommand struct {
	File        string `arg:"" optional:"" env:"-" help:"The file to write (default: standard output). An older one is replaced only by a backup that verifies."`
	serverFlags `embed:""`
}

func (c backupCommand) Run(ctx context.Context) error {
	toStdout := c.File == "" || c.File == standardStream
	if toStdout && isTerminal(os.Stdout) {
		return errors.New("name a file to write, as in `synapse backup rooms.backup`, or send the output to a pipe")
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	var verified *backup.Verified
	if toStdout {
		verified, err = fetchBackup(ctx, client, os.Stdout)
	} else {
		verified, err = saveBackup(ctx, client, c.File)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Backed up and verified %s.\n", describeBackup(verified))
	return nil
}

// fetchBackup verifies the server's backup as it passes to w.
func fetchBackup(ctx context.Context, client api.Client, w io.Writer) (*backup.Verified, error) {
	body, err := client.Stream(ctx, http.MethodGet, "/api/backup", nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	verified, err := backup.Verify(io.TeeReader(body, w))
	if err == nil {
		err = verified.Damage()
	}
	if errors.Is(err, backup.ErrFailed) || errors.Is(err, store.ErrDamaged) {
		return nil, fmt.Errorf("the backup failed: %w. %s", err, howToHeal)
	} else if err != nil {
		return nil, fmt.Errorf("the backup failed (the server's log may say why): %w", err)
	}
	return verified, nil
}

func saveBackup(ctx context.Context, client api.Client, path string) (*backup.Verified, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file: name one, or leave the name out to write to standard output", path)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer func() { _ = file.Cleanup() }() // It has nothing to do once the file is in place.
	verified, err := fetchBackup(ctx, client, file)
	if err != nil {
		return nil, err
	}
	return verified, file.CloseAtomicallyReplace()
}

func describeBackup(v *backup.Verified) string {
	return fmt.Sprintf("%s, %s and %s (%s)", english.Plural(v.Rooms, "room", ""), english.Plural(v.PlainDocuments, "other document", ""),
		english.Plural(v.Changes, "change", ""), humanize.IBytes(uint64(v.Size)))
}
