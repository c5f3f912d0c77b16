package main

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
)

// names are the people among whom a discussion's speakers are dealt.
var names = []string{"Ana", "Ben", "Cy", "Dara", "Eli", "Fay", "Gus", "Hana"}

// person gives the index in names of whoever plays a speaker, among so many people.
func person(speaker string, people int) int {
	return int(crc32.ChecksumIEEE([]byte(speaker)) % uint32(people))
}

func signerOf(name string) graphcore.Signer {
	secret := sha256.Sum256([]byte(name))
	signer, _ := graphcore.NewSigner(secret[:]) // The secret has the right length.
	return signer
}

func transcriptOf(turns []turn) (text []byte) {
	for _, said := range turns {
		text = fmt.Appendf(text, "%s: %s\n", names[person(said.Speaker, len(names))], said.Text)
	}
	return text
}

// savedRoom is the file of a room in which people said the turns, and the id of one of its messages.
type savedRoom struct {
	file    []byte
	message string
}

// saveRoom writes a room as its people and the agent would: each message is signed,
// has a reading, and is a change of its own, as its reading is. It has no second looks,
// which would take minutes to make.
func saveRoom(turns []turn) (saved savedRoom, err error) {
	const start, gap = 1_800_000_000_000, 4000
	id, meta := docid.NewRoom(), graphcore.Room{Title: "Benchmark", Language: "en", CreatedAt: start}
	root, err := room.Root(id.Bytes(), meta)
	if err != nil {
		return saved, err
	}
	doc, view, reader, changes := room.New(), graphcore.NewView(), builtin.NewReader(meta.Language), []*change.Change{root}
	view.Add(meta.Entry())
	_, err = doc.Apply(root)
	write := func(e graphcore.Entry) {
		if view.Add(e); err == nil {
			var written []*change.Change
			written, err = doc.Write(e)
			changes = append(changes, written...)
		}
	}
	var signers []graphcore.Signer
	for _, name := range names {
		signer := signerOf(name)
		signers = append(signers, signer)
		write(signer.Sign(string(id), graphcore.Member{Name: name}.Entry(signer.Member())))
	}
	for n, said := range turns {
		signer, now := signers[person(said.Speaker, len(signers))], int64(start+gap*n)
		message, refusal := view.NewMessage(signer.Member(), now, said.Text, "")
		if refusal != nil {
			continue // The turn is blank.
		}
		entry := signer.Sign(string(id), message.Entry())
		write(entry)
		reading, _ := view.NewReading("builtin", graphcore.KindBuiltin, now, []string{entry.ID()}, reader.Read(view.Turns(view.Len()-1, view.Len())[0]))
		if write(reading.Entry()); n <= len(turns)/2 {
			saved.message = entry.ID()
		}
	}
	if err == nil {
		saved.file, err = room.Save(changes)
	}
	return saved, err
}
