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

// TeamLink lets people create rooms and read the decision log.
type TeamLink struct {
	Server string
	Token  string
}

func (l TeamLink) String() string {
	return strings.TrimSuffix(l.Server, "/") + "/#team=" + url.QueryEscape(l.Token)
}

// ParseTeamLink reads a team link. Its errors never repeat the token. It refuses the
// server key, so that what is given as a team link has no more than a team link's rights.
func ParseTeamLink(text string) (TeamLink, error) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(text), "#")
	values, err := url.ParseQuery(fragment)
	if err != nil || !strings.Contains(address, "://") || !strings.HasPrefix(values.Get("team"), "team.") {
		return TeamLink{}, errors.New("not a team link, which reads http://HOST/#team=team.ID.SECRET: copy it whole, and put it in quotes")
	}
	return TeamLink{Server: strings.TrimSuffix(address, "/"), Token: values.Get("team")}, nil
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
