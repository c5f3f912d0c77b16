package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file has the tools that read a room.

const (
	defaultTurns = 50
	maxTurns     = 500
	// maxPageText is in bytes of messages. A page ends with the message that passes it.
	maxPageText = 64 << 10
)

type givenRooms struct {
	Rooms    []givenRoom `json:"rooms"`
	TeamLink bool        `json:"teamLink" jsonschema:"Whether you may search the team's decision log."`
}

type givenRoom struct {
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	CanPost bool   `json:"canPost"`
	Error   string `json:"error,omitempty" jsonschema:"Why the link does not open the room."`
}

func (t *tools) listRooms(ctx context.Context, _ struct{}) (givenRooms, error) {
	list := givenRooms{Rooms: []givenRoom{}, TeamLink: t.team != nil}
	for _, link := range t.rooms {
		info, err := link.client.RoomInfo(ctx, link.id)
		room := givenRoom{ID: string(link.id), Title: info.Title, CanPost: canPost(info)}
		if err != nil {
			room.Error = err.Error()
		}
		list.Rooms = append(list.Rooms, room)
	}
	return list, nil
}

type roomRecord struct {
	Markdown string `json:"markdown"`
}

func (t *tools) readRecord(ctx context.Context, in inRoom) (roomRecord, error) {
	link, err := t.roomLink(in)
	if err != nil {
		return roomRecord{}, err
	}
	markdown, err := link.client.Export(ctx, link.id, nil)
	return roomRecord{string(markdown)}, err
}

type roomRange struct {
	inRoom
	FromTurn int `json:"fromTurn,omitempty" jsonschema:"The first turn to read, counting from 1. Without it, the latest messages are read."`
	Limit    int `json:"limit,omitempty" jsonschema:"How many messages to read, up to 500. The default is 50. Long messages end a page early."`
}

type roomPage struct {
	Title     string     `json:"title"`
	Closed    bool       `json:"closed"`
	Turns     int        `json:"turns" jsonschema:"How many messages the whole room has."`
	NextTurn  int        `json:"nextTurn,omitempty" jsonschema:"The fromTurn of the next page, if there is one."`
	Messages  []message  `json:"messages"`
	Items     []item     `json:"items" jsonschema:"What the graph holds from these messages."`
	Relations []relation `json:"relations" jsonschema:"Each reads as a sentence: from TYPE to."`
}

type message struct {
	ID      string `json:"id"`
	Turn    int    `json:"turn"`
	Author  string `json:"author"`
	SentAt  string `json:"sentAt,omitempty"`
	Text    string `json:"text"`
	ReplyTo string `json:"replyTo,omitempty"`
	Gone    bool   `json:"gone,omitempty" jsonschema:"The message was withdrawn or redacted."`
}

type item struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Status    string `json:"status"`
	Message   string `json:"message,omitempty"`
	Owner     string `json:"owner,omitempty"`
	Due       string `json:"due,omitempty"`
	Done      bool   `json:"done,omitempty"`
	Assistant bool   `json:"assistant,omitempty" jsonschema:"An assistant proposed it, and no person has ruled on it."`
}

type relation struct {
	From  string `json:"from"`
	Type  string `json:"type"`
	To    string `json:"to"`
	Ended bool   `json:"ended,omitempty" jsonschema:"The objection no longer stands."`
}

func (t *tools) readRoom(ctx context.Context, in roomRange) (page roomPage, err error) {
	if in.FromTurn < 0 || in.Limit < 0 || in.Limit > maxTurns {
		return page, fmt.Errorf(`"fromTurn" must be 1 or more, and "limit" from 1 to %d`, maxTurns)
	}
	link, err := t.roomLink(in.inRoom)
	if err != nil {
		return page, err
	}
	// A peer keeps trying a server that is down, and this says so at once.
	if _, err := link.client.RoomInfo(ctx, link.id); err != nil {
		return page, err
	}
	err = link.visit(ctx, func(view *graphcore.View) ([]graphcore.Entry, error) {
		page = showPage(view, in.FromTurn, cmp.Or(in.Limit, defaultTurns))
		return nil, nil
	})
	return page, err
}

func showPage(view *graphcore.View, fromTurn, limit int) roomPage {
	page := roomPage{Title: view.Room().Title, Closed: view.Closed(), Turns: view.Len(), Messages: []message{}, Items: []item{}, Relations: []relation{}}
	from := min(fromTurn-1, view.Len())
	if fromTurn == 0 {
		from = max(view.Len()-limit, 0)
	}
	onPage, size := map[string]bool{}, 0
	for i, turn := range view.Turns(from, from+limit) {
		m, _ := view.Message(turn.ID)
		shown := message{ID: m.ID, Turn: from + i + 1, Author: view.Member(m.Author).Name, ReplyTo: m.ReplyTo, Gone: m.Withdrawn || m.Redacted}
		if !shown.Gone {
			shown.Text = m.Text
		}
		if m.SentAt > 0 {
			shown.SentAt = time.UnixMilli(m.SentAt).UTC().Format(time.RFC3339)
		}
		page.Messages, onPage[m.ID] = append(page.Messages, shown), true
		if size += len(shown.Text); size > maxPageText {
			break
		}
	}
	to := from + len(page.Messages)
	if to < view.Len() {
		page.NextTurn = to + 1
	}
	for _, n := range view.NodesIn(from, to) {
		if !n.InRecord() {
			continue
		}
		page.Items = append(page.Items, showNode(n))
		for _, stem := range view.Stems(n.ID) {
			e := stem.Edge
			page.Relations = append(page.Relations, relation{e.From, string(e.Type), e.To, e.Type == graphcore.Contradicts && !e.Stands})
		}
	}
	for _, a := range view.Actions() {
		if a.Status != graphcore.StatusRejected && slices.ContainsFunc(a.Sources, func(s graphcore.Source) bool { return onPage[s.Message] }) {
			page.Items = append(page.Items, showAction(a))
		}
	}
	return page
}

func showNode(n *graphcore.ViewNode) item {
	return item{ID: n.ID, Type: string(n.Type), Name: n.Name, Status: string(n.Status), Message: n.Origin().Message, Assistant: n.Assistant}
}

func showAction(a graphcore.ViewAction) item {
	return item{
		ID: a.ID, Type: graphcore.AssistantAction, Name: a.Text, Status: string(a.Status), Message: a.Sources[0].Message,
		Owner: a.Owner, Due: a.Due, Done: a.Done, Assistant: a.Assistant,
	}
}
