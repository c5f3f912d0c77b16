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
	"strconv"
	"strings"
	"sync"
	"time"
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

// Handler serves the app's page at / and /r/{id}, and its files. It is safe for concurrent use.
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
			mux.Handle("GET /{$}", file)
			mux.Handle("GET /r/{id}", file)
			mux.Handle("GET /r/{id}/{$}", file)
		}
		return nil
	})
	return mux
}

// newFile reads nothing until it is asked for, so a server that no browser visits holds no copy of the app.
func newFile(files fs.FS, stored, name string) http.HandlerFunc {
	load := sync.OnceValues(func() ([]byte, string) {
		data, _ := fs.ReadFile(files, stored)
		return data, fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(data))
	})
	caching := "no-cache"
	if strings.HasPrefix(name, "/assets/") { // Named by their content.
		caching = "public, max-age=31536000, immutable"
	}
	return func(w http.ResponseWriter, r *http.Request) {
		data, tag := load()
		header := w.Header()
		if acceptsGzip(r) {
			header.Set("Content-Encoding", "gzip")
		} else {
			var err error
			if data, err = inflate(data); err != nil {
				http.Error(w, "the built web client is damaged: run `task web` and build again", http.StatusInternalServerError)
				return
			}
		}
		header.Set("Content-Type", contentTypes[path.Ext(name)])
		header.Set("Cache-Control", caching)
		header.Set("ETag", tag)
		header.Add("Vary", "Accept-Encoding")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""), ",") {
		if name, weight, _ := strings.Cut(coding, ";q="); name == "gzip" {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}

func inflate(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
