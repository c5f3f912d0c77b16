package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCtrlCStopsExtractAndWritesNothing(t *testing.T) {
	asked := make(chan struct{}, 100)
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer model.Close()
	output := filepath.Join(t.TempDir(), "record.md")
	extract := exec.Command("synapse", "extract", "--llm-url", model.URL, "--llm-model", "slow", "--llm-timeout", "1h", "--output", output)
	extract.Env = []string{}
	var stderr bytes.Buffer
	extract.Stdin, extract.Stderr = strings.NewReader("Ana: We should ship on Friday."), &stderr
	if err := extract.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- extract.Wait() }()
	select {
	case <-asked:
	case err := <-ended:
		t.Fatalf("it ended with %v before it asked the model: %s", err, &stderr)
	}
	_ = extract.Process.Signal(os.Interrupt)
	if err := <-ended; extract.ProcessState.ExitCode() != exitInterrupted || !strings.HasSuffix(stderr.String(), "synapse: interrupted\n") {
		t.Errorf("%v: %s", err, &stderr)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("it wrote part of a record")
	}
}
