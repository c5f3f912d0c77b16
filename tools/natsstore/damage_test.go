package natsstore_test

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/natsstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestADamagedRoomIsNamedAndARestoreHealsIt(t *testing.T) {
	for _, damage := range []string{"a flipped bit", "a lost message", "a lost key"} {
		t.Run(damage, func(t *testing.T) {
			ctx, n := t.Context(), startNATS(t, server.Options{SyncAlways: true})
			var engine store.Store
			s := syncdtest.Start(t, func(config *syncd.Config) {
				engine = n.open(natsstore.Options{})
				config.Store = engine
			})
			defer s.Stop()
			hit, spared := s.NewRoom("Hit"), s.NewRoom("Spared")
			ana := s.Enter(hit.ID, hit.Tokens.Edit)
			ana.Say("to be damaged")
			stream := must(n.operator().Stream(ctx, logStream))
			message := must(stream.GetLastMsgForSubject(ctx, "synapse.doc."+string(hit.ID)+".log"))
			ana.Say("after it")
			_ = ana.CloseNow()
			var good bytes.Buffer
			st.Must(t, backup.Write(ctx, engine, &good))
			s.Stop()

			switch damage {
			case "a flipped bit":
				n.stop()
				st.FlipBit(t, n.options.StoreDir, ".blk", string(message.Data))
				n.start()
			case "a lost message":
				st.Must(t, stream.DeleteMsg(ctx, message.Sequence))
			case "a lost key":
				st.Must(t, engine.Delete(ctx, "secret."+string(hit.ID)))
			}
			s.Restart()
			if err := backup.Write(ctx, engine, io.Discard); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), string(hit.ID)) {
				t.Fatal("the backup ended with", err)
			}
			syncdtest.Eventually(t, "the metric rises", func() bool { return s.Metric("synapse_damaged_documents") == 1 })
			must(s.Client.Export(ctx, spared.ID, nil))

			restored := must(must(backup.Verify(bytes.NewReader(good.Bytes()))).Restore(ctx, bytes.NewReader(good.Bytes()), engine))
			if damage == "a lost key" {
				// Nothing says what the unreadable messages held, so only the operator can close the case.
				st.Must(t, integrity.Accept(ctx, engine, hit.ID, restored.Damaged[0].Damage))
			}
			syncdtest.Eventually(t, "the metric falls", func() bool { return s.Metric("synapse_damaged_documents") == 0 })
			if export := must(s.Client.Export(ctx, hit.ID, url.Values{"format": {"json"}})); !bytes.Contains(export, []byte("to be damaged")) {
				t.Errorf("the room is not whole: %s", export)
			}
			st.Must(t, backup.Write(ctx, engine, io.Discard))
		})
	}
}

func TestAnInterruptedRoomIsWholeOrAbsent(t *testing.T) {
	ctx, s := t.Context(), startNATS(t, server.Options{}).open(natsstore.Options{})
	c := must(catalog.Open(ctx, s, "key"))
	defer c.Close()
	_, err := c.AddRoom(ctx, "a", "Title", "en", func() error { return io.EOF })
	st.WantError(t, err, io.EOF)
	st.Equal(t, must(c.Rooms(ctx)))
	_, err = c.AddRoom(ctx, "a", "Title", "en", func() error {
		st.Write(t, s, "a", st.Noise(1<<20))
		return io.EOF
	})
	st.WantError(t, err, io.EOF)
	st.Equal(t, must(c.Rooms(ctx)), must(c.Room(ctx, "a")))
}
