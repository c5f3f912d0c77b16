package transcript

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// wordText gives the text of a Word document's XML, with a line for each
// paragraph and each row of a table, and a tab between cells.
func wordText(document []byte) ([]byte, error) {
	decoder := xml.NewDecoder(bytes.NewReader(document))
	var text []byte
	// open counts how deep the decoder is in each of the elements that matter.
	// A Fallback repeats a text box, and tabs lists a paragraph's tab stops.
	open := map[string]int{"t": 0, "tc": 0, "tabs": 0, "Fallback": 0, "moveFrom": 0, "document": 0}
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && open["document"] == 0 {
			return text, nil
		} else if err != nil {
			return nil, fmt.Errorf("the Word document is damaged (%w): save it again", err)
		}
		var add string
		switch token := token.(type) {
		case xml.StartElement:
			if depth, matters := open[token.Name.Local]; matters {
				open[token.Name.Local] = depth + 1
			}
			add = wordMarks[token.Name.Local]
		case xml.EndElement:
			if open[token.Name.Local] > 0 {
				open[token.Name.Local]--
			}
			if token.Name.Local == "tc" {
				text = bytes.TrimRight(text, " ")
			}
			add = wordEnds[token.Name.Local]
		case xml.CharData:
			if open["t"] > 0 {
				add = string(token)
			}
		}
		if open["tc"] > 0 && (add == "\n" || add == "\t") {
			add = " "
		}
		if open["tabs"]+open["Fallback"]+open["moveFrom"] == 0 {
			text = append(text, add...)
		}
	}
}

// What the start and the end of an element add to the text.
var (
	wordMarks = map[string]string{"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
	wordEnds  = map[string]string{"p": "\n", "tr": "\n", "tc": "\t"}
)
