package catalog

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// ErrOtherKey says that the cluster's nodes were started with another server key.
var ErrOtherKey = errors.New("this node's server key is not the cluster's")

// keyRow recognises a server key without holding it.
type keyRow struct {
	Salt   string `json:"salt"`
	Digest digest `json:"digest"`
}

// AgreeOnKey keeps a node with the wrong server key out of a cluster, where it
// would refuse the key holder on some requests and not on others. The first node
// sets the key. With replace, serverKey becomes the one that later nodes need.
func AgreeOnKey(ctx context.Context, s store.Values, serverKey string, replace bool) error {
	salt := rand.Text()
	data, err := json.Marshal(keyRow{Salt: salt, Digest: digestOf(salt + serverKey)})
	if err != nil {
		return err
	}
	if replace {
		return overwrite(ctx, s, clusterKeyKey, data)
	}
	if data, err = setOnce(ctx, s, clusterKeyKey, data); err != nil {
		return err
	}
	agreed, err := decode[keyRow](store.Value{Key: clusterKeyKey, Data: data})
	if err == nil && !digestOf(agreed.Salt+serverKey).equals(agreed.Digest) {
		return ErrOtherKey
	}
	return err
}
