package gold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Parse reads a gold file: one debate, or several one after another, all in one format.
func Parse(file []byte) ([]Debate, error) {
	return parseEach(file, "debate", func(d Debate, earlier []Debate) error {
		if err := d.check(); err != nil {
			return err
		}
		if len(earlier) > 0 && d.Format() != earlier[0].Format() {
			return fmt.Errorf("%s and %s are mixed: keep each in a file of its own", earlier[0].Format(), d.Format())
		}
		return nil
	})
}

// ParseGraphs reads graphs in the record's json format, one after another.
func ParseGraphs(file []byte) ([]graphcore.Export, error) {
	return parseEach(file, "graph", func(graph graphcore.Export, _ []graphcore.Export) error {
		if graph.Nodes == nil {
			return errors.New(`no "nodes": give what synapse extract or export writes with --format json`)
		}
		return nil
	})
}

func parseEach[T any](file []byte, what string, check func(value T, earlier []T) error) ([]T, error) {
	file = bytes.TrimPrefix(file, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(file))
	var values []T
	for {
		rest := bytes.TrimLeft(file[decoder.InputOffset():], " \t\r\n")
		if len(rest) == 0 {
			break
		}
		var value T
		err := decoder.Decode(&value)
		if err != nil {
			err = fmt.Errorf("not the JSON of a %s: %w", what, err)
		} else {
			err = check(value, values)
		}
		if err != nil {
			line := 1 + bytes.Count(file[:len(file)-len(rest)], []byte("\n"))
			return nil, fmt.Errorf("the %s at line %d: %w", what, line, err)
		}
		values = append(values, value)
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("the file is empty: it should hold a %s in JSON", what)
	}
	return values, nil
}
