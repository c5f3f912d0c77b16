package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"
)

var errNoDescriptors = errors.New("the server has run out of file descriptors: raise its limit (ulimit -n)")

// fail stops all writes, since the state of Badger's log is no longer known. They
// resume by themselves only if the cause was a lack of file descriptors.
func (s *Store) fail(cause error) {
	err := fmt.Errorf("a write to the disk failed: check the disk, then restart the server: %w", cause)
	if lacksDescriptors(cause) {
		err = fmt.Errorf("%w: %w", errNoDescriptors, cause)
	}
	if s.broken.CompareAndSwap(nil, &err) {
		s.logger.Error("refusing all writes", zap.Error(err))
	}
}

// lacksDescriptors compares text, since Badger does not wrap errors. ENFILE's text
// starts with EMFILE's.
func lacksDescriptors(err error) bool {
	return err != nil && strings.Contains(err.Error(), syscall.EMFILE.Error())
}

// checkDescriptors returns an error unless n more files can be opened.
func checkDescriptors(n int) error {
	for range n {
		file, err := os.Open(os.DevNull)
		if err != nil {
			return fmt.Errorf("%w: %w", errNoDescriptors, err)
		}
		defer file.Close()
	}
	return nil
}

const (
	// spareDescriptors covers the files that Badger makes in one flush or compaction.
	spareDescriptors = 32
	resumeEvery      = 250 * time.Millisecond
)

// resume opens Badger again, if it failed for lack of descriptors and there are some
// now. Badger cannot go on by itself once it has failed to make a log file.
func (s *Store) resume(ctx context.Context) {
	broken := s.broken.Load()
	if broken == nil || !errors.Is(*broken, errNoDescriptors) || checkDescriptors(spareDescriptors) != nil || ctx.Err() != nil {
		return
	}
	// The committer leaves Badger alone while the store is broken.
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.db != nil {
		if err := s.db.Close(); err != nil {
			s.logger.Warn("could not close Badger cleanly", zap.Error(err))
		}
	}
	if err := s.openBadger(s.durable.Load()); err != nil {
		s.logger.Warn("cannot take writes yet", zap.Error(err))
		return
	}
	s.broken.Store(nil)
	s.logger.Info("there are file descriptors again: taking writes")
}

// badgerLogger passes on Badger's warnings and errors.
type badgerLogger struct{ s *Store }

func (l badgerLogger) Errorf(format string, args ...any) {
	// Badger only logs a failed sync of its value log, and lets the commit succeed.
	if strings.HasPrefix(format, "Error while curlf sync") {
		l.s.fail(fmt.Errorf(strings.TrimSpace(format), args...))
	}
	l.s.logger.Sugar().Errorf("badger: "+strings.TrimSpace(format), args...)
}

func (l badgerLogger) Warningf(format string, args ...any) {
	l.s.logger.Sugar().Warnf("badger: "+strings.TrimSpace(format), args...)
}

func (badgerLogger) Infof(string, ...any)  {}
func (badgerLogger) Debugf(string, ...any) {}
