// Command floor is the least that a durable relay can do: `floor PORT FOLDER`.
// It reads no message beyond its first byte, which says what to do with it.
//
//	c  append the rest to the document's file, sync that, and send it to everyone
//	e  send it to everyone else
//	   anything else is dropped
//
// A peer connects to /sync?document=ID&from=OFFSET, and is first sent a "c"
// with the file from that offset.
package main

import (
	"context"
	"io"
	"log"
	"math"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/coder/websocket"
)

type document struct {
	mu    sync.Mutex
	file  *os.File
	peers map[*websocket.Conn]bool
}

type relay struct {
	folder    *os.Root
	mu        sync.Mutex
	documents map[string]*document
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: floor PORT FOLDER")
	}
	folder, err := os.OpenRoot(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], &relay{folder: folder, documents: map[string]*document{}}))
}

func (r *relay) open(name string) (*document, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.documents[name] == nil {
		file, err := r.folder.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, err
		}
		r.documents[name] = &document{file: file, peers: map[*websocket.Conn]bool{}}
	}
	return r.documents[name], nil
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	d, err := r.open(request.FormValue("document"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	socket, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	defer d.leave(socket)
	socket.SetReadLimit(-1)
	from, _ := strconv.ParseInt(request.FormValue("from"), 10, 64)
	for err = d.join(socket, from); err == nil; {
		var message []byte
		if _, message, err = socket.Read(context.Background()); err == nil && len(message) > 0 {
			err = d.take(socket, message)
		}
	}
}

func (d *document) join(socket *websocket.Conn, from int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	missed, err := io.ReadAll(io.NewSectionReader(d.file, from, math.MaxInt64))
	if err != nil {
		return err
	}
	d.peers[socket] = true
	return socket.Write(context.Background(), websocket.MessageBinary, append([]byte{'c'}, missed...))
}

func (d *document) leave(socket *websocket.Conn) {
	_ = socket.CloseNow()
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.peers, socket)
}

func (d *document) take(sender *websocket.Conn, message []byte) error {
	durable := message[0] == 'c'
	if !durable && message[0] != 'e' {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if durable {
		if _, err := d.file.Write(message[1:]); err != nil {
			return err
		}
		if err := d.file.Sync(); err != nil {
			return err
		}
	}
	for peer := range d.peers {
		if durable || peer != sender {
			// A peer that has gone is removed by its own reader.
			_ = peer.Write(context.Background(), websocket.MessageBinary, message)
		}
	}
	return nil
}
