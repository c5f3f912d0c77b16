package main

import (
	"fmt"

	"github.com/synapse-rooms/synapse/syncd/webhook"
)

// webhookFlags are the operator's alone: no route adds a receiver.
type webhookFlags struct {
	Webhook       []string `placeholder:"URL" sep:" " help:"Announce what happens in listed rooms to this URL, such as a Slack or Mattermost webhook. It can be repeated."`
	WebhookSecret string   `placeholder:"whsec_..." help:"Sign webhooks with this secret (default: one that follows from the server key)."`
}

type webhookSecretCommand struct {
	serverFlags `embed:""`
}

func (c *webhookSecretCommand) Run() error {
	client, err := c.client()
	if err != nil {
		return err
	}
	fmt.Println(webhook.SecretFor(client.Token))
	return nil
}
