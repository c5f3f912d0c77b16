package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
)

// links are all the rights that the assistant has. No tool takes a link, so words in a
// room cannot send the assistant to another room or another server.
type links struct {
	team  *api.Client
	rooms []roomLink
}

type roomLink struct {
	id     docid.ID
	client api.Client
}

var errKey = errors.New("it carries the server key, which opens every room: give a team link (`synapse link --team`) or a room's invite link")

func parseLinks(texts []string) (l links, err error) {
	if len(texts) == 0 {
		return l, errors.New("give a team link, a room's link, or several: in SYNAPSE_LINK, parted by commas, or as arguments in quotes")
	}
	for i, text := range texts {
		if err := l.add(text); err != nil {
			return l, fmt.Errorf("link %d: %w", i+1, err)
		}
	}
	return l, nil
}

func (l *links) add(text string) error {
	if strings.Contains(text, "#key=") {
		return errKey
	}
	if strings.Contains(text, "#team=") {
		link, err := invite.ParseTeamLink(text)
		if l.team != nil {
			return errors.New("only one team link may be given")
		}
		l.team = &api.Client{Server: link.Server, Token: link.Token}
		return err
	}
	link, err := invite.ParseLink(text)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(link.Token, string(link.Room)+".") {
		return errors.New("its token is not one of that room's: copy an invite link from the room")
	}
	if _, known := l.find(string(link.Room)); known {
		return errors.New("only one link to each room may be given")
	}
	l.rooms = append(l.rooms, roomLink{link.Room, api.Client{Server: link.Server, Token: link.Token}})
	return nil
}

func (l links) find(room string) (roomLink, bool) {
	at := slices.IndexFunc(l.rooms, func(link roomLink) bool { return string(link.id) == room })
	if at < 0 {
		return roomLink{}, false
	}
	return l.rooms[at], true
}

const howToAddLinks = "the user can add one to the links that `synapse mcp` is started with"

// inRoom is the argument that names a room.
type inRoom struct {
	Room string `json:"room,omitempty" jsonschema:"The room's id, from list_rooms. It may be left out if there is only one."`
}

func (l links) roomLink(in inRoom) (roomLink, error) {
	switch link, known := l.find(in.Room); {
	case known:
		return link, nil
	case in.Room == "" && len(l.rooms) == 1:
		return l.rooms[0], nil
	case in.Room == "" && len(l.rooms) > 1:
		return roomLink{}, errors.New(`"room" must be one of the ids that list_rooms gives`)
	}
	return roomLink{}, errors.New("you have no link to that room, and a team link opens none: " + howToAddLinks)
}

func (l links) teamClient() (api.Client, error) {
	if l.team == nil {
		return api.Client{}, errors.New("this needs a team link: " + howToAddLinks + ". read_record gives the decisions of a room whose link you have")
	}
	return *l.team, nil
}
