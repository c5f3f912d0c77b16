package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestARequestWaitsForItsAnswerAndASecondReusesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := relay{folder: t.TempDir(), poll: time.Second, log: log.New(io.Discard, "", 0)}
		replies := make(chan string)
		ask := func() {
			reply := httptest.NewRecorder()
			body := `{"messages":[{"content":"Be brief."},{"content":"Tea or coffee?"}]}`
			server.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), "POST", "/v1/chat/completions", strings.NewReader(body)))
			replies <- reply.Body.String()
		}
		go ask()
		synctest.Wait()
		requests, _ := filepath.Glob(filepath.Join(server.folder, "*.request"))
		if len(requests) != 1 {
			t.Fatalf("requests: %v", requests)
		}
		if text, _ := os.ReadFile(requests[0]); !strings.Contains(string(text), "Tea or coffee?") {
			t.Errorf("the request reads %q", text)
		}
		if err := os.WriteFile(strings.TrimSuffix(requests[0], "request")+"answer", []byte("Tea"), 0o600); err != nil {
			t.Fatal(err)
		}
		first := <-replies
		go ask()
		if second := <-replies; !strings.Contains(first, `"content":"Tea"`) || second != first {
			t.Errorf("replies: %s and %s", first, second)
		}
	})
}
