// Standin is an OpenAI-style server with no model behind it. It writes each
// request to a folder, and answers once someone has written the answer there. So
// a model that has no API can be measured through the real pipeline.
//
//	go -C tools run ./standin -folder /tmp/exchanges
//	synapse extract meeting.txt --llm-url http://127.0.0.1:8089/v1 --llm-model standin --llm-timeout 1h
//
// NAME.request holds the system prompt, the schema and the user message.
// NAME.answer is to hold the model's JSON. The name is a hash of the request, so
// a request that was answered before is answered again at once. Each exchange
// prints its name and the bytes of its two HTTP bodies.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	folder := flag.String("folder", "exchanges", "the folder for requests and answers")
	port := flag.Int("port", 8089, "the port to listen on, on this machine only")
	flag.Parse()
	if err := os.MkdirAll(*folder, 0o750); err != nil {
		log.Fatal(err)
	}
	server := http.Server{
		Addr:              fmt.Sprint("127.0.0.1:", *port),
		Handler:           relay{folder: *folder, poll: 500 * time.Millisecond, log: log.New(os.Stdout, "", 0)},
		ReadHeaderTimeout: 10 * time.Second,
	}
	log.Fatal(server.ListenAndServe())
}
