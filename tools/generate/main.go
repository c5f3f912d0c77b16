// Command generate writes what follows from graphcore's types: the parsers of
// its entries, and the browser's TypeScript types. With -check it fails if they are stale.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
)

// The paths are relative to tools/, where the command runs.
const graphcoreFolder = "../graphcore"

func main() {
	check := flag.Bool("check", false, "fail if a generated file is stale, and write nothing")
	flag.Parse()
	if err := update(graphcoreFolder+"/fields.gen.go", parsers, *check); err != nil {
		log.Fatal(err)
	}
}

func update(path string, generate func(folder string) ([]byte, error), check bool) error {
	code, err := generate(graphcoreFolder)
	if err != nil {
		return err
	}
	if !check {
		return os.WriteFile(path, code, 0o666)
	}
	old, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(old, code) {
		return fmt.Errorf("%s is stale: run `task generate` and commit the result", path)
	}
	return err
}
