package roomfile

import (
	"encoding/json"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Report says who wrote a saved room whose signatures hold.
type Report struct {
	// FirstID is the id for which its entries are signed.
	FirstID docid.ID
	// Authors are in the order in which they first wrote.
	Authors []Author
	// Redacted counts the messages that were redacted, and Stubs all the entries that held their words.
	Redacted, Stubs int
}

// Author is a member who wrote in a room.
type Author struct {
	ID, Name string
	// Verified is true for a person, who signed each of their entries.
	Verified bool
	// Entries counts their messages and reviews, less stubs.
	Entries int
}

// Verify checks a saved room as the server does at an import, signatures included.
func Verify(file []byte) (Report, error) {
	changes, err := Load(file)
	if err != nil {
		return Report{}, err
	}
	report := Report{FirstID: room.FirstID(changes[0])}
	places, seen := map[string]int{}, map[graphcore.Entry]bool{}
	_, err = replay(listed(changes), func(entries ...graphcore.Entry) {
		for _, e := range entries {
			if seen[e] && e.Section != graphcore.SectionMembers {
				continue
			}
			seen[e] = true
			report.count(e, places)
		}
	})
	report.Authors = slices.DeleteFunc(report.Authors, func(a Author) bool { return a.ID == "" })
	return report, err
}

// count adds an entry to the report. places has each author's index in it.
func (r *Report) count(e graphcore.Entry, places map[string]int) {
	if e.IsStub() {
		r.Stubs++
		r.Redacted += len(graphcore.Redacted([]graphcore.Entry{e}))
		return
	}
	id := e.Author()
	if _, known := places[id]; !known {
		places[id], r.Authors = len(r.Authors), append(r.Authors, Author{ID: id, Verified: graphcore.IsVerified(id)})
	}
	author := &r.Authors[places[id]]
	if e.Section != graphcore.SectionMembers {
		author.Entries++
		return
	}
	var member graphcore.Member
	_ = json.Unmarshal([]byte(e.Text), &member) // A member with no readable name is shown by id.
	author.Name = member.Name
}
