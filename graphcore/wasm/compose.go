//go:build js && wasm

package main

import (
	"encoding/json"
	"errors"

	"github.com/synapse-rooms/synapse/graphcore"
)

// signIn has all later entries of one person signed.
func (r *room) signIn(request []byte) (map[string]any, error) {
	var identity struct {
		Secret       []byte // in base64
		Device, Room string
	}
	err := json.Unmarshal(request, &identity)
	if err == nil {
		r.signer, err = graphcore.NewSigner(identity.Secret)
	}
	if err != nil {
		return nil, err
	}
	r.device, r.firstID = identity.Device, identity.Room
	return map[string]any{"member": r.signer.Member()}, nil
}

func (r *room) compose(request []byte) (map[string]any, error) {
	var draft struct {
		Author  string
		Now     int64
		Name    *string
		Message *graphcore.Message
		Review  *graphcore.Review
	}
	if err := json.Unmarshal(request, &draft); err != nil {
		return nil, err
	}
	// The next entry may be composed before this one is added, so the view is told to follow it.
	finish := func(entry graphcore.Entry, clock int64, after string) (map[string]any, error) {
		entry = r.signer.Sign(r.firstID, entry)
		r.view.Follow(entry, clock, after)
		return withID(entry), nil
	}
	switch {
	case draft.Name != nil:
		return withID(r.signer.Sign(r.firstID, graphcore.Member{Name: *draft.Name}.Entry(draft.Author))), nil
	case draft.Message != nil:
		message, err := r.view.NewMessage(draft.Author, draft.Now, draft.Message.Text, draft.Message.ReplyTo)
		if err != nil {
			return nil, err
		}
		message.Device = r.device
		return finish(message.Entry(), message.Clock, message.After)
	case draft.Review != nil:
		review, err := r.view.NewReview(draft.Author, draft.Now, *draft.Review)
		if err != nil {
			return nil, err
		}
		review.Device = r.device
		return finish(review.Entry(), review.Clock, review.After)
	}
	return nil, errors.New("compose takes a name, a message or a review")
}

func withID(entry graphcore.Entry) map[string]any {
	fields := map[string]any{"id": entry.ID(), "section": string(entry.Section), "text": entry.Text}
	if entry.Key != "" {
		fields["key"] = entry.Key
	}
	return fields
}

// command takes a message's text. It answers with the review that would mark it, as JSON, if it is a command.
func (r *room) command(text []byte) (map[string]any, error) {
	if review, isCommand := r.view.ReadCommand(string(text)); isCommand {
		return map[string]any{"review": review.Entry().Text}, nil
	}
	return map[string]any{}, nil
}

// signRedaction takes a message's id.
func (r *room) signRedaction(message []byte) (map[string]any, error) {
	if r.firstID == "" {
		return nil, errors.New("sign in before asking for a redaction")
	}
	return map[string]any{"signature": r.signer.SignRedaction(r.firstID, string(message))}, nil
}

// writtenBy picks out one author's messages and reviews, less the stubs.
func writtenBy(request []byte) (map[string]any, error) {
	var query struct {
		Author  string
		Entries []graphcore.Entry
	}
	err := json.Unmarshal(request, &query)
	own := []any{}
	for _, entry := range query.Entries {
		if entry.Section != graphcore.SectionMembers && !entry.IsStub() && entry.Author() == query.Author {
			own = append(own, withID(entry))
		}
	}
	return map[string]any{"entries": own}, err
}
