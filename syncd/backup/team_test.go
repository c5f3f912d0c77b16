package backup_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func (s site) listed(ids ...docid.ID) (answers []bool) {
	for _, id := range ids {
		answers = append(answers, must(s.Room(s.t.Context(), id)).Listed)
	}
	return answers
}

func TestABackupHasTheTeamAndUndoesNoUnlistingOrRevocation(t *testing.T) {
	ctx, from, to := t.Context(), newSite(t), newSite(t)
	for _, id := range []docid.ID{"kept", "unlisted"} {
		from.room(id, "one")
		st.Must(t, from.SetListed(ctx, id, true))
	}
	kept, revoked := must(from.StartupTeamLink(ctx)), must(from.CreateTeamLink(ctx, "Contractors"))
	older := from.backup()
	st.Must(t, from.SetListed(ctx, "unlisted", false))
	st.Must(t, from.RevokeTeamLink(ctx, revoked.ID))
	newer := from.backup()

	to.restore(older)
	st.Equal(t, append(to.listed("kept", "unlisted"), to.opens(kept.Token, revoked.Token)...), true, true, true, true)

	// What either side has unlisted or revoked stays so, in whatever order backups come.
	to.restore(newer)
	for _, s := range []site{from, to} {
		s.restore(older)
		st.Equal(t, append(s.listed("kept", "unlisted"), s.opens(kept.Token, revoked.Token)...), true, false, true, false)
	}
}

func TestOnlyItsOwnerListsARoomThatWasUnlisted(t *testing.T) {
	ctx, sites := t.Context(), []site{newSite(t), newSite(t)}
	rapid.Check(t, func(rt *rapid.T) {
		id := docid.NewRoom()
		sites[0].room(id)
		// copyRow merges one room's row alone, since the sites keep those of earlier rounds.
		copyRow := func(from, to site) {
			contents := must(catalog.ReadContents(ctx, from.Store))
			for other := range contents.Rooms {
				if other != string(id) {
					delete(contents.Rooms, other)
				}
			}
			must(contents.MergeInto(ctx, to.Store))
		}
		copyRow(sites[0], sites[1])
		var unlistedHere [2]bool
		for range 6 {
			at, choice := rapid.IntRange(0, 1).Draw(rt, "site"), rapid.Bool().Draw(rt, "choice")
			s := sites[at]
			switch was := s.listed(id)[0]; rapid.IntRange(0, 3).Draw(rt, "step") {
			case 0:
				st.Must(t, s.SetListed(ctx, id, choice))
				unlistedHere[at] = !choice
			case 1:
				must(s.Renew(ctx, id, catalog.RoleOwner, "key", ""))
			default:
				if copyRow(sites[1-at], s); s.listed(id)[0] && !was && unlistedHere[at] {
					rt.Fatal("a restore listed the room")
				}
			}
		}
	})
}
