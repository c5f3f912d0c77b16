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
	// These say who composes entries, on which device, and for which room.
	signer          graphcore.Signer
	device, firstID string
}

func main() {
	var r room
	r.view, r.patcher = graphcore.NewPatcher()
	js.Global().Set("graphcore", map[string]any{
		"add":           expose(r.add),
		"replace":       expose(r.replace),
		"redact":        expose(redact),
		"compose":       expose(r.compose),
		"signIn":        expose(r.signIn),
		"command":       expose(r.command),
		"signRedaction": expose(r.signRedaction),
		"export":        expose(r.export),
		"diagram":       expose(r.diagram),
		"objections":    expose(r.objections),
		"latest":        expose(r.latest),
		"about":         expose(r.about),
		"writtenBy":     expose(writtenBy),
	})
	select {}
}

// expose makes a JavaScript function from bytes to an object, which is a
// graphcore.Refusal if the call was refused, and has "error" if it failed.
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
			return map[string]any{"message": refusal.Message, "code": string(refusal.Code)}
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

func listToJS(ids []string) []any {
	list := make([]any, len(ids))
	for i, id := range ids {
		list[i] = id
	}
	return list
}

func (r *room) diagram([]byte) (map[string]any, error) {
	diagram := record.DiagramOf(r.view)
	return map[string]any{"nodes": listToJS(diagram.Nodes), "edges": listToJS(diagram.Edges)}, nil
}

func (r *room) objections([]byte) (map[string]any, error) {
	list, err := json.Marshal(record.StandingObjections(r.view))
	return map[string]any{"list": string(list)}, err
}

func (r *room) latest([]byte) (map[string]any, error) {
	latest, err := json.Marshal(r.view.Latest())
	return map[string]any{"json": toJS(latest)}, err
}

// about takes a concept's id.
func (r *room) about(concept []byte) (map[string]any, error) {
	return map[string]any{"nodes": listToJS(graphcore.NodeIDs(graphcore.About(r.view.Nodes())[string(concept)]))}, nil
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
