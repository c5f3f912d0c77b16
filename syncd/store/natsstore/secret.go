package natsstore

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// secret encrypts one document's bodies, under a key that the bucket holds. A purge
// leaves messages' bytes in NATS's files, and wiping them one by one would hold up
// the stream for minutes. So erasure wipes the key. It is not safe for concurrent use.
type secret struct {
	s    *Store
	doc  docid.ID
	aead cipher.AEAD // It is nil until it is needed.
}

const secretSize = 32

// load fetches the key. With create, the document's first writer makes it.
func (k *secret) load(ctx context.Context, create bool) error {
	for name := secretPrefix + string(k.doc); k.aead == nil; {
		key, err := k.s.Get(ctx, name)
		if errors.Is(err, store.ErrNotFound) {
			if !create {
				return errPartMissing
			}
			key.Data = make([]byte, secretSize)
			rand.Read(key.Data)
			if _, err = k.s.Swap(ctx, name, key.Data, 0); errors.Is(err, store.ErrConflict) {
				continue
			}
		}
		if err != nil {
			return err
		}
		block, err := aes.NewCipher(key.Data)
		if err != nil {
			return store.ErrDamaged
		}
		if k.aead, err = cipher.NewGCMWithRandomNonce(block); err != nil {
			return err
		}
	}
	return nil
}

func (k *secret) seal(ctx context.Context, body []byte) ([]byte, error) {
	if err := k.load(ctx, true); err != nil {
		return nil, err
	}
	return k.aead.Seal(nil, nil, body, nil), nil
}

// open decrypts a body in place.
func (k *secret) open(ctx context.Context, sealed []byte) ([]byte, error) {
	if err := k.load(ctx, false); err != nil {
		return nil, err
	}
	body, err := k.aead.Open(sealed[:0], nil, sealed, nil)
	if err != nil {
		return nil, store.ErrDamaged
	}
	return body, nil
}
