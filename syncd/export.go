package syncd

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/exportcache"
	"github.com/synapse-rooms/synapse/syncd/hub"
	"github.com/synapse-rooms/synapse/syncd/store"
)

func (s *Server) exportRoom(w http.ResponseWriter, c call) error {
	query := c.URL.Query()
	options := roomfile.ExportOptions{Format: cmp.Or(query.Get("format"), "md"), At: strings.FieldsFunc(query.Get("at"), func(r rune) bool { return r == ',' })}
	var err error
	if options.Transcript, err = queryFlag(query, "transcript"); err != nil {
		return err
	}
	found, err := s.findRoom(c)
	if err != nil {
		return err
	}
	exports := s.callers.get(c.caller()).exports
	if err := exports.Acquire(c.Context(), 1); err != nil {
		return err
	}
	defer exports.Release(1)

	// The store says where the log ends, so a kept export is found with no need to open the room.
	end, err := s.config.Store.End(c.Context(), found.ID)
	if err != nil {
		return err
	}
	key := exportcache.Key{Room: found.ID, Form: fmt.Sprintf("%q %t %q", options.Format, options.Transcript, options.At)}
	export, kept := s.exports.Get(key, end)
	if !kept {
		if export, err = s.exports.Make(key, func() (exportcache.Export, error) { return s.makeExport(c, key, end, options) }); err != nil {
			return err
		}
	}

	w.Header().Set("ETag", "W/"+export.ETag)
	if c.holds(export.ETag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
	attach(w, export.Name, export.ContentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(export.Data)))
	_, _ = w.Write(export.Data)
	return nil
}

// holds reports whether the caller has the file with that ETag already.
func (c call) holds(etag string) bool { return strings.Contains(c.Header.Get("If-None-Match"), etag) }

// build tells this program from others, which may write another record of the same room.
var build = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprint(info)
})

// makeExport leaves out the file if the caller holds it.
func (s *Server) makeExport(c call, key exportcache.Key, end store.Position, options roomfile.ExportOptions) (export exportcache.Export, err error) {
	err = s.withChanges(c.Context(), key.Room, end, func(changes hub.Changes) (err error) {
		var kept bool
		if export, kept = s.exports.Get(key, changes.End); kept {
			return nil // Another request made it while this one waited for its turn.
		}
		// The heads are hashes of the whole history, so they change with a redaction too.
		sum := sha256.Sum256(fmt.Appendln(nil, build(), key.Form, changes.Heads))
		if export.End, export.ETag = changes.End, fmt.Sprintf(`"%x"`, sum[:16]); !c.holds(export.ETag) {
			export.File, err = s.render(c.Context(), changes, options)
		}
		return err
	})
	return export, err
}

func (s *Server) render(ctx context.Context, changes hub.Changes, options roomfile.ExportOptions) (roomfile.File, error) {
	// A snapshot was loaded again and compared with its heads when it was made.
	if options.Format == roomfile.FormatAutomerge && len(options.At) == 0 {
		if file, err := changes.Saved(ctx); file != nil || err != nil {
			return roomfile.Saved(file), err
		}
	}
	return s.jobs.Export(ctx, jobInput(ctx, changes), options)
}
