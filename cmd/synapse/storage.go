package main

import (
	"context"
	"path/filepath"

	"github.com/adrg/xdg"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
)

// dataFlags are shared by the commands that use the data folder.
type dataFlags struct {
	Data string `type:"path" placeholder:"DIR" help:"Data folder (default: synapse in your user data folder, such as ~/.local/share/synapse)."`
}

// dir is the data folder. It may not exist yet.
func (f dataFlags) dir() string {
	if f.Data != "" {
		return f.Data
	}
	return filepath.Join(xdg.DataHome, "synapse")
}

// storageFlags are shared by the commands that open the store.
type storageFlags struct {
	dataFlags `embed:""`
}

// open opens the store that the flags name.
func (f storageFlags) open(_ context.Context, logger *zap.Logger) (store.Store, error) {
	return badgerstore.Open(filepath.Join(f.dir(), "store"), badgerstore.Options{Logger: logger})
}
