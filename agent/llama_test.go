package agent

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/synapse-rooms/synapse/agent/llm"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/transcript"
)

var (
	llamaModel   = flag.String("llama", "", "GGUF file of an instruction model, for llama-server to serve")
	llamaThreads = flag.String("llama-threads", "-1", "threads for llama-server; -1 leaves it to choose")
)

func TestARealModelReadsShortDebates(t *testing.T) {
	if *llamaModel == "" {
		t.Skip("needs a model: task agent:llama MODEL=file.gguf")
	}
	transport := &http.Transport{}
	defer transport.CloseIdleConnections()
	model, err := llm.New(llm.Settings{
		URL: startLlama(t) + "/v1", Model: "local", Timeout: 20 * time.Minute, Context: 4096, Concurrency: 1,
		Transport: showAnswers{transport},
	})
	must(t, err)
	for _, name := range []string{"short.txt", "corto.txt"} {
		data, err := os.ReadFile("testdata/" + name)
		must(t, err)
		debate, err := transcript.Read(data, transcript.Options{})
		must(t, err)
		view := graphcore.NewView()
		view.Add(debate.Room().Entry())
		view.Add(debate.Entries()...)
		view.Add(review(t, view, graphcore.Review{Action: graphcore.ActionClose}))

		_, err = Extract(t.Context(), view, ExtractOptions{Model: model, Progress: func(p Progress) { fmt.Println(p) }})
		must(t, err)

		if left := view.PendingCount(graphcore.KindModel); left > 0 || view.Summary() == "" {
			t.Errorf("%s: %d messages are unread, and the synthesis is %q", name, left, view.Summary())
		}
		fmt.Printf("\n%s: %s\n", name, view.Summary())
		for _, node := range view.Nodes() {
			if node.Type != graphcore.Person {
				fmt.Printf("  %-8s %s (%s)\n", node.Type, node.Name, view.MemberName(node.Sources[0].Author))
			}
		}
		for _, edge := range view.Edges() {
			if edge.Type != graphcore.ProposedBy {
				fmt.Printf("  %q %s %q\n", view.Node(edge.From).Name, edge.Type, view.Node(edge.To).Name)
			}
		}
		fmt.Printf("  messages by state: %v; tokens so far: %d\n\n", states(view), model.Tokens())
	}
}

func startLlama(t *testing.T) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	url, port := "http://"+listener.Addr().String(), listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), "llama-server", "--model", *llamaModel, "--host", "127.0.0.1", "--port", fmt.Sprint(port),
		"--ctx-size", "4096", "--parallel", "1", "--threads", *llamaThreads)
	server.Stderr = &log
	if err := server.Start(); err != nil {
		t.Fatalf("install llama.cpp, so that llama-server is on the PATH: %v", err)
	}
	exited := make(chan struct{})
	go func() { _ = server.Wait(); close(exited) }()
	t.Cleanup(func() { <-exited })
	for {
		if reply, err := http.Get(url + "/health"); err == nil {
			if reply.Body.Close(); reply.StatusCode == http.StatusOK {
				return url
			}
		}
		select {
		case <-exited:
			t.Fatalf("llama-server stopped:\n%s", &log)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// showAnswers prints what the model says, before the pipeline has checked it.
type showAnswers struct{ http.RoundTripper }

func (s showAnswers) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := s.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(reply.Body)
	reply.Body.Close()
	reply.Body = io.NopCloser(bytes.NewReader(body))
	var completion openai.ChatCompletionResponse
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		fmt.Printf("HTTP %d: %s\n", reply.StatusCode, body)
		return reply, err
	}
	choice, usage := completion.Choices[0], completion.Usage
	fmt.Printf("answer (%d + %d tokens, %s): %s\n", usage.PromptTokens, usage.CompletionTokens, choice.FinishReason, choice.Message.Content)
	return reply, err
}
