package badgerstore

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

var flips = flag.Int("flips", 8, "bits to flip in each kind of file, one at a time")

// withoutBallast keeps the many stores of a test from each reserving real space.
var withoutBallast = Options{freeSpace: func(string) (int64, error) { return 2 * flushSpace, nil }}

// sample is a store with two documents and a link that was revoked.
func sample(t *testing.T) (*Store, []string) {
	s, texts := open(t, t.TempDir(), Options{}), st.Numbered("change ", 10)
	revision, err := s.Swap(t.Context(), "room.a", []byte("the old link"), 0)
	st.Must(t, err)
	st.Write(t, s, "a", texts...)
	_, err = s.Swap(t.Context(), "room.a", []byte("the new link"), revision)
	st.Must(t, err)
	for _, text := range texts {
		st.Write(t, s, "b", text)
	}
	return s, texts
}

// folder is the files of a store, by name.
type folder map[string][]byte

// copyFolder gives what a kill would leave of an idle store, or what a closed one left.
func copyFolder(t *testing.T, dir string) folder {
	files := folder{}
	entries, err := os.ReadDir(dir)
	st.Must(t, err)
	for _, entry := range entries {
		if entry.Name() != ballastFile && entry.Name() != "DISCARD" {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			st.Must(t, err)
			if ext := filepath.Ext(entry.Name()); ext == ".mem" || ext == ".vlog" {
				data = data[:min(len(data), len(bytes.TrimRight(data, "\x00"))+8)]
			}
			files[entry.Name()] = data
		}
	}
	return files
}

func (f folder) write(t *testing.T) string {
	dir := t.TempDir()
	for name, data := range f {
		st.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

func (f folder) only(t *testing.T, suffix string) string {
	for name := range f {
		if strings.HasSuffix(name, suffix) {
			return name
		}
	}
	t.Fatal("there is no file", suffix)
	return ""
}

// recoverFolder opens a folder that must be refused, until its loss is accepted.
func recoverFolder(t *testing.T, dir string) *Store {
	t.Helper()
	_, err := Open(dir, withoutBallast)
	st.WantError(t, err, ErrLostWrites)
	accepting := withoutBallast
	accepting.AcceptLoss = true
	st.Must(t, open(t, dir, accepting).Close())
	return open(t, dir, withoutBallast)
}

func wantNewLink(t *testing.T, s *Store) {
	t.Helper()
	v, err := s.Get(t.Context(), "room.a")
	st.Must(t, err)
	st.Equal(t, []string{string(v.Data)}, "the new link")
}

func TestNoFlippedBitLosesAChangeUnnoticedOrRevivesALink(t *testing.T) {
	s, texts := sample(t)
	killed := copyFolder(t, s.dir)
	st.Must(t, s.Close())
	stopped := copyFolder(t, s.dir)
	random := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []struct {
		files  folder
		suffix string
		from   int
	}{{killed, ".mem", writeAheadHeaderSize}, {stopped, ".sst", 0}, {stopped, accessFile, 0}} {
		data := kind.files[kind.files.only(t, kind.suffix)]
		for range *flips {
			at, bit := kind.from+random.IntN(len(data)-kind.from), byte(1)<<random.IntN(8)
			t.Run(kind.suffix, func(t *testing.T) {
				t.Logf("byte %d, bit %#x", at, bit)
				data[at] ^= bit
				dir := kind.files.write(t)
				data[at] ^= bit
				s, err := Open(dir, withoutBallast)
				refused := errors.Is(err, ErrLostWrites)
				if refused {
					s = recoverFolder(t, dir)
				} else {
					st.Must(t, err)
					defer s.Close()
				}
				wantNewLink(t, s)
				for _, doc := range []docid.ID{"a", "b"} {
					_, err := s.Get(t.Context(), store.DamageKey(doc))
					if reported := err == nil; !slices.Equal(st.Read(t, s, doc), texts) && !refused && !reported {
						t.Errorf("document %s changed, and nothing says so", doc)
					}
				}
			})
		}
	}
}

func TestDamageInTheWriteAheadLogCostsOnlyItsOwnEntry(t *testing.T) {
	for _, earlierRelease := range []bool{false, true} {
		s, texts := sample(t)
		files := copyFolder(t, s.dir)
		if earlierRelease {
			delete(files, acknowledgedFile)
			delete(files, accessFile)
		}
		dir := files.write(t)
		st.FlipBit(t, dir, ".mem", texts[3])
		s = recoverFolder(t, dir)
		st.Equal(t, st.Read(t, s, "a"), slices.Delete(slices.Clone(texts), 3, 4)...)
		st.Equal(t, st.Read(t, s, "b"), texts...)
		wantNewLink(t, s)
		if batches, _ := st.Follow(t, s, "a").Batches(); !batches[3].Damaged {
			t.Error("the gap is not marked")
		}
	}
}

func TestATornTailIsToldFromALostWrite(t *testing.T) {
	s, texts := sample(t)
	before := copyFolder(t, s.dir)
	st.Write(t, s, "b", "the last write")
	after := copyFolder(t, s.dir)
	log := after[after.only(t, ".mem")]
	clear(log[bytes.Index(log, []byte("last write")):])
	st.Equal(t, st.Read(t, recoverFolder(t, after.write(t)), "b"), texts...)

	// The same bytes are harmless if the crash came before the acknowledgement.
	after[acknowledgedFile] = before[acknowledgedFile]
	st.Equal(t, st.Read(t, open(t, after.write(t), withoutBallast), "b"), texts...)
}

func TestAMissingFileIsALoss(t *testing.T) {
	s, _ := sample(t)
	killed := copyFolder(t, s.dir)
	st.Must(t, s.Close())
	for suffix, files := range map[string]folder{".mem": killed, ".sst": copyFolder(t, s.dir)} {
		delete(files, files.only(t, suffix))
		wantNewLink(t, recoverFolder(t, files.write(t)))
	}
}

func TestADamagedLargeBatchSparesTheRestOfItsLog(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{})
	st.Write(t, s, "a", "before", st.Noise(1<<20), "after")
	st.Must(t, s.Close())
	path := filepath.Join(dir, "000001.vlog")
	data, err := os.ReadFile(path)
	st.Must(t, err)
	data[len(data)/2] ^= 1
	st.Must(t, os.WriteFile(path, data, 0o600))
	batches, _ := st.Follow(t, open(t, dir, Options{}), "a").Batches()
	st.Equal(t, st.Texts(batches), "before", "after")
	st.Equal(t, []bool{batches[1].Damaged}, true)
}

func FuzzParseWriteAheadLog(f *testing.F) {
	s := open(f, f.TempDir(), Options{})
	st.Write(f, s, "a", "one", "two")
	data, err := os.ReadFile(filepath.Join(s.dir, "00001.mem"))
	st.Must(f, err)
	f.Add(data[:1024])
	f.Fuzz(func(t *testing.T, data []byte) {
		l := parseWriteAheadLog(data)
		if again := parseWriteAheadLog(l.rebuild()); again.damagedAt != 0 || len(again.entries) != len(l.entries) {
			t.Fatalf("a rebuilt log has %d of %d entries", len(again.entries), len(l.entries))
		}
	})
}
