package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/synapse-rooms/synapse/api"
)

// Files that a server keeps in its data folder, beside the store.
const (
	keyFile     = "key"
	addressFile = "address"
)

// The key has no flag: other users of a machine can read a command line.
const keyVariable = "SYNAPSE_KEY"

const defaultServer = "http://" + defaultListen

// read returns a small file of the data folder, or "" if there is none.
func (f dataFlags) read(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(f.dir(), name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), err
}

func (f dataFlags) write(name, text string) error {
	if err := os.MkdirAll(f.dir(), 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (choose another with --data): %w", err)
	}
	return renameio.WriteFile(filepath.Join(f.dir(), name), []byte(text+"\n"), 0o600)
}

// key returns SYNAPSE_KEY if it is set, and otherwise the data folder's key or "".
func (f dataFlags) key() (string, error) {
	if key := strings.TrimSpace(os.Getenv(keyVariable)); key != "" {
		return key, nil
	}
	return f.read(keyFile)
}

// checkKey refuses a server key that could be guessed. Having none yet is no error.
func (f dataFlags) checkKey() error {
	const leastLength, leastDifferent = 16, 5
	key, err := f.key()
	if err != nil || key == "" {
		return err
	}
	characters := slices.Sorted(slices.Values([]rune(key)))
	if len(characters) < leastLength || len(slices.Compact(characters)) < leastDifferent {
		return fmt.Errorf("the server key could be guessed: it needs at least %d characters, %d of them different. "+
			"Set %s to a random one (`openssl rand -hex 20` makes one), or unset it and delete any %s to have one made. Rooms and their links stay as they are",
			leastLength, leastDifferent, keyVariable, filepath.Join(f.dir(), keyFile))
	}
	return nil
}

// keyOrNew makes a key and keeps it, if there is none.
func (f dataFlags) keyOrNew() (string, error) {
	key, err := f.key()
	if err != nil || key != "" {
		return key, err
	}
	key = rand.Text()
	return key, f.write(keyFile, key)
}

var errNoKey = errors.New("no server key: set " + keyVariable + " to the key that `synapse link` shows on the server, or give that server's --data folder")

func sameServer(a, b string) bool {
	same := strings.NewReplacer("//localhost:", "//127.0.0.1:", "ws://", "http://")
	return same.Replace(strings.TrimSuffix(a, "/")) == same.Replace(strings.TrimSuffix(b, "/"))
}

// serverFlags are shared by the commands that call a server with its key.
type serverFlags struct {
	Server    string `placeholder:"URL" help:"The server's address (default: the one that last served the data folder). Its key is read from SYNAPSE_KEY."`
	dataFlags `embed:""`
}

// client uses the data folder's key only for the server of that folder: sent
// anywhere else, it would be given away.
func (f serverFlags) client() (api.Client, error) {
	if key := strings.TrimSpace(os.Getenv(keyVariable)); key != "" && f.Server != "" {
		return api.Client{Server: f.Server, Token: key}, nil
	}
	own, err := f.read(addressFile)
	if err != nil {
		return api.Client{}, err
	}
	key, err := f.key()
	if err != nil {
		return api.Client{}, err
	}
	if key == "" || f.Server != "" && !sameServer(f.Server, own) {
		return api.Client{}, errNoKey
	}
	return api.Client{Server: cmp.Or(own, defaultServer), Token: key}, nil
}
