package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/adrg/xdg"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/redaction"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	"github.com/synapse-rooms/synapse/syncd/store/natsstore"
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
	// It has no variable: left in a service's settings, it would hide every later loss.
	AcceptLoss   bool   `env:"-" help:"Go on with what can still be read of damaged data, and give up on the rest. Use it once, when an error asks for it."`
	NATS         string `name:"nats" group:"Cluster" placeholder:"URL" help:"Keep the data in NATS JetStream, as one node of a cluster. Separate several URLs with commas; put one that holds a password in SYNAPSE_NATS."`
	NATSCreds    string `name:"nats-creds" group:"Cluster" type:"path" placeholder:"FILE" help:"A NATS .creds file."`
	NATSCA       string `name:"nats-ca" group:"Cluster" type:"path" placeholder:"FILE" help:"Require TLS, and trust this PEM certificate authority for NATS."`
	NATSCert     string `name:"nats-cert" group:"Cluster" type:"path" placeholder:"FILE" and:"nats-cert" help:"A PEM client certificate for NATS."`
	NATSKey      string `name:"nats-key" group:"Cluster" type:"path" placeholder:"FILE" and:"nats-cert" help:"The client certificate's PEM private key."`
	NATSReplicas int    `name:"nats-replicas" group:"Cluster" placeholder:"N" help:"How many NATS servers hold the data, when it is first made (default: 3, or 1 on a lone server)."`
}

// open opens the store that the flags name, and accepts its losses if they say so.
func (f storageFlags) open(ctx context.Context, logger *zap.Logger) (store.Store, error) {
	s, err := f.openEngine(ctx, logger)
	if err != nil {
		return nil, err
	}
	if f.AcceptLoss {
		if err := acceptLoss(ctx, s, logger); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// acceptLoss puts the damaged documents back into use, without what they have lost.
func acceptLoss(ctx context.Context, s store.Store, logger *zap.Logger) error {
	damaged, err := integrity.Survey(ctx, redaction.NewStore(s))
	if err != nil {
		return err
	}
	for _, d := range damaged {
		logger.Warn("giving up on a document's lost changes", zap.String("document", string(d.Doc)), zap.Stringer("damage", d.Damage))
		if err := integrity.Accept(ctx, s, d.Doc, d.Damage); err != nil {
			return err
		}
	}
	return catalog.RenewStorageID(ctx, s)
}

func (f storageFlags) openEngine(ctx context.Context, logger *zap.Logger) (store.Store, error) {
	if f.NATS == "" {
		if f != (storageFlags{dataFlags: f.dataFlags, AcceptLoss: f.AcceptLoss}) {
			return nil, errors.New("the --nats-* flags need --nats URL")
		}
		return badgerstore.Open(filepath.Join(f.dir(), "store"), badgerstore.Options{Logger: logger, AcceptLoss: f.AcceptLoss})
	}
	if f.NATSReplicas < 0 || f.NATSReplicas > 5 {
		return nil, errors.New("--nats-replicas must be from 1 to 5")
	}
	return natsstore.Open(ctx, f.NATS, natsstore.Options{
		Credentials: f.NATSCreds, CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey, Replicas: f.NATSReplicas, Logger: logger,
	})
}

// nodeFlags are a server's storage flags.
type nodeFlags struct {
	storageFlags `embed:""`
	// It has no variable: left in a service's settings, it would turn the check off.
	ReplaceKey bool `group:"Cluster" env:"-" help:"Make SYNAPSE_KEY the cluster's server key, in place of the one it has."`
}

// serverKey makes no key for a node of a cluster, where all need the same one.
func (f nodeFlags) serverKey(ctx context.Context, s store.Store) (string, error) {
	if f.NATS == "" {
		return f.keyOrNew()
	}
	key, err := f.key()
	if err != nil {
		return "", err
	}
	if key == "" {
		return "", fmt.Errorf("the nodes of a cluster share one server key: set %s to the same long random text on each (`openssl rand -hex 20` makes one)", keyVariable)
	}
	err = catalog.AgreeOnKey(ctx, s, key, f.ReplaceKey)
	if errors.Is(err, catalog.ErrOtherKey) {
		err = fmt.Errorf("%w: set %s as on the other nodes, or change the cluster's with --replace-key", err, keyVariable)
	}
	return key, err
}
