//go:build js && wasm

// Command wasm is graphcore for the browser. It holds one view, and gives the
// worker that runs it (webclient/src/core/engine.ts) an object named graphcore.
package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"runtime"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

const largeBatch = 256 << 10 // bytes

type room struct {
	view    *graphcore.View
	patcher *graphcore.Patcher
}

func main() {
	var r room
	r.view, r.patcher = graphcore.NewPatcher()
	js.Global().Set("graphcore", map[string]any{
		"add":     expose(r.add),
		"compose": expose(r.compose),
		"export":  expose(r.export),
	})
	select {}
}

// expose makes a JavaScript function from bytes to an object, which has "error" if the call was refused.
func expose(call func(request []byte) (map[string]any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		size := args[0].Length()
		if size > largeBatch {
			// Collect garbage once the answer has gone out: neither before that, nor when someone next types.
			debug.SetGCPercent(-1)
			defer time.AfterFunc(20*time.Millisecond, func() {
				runtime.GC()
				debug.SetGCPercent(100)
			})
		}
		request := make([]byte, size)
		js.CopyBytesToGo(request, args[0])
		reply, err := call(request)
		if refusal, ok := errors.AsType[*graphcore.Refusal](err); ok {
			return map[string]any{"error": refusal.Message, "code": string(refusal.Code)}
		} else if err != nil {
			return map[string]any{"error": err.Error()}
		}
		return reply
	})
}

func toJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// add takes a section, a key and a text for each entry, each after its length
// in four little-endian bytes. JSON around them would double the parsing.
func (r *room) add(request []byte) (map[string]any, error) {
	next := func() string {
		end := 4 + binary.LittleEndian.Uint32(request)
		field := string(request[4:end])
		request = request[end:]
		return field
	}
	var entries []graphcore.Entry
	for len(request) > 0 {
		entries = append(entries, graphcore.Entry{Section: graphcore.Section(next()), Key: next(), Text: next()})
	}
	r.view.Add(entries...)
	return map[string]any{"patch": toJS(r.patcher.Next().JSON())}, nil
}

func (r *room) compose(request []byte) (map[string]any, error) {
	var draft struct {
		Author  string
		Now     int64
		Message *graphcore.Message
		Review  *graphcore.Review
	}
	if err := json.Unmarshal(request, &draft); err != nil {
		return nil, err
	}
	// The next entry may be composed before this one is added, so the view is told to follow it.
	var entry graphcore.Entry
	switch {
	case draft.Message != nil:
		message, err := r.view.NewMessage(draft.Author, draft.Now, draft.Message.Text, draft.Message.ReplyTo)
		if err != nil {
			return nil, err
		}
		entry = message.Entry()
		r.view.Follow(entry, message.Clock, message.After)
	case draft.Review != nil:
		review, err := r.view.NewReview(draft.Author, draft.Now, *draft.Review)
		if err != nil {
			return nil, err
		}
		entry = review.Entry()
		r.view.Follow(entry, review.Clock, review.After)
	default:
		return nil, errors.New("compose takes a message or a review")
	}
	return map[string]any{"id": entry.ID(), "section": string(entry.Section), "text": entry.Text}, nil
}

func (r *room) export(request []byte) (map[string]any, error) {
	var order struct {
		Format string
		record.Options
	}
	if err := json.Unmarshal(request, &order); err != nil {
		return nil, err
	}
	file, err := record.Export(r.view, order.Format, order.Options)
	if err != nil {
		return nil, err
	}
	return map[string]any{"name": file.Name, "contentType": file.ContentType, "bytes": toJS(file.Data)}, nil
}
