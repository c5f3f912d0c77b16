package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
)

// This file has the tools that add to a room.

const maxItems = 50

func canPost(info api.RoomInfo) bool { return info.Role == "edit" || info.Role == "owner" }

// write posts the entries that compose makes of the room as it is now.
func (t *tools) write(ctx context.Context, in inRoom, compose func(*graphcore.View) ([]graphcore.Entry, error)) error {
	link, err := t.roomLink(in)
	if err != nil {
		return err
	}
	if !t.writes.Allow() {
		return errors.New("too many posts and proposals at once: wait a second")
	}
	// The server drops a viewer's changes without a word.
	if info, err := link.client.RoomInfo(ctx, link.id); err != nil {
		return err
	} else if !canPost(info) {
		return errors.New("you have a view link to this room, which cannot post or propose: that needs an edit link")
	}
	return link.visit(ctx, compose)
}

// member returns the assistant's member id, and the name that says in every screen
// and format that it is one. The id is no person's, so it can sign nothing off.
func (t *tools) member(language string) (id, name string) {
	id, word := graphcore.AssistantPrefix+graphcore.EntryID(t.name), "assistant"
	if primary, _, _ := strings.Cut(strings.ToLower(language), "-"); primary == "es" {
		word = "asistente"
	}
	if t.name == "" {
		return id, strings.ToUpper(word[:1]) + word[1:]
	}
	return id, t.name + " (" + word + ")"
}

type newMessage struct {
	inRoom
	Text    string `json:"text" jsonschema:"Plain text of up to 16,000 characters. @Name mentions a member."`
	ReplyTo string `json:"replyTo,omitempty" jsonschema:"The id of the message that this answers."`
}

type posted struct {
	ID     string `json:"id"`
	Author string `json:"author"`
}

func (t *tools) postMessage(ctx context.Context, in newMessage) (out posted, err error) {
	err = t.write(ctx, in.inRoom, func(view *graphcore.View) ([]graphcore.Entry, error) {
		if view.Closed() {
			return nil, errors.New("the room is closed: a person must reopen it before you post")
		}
		// Only a person's client turns a command into a review. But so does the import of a
		// transcript, which this message could one day be part of.
		if _, isCommand := view.ReadCommand(in.Text); isCommand {
			return nil, errors.New("commands such as /decide and #agreed are a person's word: post plain text, or use propose_items")
		}
		if _, found := view.Message(in.ReplyTo); in.ReplyTo != "" && !found {
			return nil, errors.New(`"replyTo" is not the id of a message in this room`)
		}
		author, name := t.member(view.Room().Language)
		m, err := view.NewMessage(author, time.Now().UnixMilli(), in.Text, in.ReplyTo)
		entries := []graphcore.Entry{m.Entry()}
		out = posted{ID: entries[0].ID(), Author: name}
		if view.OwnName(author) != name {
			entries = append(entries, graphcore.Member{Name: name}.Entry(author))
		}
		return entries, err
	})
	return out, err
}

type proposal struct {
	inRoom
	Items []proposedItem `json:"items" jsonschema:"From 1 to 50 items."`
}

type proposedItem struct {
	Type     string `json:"type" jsonschema:"One of Question, Claim, Evidence, Decision, Concept and Action."`
	Message  string `json:"message" jsonschema:"The id of the message that states it, from read_room."`
	Quote    string `json:"quote" jsonschema:"Words of that message, exactly as written and with nothing left out between them."`
	Name     string `json:"name,omitempty" jsonschema:"A wording that stands alone. The default is the quote. The type and name of an item that the room has mean that item."`
	Relation string `json:"relation,omitempty" jsonschema:"How it bears on another item: SUPPORTS, CONTRADICTS, ELABORATES, ANSWERS (a question) or RESOLVES (from a decision)."`
	To       string `json:"to,omitempty" jsonschema:"The id of that other item, from read_room or an earlier call."`
	Owner    string `json:"owner,omitempty" jsonschema:"Who took an action on."`
	Due      string `json:"due,omitempty" jsonschema:"An action's date, as it was said."`
}

type proposed struct {
	IDs []string `json:"ids" jsonschema:"The id of each item, in the order given."`
}

func (t *tools) proposeItems(ctx context.Context, in proposal) (out proposed, err error) {
	if len(in.Items) == 0 || len(in.Items) > maxItems {
		return out, fmt.Errorf("give from 1 to %d items", maxItems)
	}
	items := make([]graphcore.AssistantItem, len(in.Items))
	for i, p := range in.Items {
		items[i] = graphcore.AssistantItem{
			Type: p.Type, Citation: graphcore.Citation{Message: p.Message, Quote: p.Quote}, Name: p.Name,
			Relation: graphcore.EdgeType(p.Relation), To: p.To, Owner: p.Owner, Due: p.Due,
		}
	}
	err = t.write(ctx, in.inRoom, func(view *graphcore.View) ([]graphcore.Entry, error) {
		_, extractor := t.member(view.Room().Language)
		reading, ids, err := view.NewAssistantReading(extractor, time.Now().UnixMilli(), items)
		if err != nil {
			return nil, fmt.Errorf("nothing was added: %w", err)
		}
		out.IDs = ids
		return []graphcore.Entry{reading.Entry()}, nil
	})
	return out, err
}
