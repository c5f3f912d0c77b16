package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

const maxRequest = 1 << 20

// relay answers chat completions from files.
type relay struct {
	folder string
	poll   time.Duration
	log    *log.Logger
}

// request is the part of a chat completion request that a model would see.
type request struct {
	Model    string `json:"model"`
	Messages []struct {
		Content string `json:"content"`
	} `json:"messages"`
	ResponseFormat struct {
		JSONSchema struct {
			Schema json.RawMessage `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

func (r relay) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	var asked request
	body, err := io.ReadAll(http.MaxBytesReader(w, incoming.Body, maxRequest))
	if err != nil || json.Unmarshal(body, &asked) != nil || len(asked.Messages) != 2 {
		http.Error(w, "expected a chat completion request with a system and a user message", http.StatusBadRequest)
		return
	}
	text := fmt.Appendf(nil, "=== SYSTEM ===\n%s\n\n=== SCHEMA OF THE ANSWER ===\n%s\n\n=== USER ===\n%s\n",
		asked.Messages[0].Content, asked.ResponseFormat.JSONSchema.Schema, asked.Messages[1].Content)
	name := fmt.Sprintf("%.6x", sha256.Sum256(text))
	path := filepath.Join(r.folder, name)
	if err := renameio.WriteFile(path+".request", text, 0o644); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	answer, ok := r.await(incoming.Context(), path+".answer")
	if !ok {
		return
	}
	reply, _ := json.Marshal(map[string]any{"choices": []any{map[string]any{ // strings always encode
		"finish_reason": "stop", "message": map[string]string{"role": "assistant", "content": string(answer)},
	}}})
	r.log.Printf("%s model=%q received=%d sent=%d", name, asked.Model, len(body), len(reply))
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(reply) // the client may have gone
}

// await returns a file's content once it is whole, which it takes to be when two
// reads in a row agree. It reports false if ctx ends first.
func (r relay) await(ctx context.Context, path string) ([]byte, bool) {
	for last := ""; ; {
		content, _ := os.ReadFile(path) //nolint:gosec // The name is a hash. A missing file is an empty one.
		if len(content) > 0 && string(content) == last {
			return content, true
		}
		last = string(content)
		select {
		case <-time.After(r.poll):
		case <-ctx.Done():
			return nil, false
		}
	}
}
