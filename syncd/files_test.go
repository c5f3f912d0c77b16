package syncd_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestAPreviewShowsATranscriptAndMakesNoRoom(t *testing.T) {
	s := syncdtest.Start(t)
	const file = "Ana: I propose Redis.\nJitter: 20 ms\nana_: Really.\nAna: Fine.\nBen has left the meeting\n"
	var preview roomfile.Preview
	if err := s.Client.ImportInto(t.Context(), strings.NewReader(file), &preview, url.Values{"preview": {"true"}, "name": {"Queue.txt"}}); err != nil {
		t.Fatal(err)
	}
	if got := preview.Summary; preview.Title != "Queue" || len(got.Speakers) != 3 || !got.Speakers[1].Doubtful || len(got.LeftOut) != 1 {
		t.Errorf("got %+v", got)
	}
	var listed struct{ Rooms []any }
	if err := s.Client.Call(t.Context(), http.MethodGet, "/api/rooms", nil, &listed); err != nil || len(listed.Rooms) != 0 {
		t.Errorf("the preview left %d rooms: %v", len(listed.Rooms), err)
	}

	var room roomfile.Imported
	if err := s.Client.ImportInto(t.Context(), strings.NewReader(file), &room, url.Values{"not-speaker": {"Jitter"}, "join": {"ana_=Ana"}}); err != nil {
		t.Fatal(err)
	}
	record, err := s.Client.Export(t.Context(), room.ID, url.Values{"transcript": {"true"}})
	if err != nil || len(room.Summary.Speakers) != 1 || !strings.Contains(string(record), "Jitter") || strings.Contains(string(record), "ana_") {
		t.Errorf("got %+v and\n%s\n%v", room.Summary, record, err)
	}
}
