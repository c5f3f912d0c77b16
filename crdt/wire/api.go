package wire

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// NewRoom is the body of POST /api/rooms.
type NewRoom struct {
	Title    string `json:"title"`
	Language string `json:"language"`
}

// ByRole holds a token, or a link, for each role in a room.
type ByRole struct {
	Owner string `json:"owner"`
	Edit  string `json:"edit"`
	View  string `json:"view"`
}

// RoomAccess is a room with the ways into it.
type RoomAccess struct {
	ID     DocumentID `json:"id"`
	URL    string     `json:"url"`
	Title  string     `json:"title"`
	Tokens ByRole     `json:"tokens"`
	Links  ByRole     `json:"links"`
}

// RoomInfo answers GET /api/rooms/{id}.
type RoomInfo struct {
	Title string `json:"title"`
	Role  string `json:"role"`
}

// Problem is the body of every HTTP error.
type Problem struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
	Code    Code   `json:"code,omitempty"`
	// With CodeChoose, the request succeeds once Option is set to one of Choices.
	Option  string   `json:"option,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

// CodeChoose marks a file that can be read in more than one way.
const CodeChoose Code = "choose"

func (p *Problem) Error() string { return p.Message }

// KeyLink is the home page's address with the server key. Secrets travel in the
// fragment, which browsers do not send.
func KeyLink(server, key string) string {
	return strings.TrimSuffix(server, "/") + "/#key=" + url.QueryEscape(key)
}

// Link is an invitation to a room.
type Link struct {
	Server string
	Room   DocumentID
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
	room, err := ParseDocumentID(strings.TrimSuffix(address[cut+len("/r/"):], "/"))
	if err != nil {
		return Link{}, err
	}
	values, err := url.ParseQuery(fragment)
	if err != nil || values.Get("token") == "" {
		return Link{}, errors.New("the link has no #token=…: copy an invite link whole, and put it in quotes")
	}
	return Link{Server: address[:cut], Room: room, Token: values.Get("token")}, nil
}
