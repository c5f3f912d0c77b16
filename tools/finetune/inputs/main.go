// Command inputs turns discussions into the inputs of the second look's model.
// Training calls it, so that it reads exactly what the product reads. It takes
// one discussion on each line of standard input and writes one encoder.Input on
// each line of standard output.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/synapse-rooms/synapse/agent/encoder"
	"github.com/synapse-rooms/synapse/graphcore"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	out := bufio.NewWriter(os.Stdout)
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var discussion struct {
			Turns []struct{ Speaker, Text string }
		}
		if err := in.Decode(&discussion); err != nil {
			return fmt.Errorf("read a discussion: %w", err)
		}
		var turns []graphcore.Turn
		for _, turn := range discussion.Turns {
			turns = append(turns, graphcore.Turn{Author: turn.Speaker, AuthorName: turn.Speaker, Text: turn.Text})
		}
		if err := json.NewEncoder(out).Encode(encoder.NewInput(turns)); err != nil {
			return fmt.Errorf("write its input: %w", err)
		}
	}
	return out.Flush()
}
