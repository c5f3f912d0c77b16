package natsstore_test

import (
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store/natsstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

// NATS never holds a room's words in the clear, so what must leave its files is the key to them.
func TestARedactionWipesTheKeyOfTheOldHistory(t *testing.T) {
	n := startNATS(t, server.Options{SyncAlways: true})
	s := redaction.NewStore(n.open(natsstore.Options{}))
	const said = "hunter2xyzzy"
	message := graphcore.Message{Author: "ana", Text: said}.Entry()
	id, changes, err := roomfile.Compose(graphcore.Room{Title: "Leaks"}, []graphcore.Entry{message})
	st.Must(t, err)
	st.Write(t, s, id, string(changes[0].Raw), string(changes[1].Raw))
	key := must(s.Get(t.Context(), "secret."+string(id))).Data
	onDisk := func() []bool {
		return []bool{st.OnDisk(t, n.options.StoreDir, key), st.OnDisk(t, n.options.StoreDir, []byte(said))}
	}
	st.Equal(t, onDisk(), true, false)

	elsewhere := st.Follow(t, redaction.NewStore(n.open(natsstore.Options{})), id)
	st.Must(t, s.Redact(t.Context(), id, []string{message.ID()}, func(*room.Contents) error { return nil }))
	st.WantError(t, elsewhere.AwaitLoss(), redaction.ErrRewritten)
	st.Equal(t, onDisk(), false, false)
	st.Equal(t, []int{len(st.Read(t, s, id))}, room.OpeningChanges)
}
