package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

// Client calls a server's HTTP API. An answer that is not a success comes back
// as a [*Problem].
type Client struct {
	// Server is the address, such as http://127.0.0.1:3030.
	Server string
	// Token is the server key, or the token of a team link, a room or an app.
	Token string
}

// direct follows no redirect, which would turn a POST or DELETE into a GET that
// seems to succeed, and could take the token to another host.
var direct = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// IsPermanent reports whether err is an HTTP answer that asking again will not
// change. A 404 is not one, since proxies also give it while a server restarts.
func IsPermanent(err error) bool {
	final := []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusGone}
	problem, ok := errors.AsType[*Problem](err)
	return ok && slices.Contains(final, problem.Status)
}

// CreateRoom makes an empty room, which is not listed. It needs a team link or the server key.
func (c Client) CreateRoom(ctx context.Context, title, language string) (RoomAccess, error) {
	var access RoomAccess
	err := c.Call(ctx, http.MethodPost, "/api/rooms", NewRoom{Title: title, Language: language}, &access)
	return access, err
}

// Import makes a room of a transcript or a saved room. The options are the
// route's query: name, title, language, channel, dates and listed. It needs a team
// link or the server key.
func (c Client) Import(ctx context.Context, file io.Reader, options url.Values) (RoomAccess, error) {
	var access RoomAccess
	err := c.exchange(ctx, http.MethodPost, "/api/rooms/import?"+options.Encode(), file, &access)
	return access, err
}

// Export returns a room's record. The options are the route's query: format,
// transcript and at.
func (c Client) Export(ctx context.Context, room docid.ID, options url.Values) ([]byte, error) {
	body, err := c.Stream(ctx, http.MethodGet, "/api/rooms/"+string(room)+"/export?"+options.Encode(), nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

// DeleteRoom erases a room for good. It needs the owner's token or the server key.
func (c Client) DeleteRoom(ctx context.Context, room docid.ID) error {
	return c.Call(ctx, http.MethodDelete, "/api/rooms/"+string(room), nil, nil)
}

// Call sends in as JSON and reads the answer into out. Either may be nil.
func (c Client) Call(ctx context.Context, method, path string, in, out any) error {
	var body io.Reader
	if in != nil {
		data, err := json.Marshal(in)
		if err != nil {
			return err
		}
		body = bytes.NewReader(data)
	}
	return c.exchange(ctx, method, path, body, out)
}

func (c Client) exchange(ctx context.Context, method, path string, body io.Reader, out any) error {
	answer, err := c.Stream(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	data, err := io.ReadAll(answer)
	if err != nil || out == nil || len(data) == 0 {
		return err
	}
	if err := json.Unmarshal(data, out); err != nil {
		return fmt.Errorf("%s does not answer as a Synapse server does: %w", c.Server, err)
	}
	return nil
}

// Stream makes a request and returns the answer's body, for the caller to close.
func (c Client) Stream(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	address, err := c.address(path)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := direct.Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, c.problem(response)
	}
	return response.Body, nil
}

// Dial opens the server's WebSocket.
func (c Client) Dial(ctx context.Context) (*websocket.Conn, error) {
	address, err := c.address("/sync")
	if err != nil {
		return nil, err
	}
	//nolint:bodyclose // the library closes the body
	socket, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: direct, Subprotocols: wire.Subprotocols(c.Token)})
	if err != nil && response != nil && response.Body != nil {
		return nil, c.problem(response)
	} else if err != nil {
		return nil, c.unreachable(err)
	}
	return socket, nil
}

// address takes the server's WebSocket address too, since people have it to hand.
func (c Client) address(path string) (string, error) {
	server, err := url.Parse(c.Server)
	if err == nil {
		server.Scheme = strings.Replace(server.Scheme, "ws", "http", 1)
	}
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" {
		return "", &Problem{Status: http.StatusBadRequest, Message: "the server's address must read like http://127.0.0.1:3030"}
	}
	prefix := strings.TrimSuffix(strings.TrimSuffix(server.Path, "/"), "/sync")
	return server.Scheme + "://" + server.Host + prefix + path, nil
}

func (c Client) unreachable(err error) error {
	return fmt.Errorf("cannot reach the server (is `synapse serve` running there?): %w", err)
}

func (c Client) problem(response *http.Response) *Problem {
	const most = 1 << 20
	problem := &Problem{Status: response.StatusCode}
	if to, err := response.Location(); err == nil {
		problem.Message = fmt.Sprintf("%s redirects to %s://%s: if that is the server, give that address", response.Request.URL.Host, to.Scheme, to.Host)
	} else if json.NewDecoder(io.LimitReader(response.Body, most)).Decode(problem) != nil || problem.Message == "" {
		problem.Message = fmt.Sprintf("%s answered %s", response.Request.URL.Host, response.Status)
	}
	return problem
}
