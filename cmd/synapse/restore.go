package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize/english"
	"go.uber.org/zap/zapcore"

	"github.com/synapse-rooms/synapse/syncd/backup"
)

type restoreCommand struct {
	File         string `arg:"" env:"-" help:"A file that synapse backup wrote, or - for standard input."`
	VerifyOnly   bool   `env:"-" help:"Check the file and restore nothing."`
	storageFlags `embed:""`
}

func (c restoreCommand) Run(ctx context.Context) (err error) {
	file, err := untilInterrupted(ctx, c.input)
	if err != nil {
		return err
	}
	defer file.Close()
	verified, err := untilInterrupted(ctx, func() (*backup.Verified, error) { return backup.Verify(file) })
	if err != nil {
		return aboutInput(c.File, fmt.Errorf("%w (nothing was changed)", err))
	}
	switch damage := verified.Damage(); {
	case damage == nil:
		fmt.Printf("The backup is whole: %s.\n", describeBackup(verified))
	case c.AcceptLoss && !c.VerifyOnly:
		fmt.Printf("Restoring what is intact of a backup in which %v.\n", damage)
	default:
		return aboutInput(c.File, fmt.Errorf("%w (nothing was changed). Use another backup, or restore the rest of this one with --accept-loss", damage))
	}
	if c.VerifyOnly {
		return nil
	}

	logger := logFlags{LogLevel: zapcore.WarnLevel}.logger()
	store, err := c.openEngine(ctx, logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	restored, err := verified.Restore(ctx, file, store)
	if err != nil {
		return fmt.Errorf("%w (it is safe to run the restore again)", err)
	}
	fmt.Printf("Restored %s that the destination lacked.\n", english.Plural(restored.Added, "change", ""))
	for _, id := range restored.StayedDeleted {
		fmt.Printf("Room %s was deleted here, and stays deleted.\n", id)
	}
	for _, id := range restored.Stayed {
		fmt.Printf("Room %s is deleted in the backup, but exists here and was kept: delete it again if it should go.\n", id)
	}
	// Losses are accepted last, once the backup has healed what it can.
	if c.AcceptLoss {
		return acceptLoss(ctx, store, logger)
	}
	for _, damaged := range restored.Damaged {
		fmt.Printf("Still damaged: %v.\n", damaged)
	}
	if restored.Damaged != nil {
		return errors.New("the backup did not heal every document. " + howToHeal)
	}
	return nil
}

// input opens the backup so that it can be read twice: once to verify it, and once
// to restore it. A pipe is copied to a temporary file first.
func (c restoreCommand) input() (file *os.File, err error) {
	if file = os.Stdin; c.File != standardStream {
		if file, err = os.Open(c.File); err != nil {
			return nil, err
		}
	}
	if info, err := file.Stat(); err != nil || info.Mode().IsRegular() || info.IsDir() || c.VerifyOnly {
		return file, err
	}
	defer file.Close()
	kept, err := os.CreateTemp("", "synapse-restore-")
	if err != nil {
		return nil, err
	}
	removed := os.Remove(kept.Name()) // The file lasts for as long as it is open.
	_, copied := io.Copy(kept, file)
	_, rewound := kept.Seek(0, io.SeekStart)
	if err := errors.Join(removed, copied, rewound); err != nil {
		return nil, errors.Join(err, kept.Close())
	}
	return kept, nil
}
