package main

import (
	"cmp"
	"fmt"

	"github.com/synapse-rooms/synapse/api/invite"
)

type linkCommand struct {
	dataFlags `embed:""`
}

func (c linkCommand) Run() error {
	key, err := c.key()
	if err != nil {
		return err
	}
	if key == "" {
		return fmt.Errorf("%s has no server key: run `synapse serve` first, give its --data folder, or set %s", c.dir(), keyVariable)
	}
	server, err := c.read(addressFile)
	if err != nil {
		return err
	}
	fmt.Println(invite.KeyLink(cmp.Or(server, defaultServer), key))
	return nil
}
