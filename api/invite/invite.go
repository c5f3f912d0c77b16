// Package invite writes and reads the links that let people into a server or a room.
package invite

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// KeyLink is the home page's address with the server key. Secrets travel in the
// fragment, which browsers do not send.
func KeyLink(server, key string) string {
	return strings.TrimSuffix(server, "/") + "/#key=" + url.QueryEscape(key)
}

// Link is an invitation to a room.
type Link struct {
	Server string
	Room   docid.ID
	Token  string
}

func (l Link) String() string {
	return fmt.Sprintf("%s/r/%s#token=%s", strings.TrimSuffix(l.Server, "/"), l.Room, url.QueryEscape(l.Token))
}

// ParseLink reads a room's link. Its errors never repeat the token.
func ParseLink(text string) (Link, error) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(text), "#")
	cut := strings.LastIndex(address, "/r/")
	if cut < 0 || !strings.Contains(address[:cut], "://") {
		return Link{}, errors.New("not a room's link, which reads http://HOST/r/ROOM#token=TOKEN")
	}
	room, err := docid.Parse(strings.TrimSuffix(address[cut+len("/r/"):], "/"))
	if err != nil {
		return Link{}, err
	}
	values, err := url.ParseQuery(fragment)
	if err != nil || values.Get("token") == "" {
		return Link{}, errors.New("the link has no #token=…: copy an invite link whole, and put it in quotes")
	}
	return Link{Server: address[:cut], Room: room, Token: values.Get("token")}, nil
}
