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

// generated has each file with its writer. The paths are relative to tools/, where the command runs.
var generated = map[string]func(source) ([]byte, error){
	"../graphcore/fields.gen.go":             parsers,
	"../webclient/src/core/graphcore.gen.ts": typeScript,
}

func main() {
	check := flag.Bool("check", false, "fail if a generated file is stale, and write nothing")
	flag.Parse()
	s, err := readSource("../graphcore/record", "../graphcore")
	if err != nil {
		log.Fatal(err)
	}
	for path, generate := range generated {
		code, err := generate(s)
		if err == nil {
			err = update(path, code, *check)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func update(path string, code []byte, check bool) error {
	if !check {
		return os.WriteFile(path, code, 0o666)
	}
	old, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(old, code) {
		return fmt.Errorf("%s is stale: run `task generate` and commit the result", path)
	}
	return err
}
