package transcript_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/transcript"
)

// Each file in testdata/files is of a kind that is easy to misread.
func TestFilesThatAreEasyToMisreadAreReadOrRefused(t *testing.T) {
	var expected map[string]struct {
		Authors, Absent []string
		Messages        []struct{ Author, Contains string }
		Date            string
		MayRefuse       bool
	}
	data, err := os.ReadFile("testdata/files/expected.json")
	if err != nil || json.Unmarshal(data, &expected) != nil || len(expected) == 0 {
		t.Fatal("no cases", err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("testdata/files/" + name)
			if err != nil {
				t.Fatal(err)
			}
			read, err := transcript.Read(data, transcript.Options{})
			if err != nil {
				if !want.MayRefuse || !strings.HasPrefix(err.Error(), "line ") {
					t.Error(err)
				}
				return
			}
			got := describe(data, transcript.Options{})
			var authors []string
			for _, speaker := range read.Summary().Speakers {
				authors = append(authors, speaker.Name)
			}
			if !slices.Equal(authors, want.Authors) {
				t.Errorf("want the speakers %q:\n%s", want.Authors, got)
			}
			for _, m := range want.Messages {
				if !slices.ContainsFunc(read.Messages, func(r transcript.Message) bool { return r.Speaker == m.Author && strings.Contains(r.Text, m.Contains) }) {
					t.Errorf("want %q from %s:\n%s", m.Contains, m.Author, got)
				}
			}
			for _, absent := range want.Absent {
				if slices.ContainsFunc(read.Messages, func(r transcript.Message) bool { return strings.Contains(read.Title+r.Text, absent) }) {
					t.Errorf("want no %q:\n%s", absent, got)
				}
			}
			if date := time.UnixMilli(read.Room().CreatedAt).UTC().Format(time.DateOnly); want.Date != "" && date != want.Date {
				t.Errorf("want the date %s:\n%s", want.Date, got)
			}
		})
	}
}
