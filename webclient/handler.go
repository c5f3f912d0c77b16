// Package webclient serves the browser app from the binary.
package webclient

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/kevinpollet/nego"
)

// built is written by `task web`: each file of the app, gzipped.
//
//go:embed all:dist
var built embed.FS

// contentTypes does not come from package mime, which the host's own tables can override.
var contentTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".txt":         "text/plain; charset=utf-8",
	".wasm":        "application/wasm",
	".webmanifest": "application/manifest+json",
	".svg":         "image/svg+xml",
	".png":         "image/png",
	".woff2":       "font/woff2",
}

// pages are the addresses that the app draws. vite.config.ts lists them for the service worker too.
var pages = []string{"/{$}", "/r/{id}", "/r/{id}/{$}", "/log", "/team", "/d/{room}/{id}"}

// Handler serves the app's pages and its files. It is safe for concurrent use.
func Handler() http.Handler { return serve(built) }

func serve(files fs.FS) http.Handler {
	mux := http.NewServeMux()
	_ = fs.WalkDir(files, "dist", func(stored string, _ fs.DirEntry, err error) error {
		name, compressed := strings.CutSuffix(strings.TrimPrefix(stored, "dist"), ".gz")
		if err != nil || !compressed {
			return err
		}
		file := newFile(files, stored, name)
		mux.Handle("GET "+name, file)
		if name == "/index.html" {
			for _, page := range pages {
				mux.Handle("GET "+page, file)
			}
			mux.HandleFunc("GET /", file.notFound)
		}
		return nil
	})
	return mux
}

// file is one file of the app.
type file struct {
	name string
	// load returns the gzipped bytes and their ETag. It first runs when the file is
	// asked for, so a server that no browser visits holds no copy of the app.
	load func() ([]byte, string)
}

func newFile(files fs.FS, stored, name string) file {
	return file{name, sync.OnceValues(func() ([]byte, string) {
		data, _ := fs.ReadFile(files, stored)
		return data, fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(data))
	})}
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := f.prepare(w, r)
	if !ok {
		return
	}
	if strings.HasPrefix(f.name, "/assets/") { // These files are named by their content.
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	_, tag := f.load()
	w.Header().Set("ETag", tag)
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(body))
}

// notFound answers an unknown address. A browser gets the app's page, which says
// so in the reader's language.
func (f file) notFound(w http.ResponseWriter, r *http.Request) {
	w.Header().Add("Vary", "Accept")
	if nego.NegotiateContentType(r, "text/plain", "text/html") != "text/html" {
		http.NotFound(w, r)
	} else if body, ok := f.prepare(w, r); ok {
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(body)
	}
}

// prepare sets the headers, and returns the body in an encoding that the client
// accepts. If it cannot, it answers with an error.
func (f file) prepare(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	body, _ = f.load()
	header := w.Header()
	if nego.NegotiateContentEncoding(r, nego.EncodingIdentity, "gzip") == "gzip" {
		header.Set("Content-Encoding", "gzip")
	} else {
		var err error
		if body, err = inflate(body); err != nil {
			http.Error(w, "the built web client is damaged: run `task web` and build again", http.StatusInternalServerError)
			return nil, false
		}
	}
	header.Set("Content-Type", contentTypes[path.Ext(f.name)])
	header.Set("Cache-Control", "no-cache")
	header.Add("Vary", "Accept-Encoding")
	return body, true
}

func inflate(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
