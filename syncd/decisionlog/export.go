package decisionlog

import (
	"context"
	"fmt"
	"slices"

	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

// UnreadError says that an export would lack the decisions of so many rooms.
type UnreadError int

func (e UnreadError) Error() string {
	return fmt.Sprintf("the log has not read %d of its rooms: try again soon, and see the server's log if this lasts", int(e))
}

// Export visits a madr file for every decision that matches, whatever the query's page.
// The files are numbered from the oldest. A decision that several copies of a room hold has one file.
func (l *Log) Export(ctx context.Context, scope Scope, q Query, visit func(record.File) error) error {
	lines, unread, err := l.choose(ctx, scope, func() (lines []found) {
		l.each(scope, decisionsOf, func(f found) {
			if q.matches(f.line) {
				lines = append(lines, f)
			}
		})
		return lines
	})
	if err != nil {
		return err
	} else if unread > 0 {
		return UnreadError(unread)
	}

	// Of one decision's copies, that with the latest date is kept.
	slices.SortFunc(lines, func(a, b found) int { return a.compare(b.place) })
	keys := map[string]bool{}
	lines = slices.DeleteFunc(lines, func(f found) bool {
		known := keys[f.key]
		keys[f.key] = true
		return known
	})
	var collection record.Collection
	var rooms []docid.ID
	for _, f := range slices.Backward(lines) {
		collection.Add(string(f.room), f.id, f.decision.Name)
		rooms = append(rooms, f.room)
	}
	slices.Sort(rooms)
	for _, id := range slices.Compact(rooms) {
		var files []record.File
		err := l.request(ctx, id, false, func(_ *room, read Room) error {
			if scope.has(id, read.Listed) {
				files = collection.Files(string(id), read.View)
			}
			return nil
		})
		if err != nil && !isGone(err) {
			return err
		}
		for _, file := range files {
			file.Data = []byte(invite.WithoutSecrets(string(file.Data)))
			if err := visit(file); err != nil {
				return err
			}
		}
	}
	return nil
}
