package syncd_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/store/storetest"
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

func TestAnExportIsTaggedAndFollowsNewMessagesRedactionAndDeletion(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := syncdtest.Visit(t, s.As(r.Tokens.Edit), r.ID, "Ana")
	secret := ana.Say("The code is 4711")
	ana.Flush()
	export := func(query, etag string, wantStatus int) (text, newETag string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.Client.Server+"/api/rooms/"+string(r.ID)+"/export?"+query, nil)
		request.Header.Set("Authorization", "Bearer "+r.Tokens.View)
		request.Header.Set("If-None-Match", etag)
		response, err := http.DefaultClient.Do(request)
		storetest.Must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != wantStatus {
			t.Fatalf("got %s and %v, want %d", response.Status, err, wantStatus)
		}
		return string(body), response.Header.Get("ETag")
	}

	first, etag := export("format=json", "", http.StatusOK)
	if again, _ := export("format=json", "", http.StatusOK); again != first || !strings.Contains(first, "4711") {
		t.Errorf("got\n%s\nand then\n%s", first, again)
	}
	export("format=json", etag, http.StatusNotModified)
	export("format=md", etag, http.StatusOK)

	ana.Say("Pizza")
	ana.Flush()
	text, etag := export("format=json", etag, http.StatusOK)
	if !strings.Contains(text, "Pizza") {
		t.Errorf("a new message is missing from\n%s", text)
	}
	storetest.Must(t, s.Client.Redact(t.Context(), r.ID, api.Redaction{Message: secret}))
	if text, etag = export("format=json", etag, http.StatusOK); strings.Contains(text, "code is") {
		t.Errorf("redacted words are in\n%s", text)
	}
	storetest.Must(t, s.Client.DeleteRoom(t.Context(), r.ID))
	export("format=json", etag, http.StatusGone)
}

func TestALongRoomIsSavedAsItsSnapshotAndTheChangesSince(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana := syncdtest.Visit(t, s.As(r.Tokens.Edit), r.ID, "Ana")
	for n := range 30 {
		ana.Say(hex.EncodeToString([]byte(storetest.Noise(5000 + n))))
	}
	syncdtest.Eventually(t, "there is a snapshot", func() bool { return s.Metric("synapse_snapshots_total") > 0 })
	ana.Say("One more thing")
	ana.Flush()
	file, err := s.Client.Export(t.Context(), r.ID, url.Values{"format": {roomfile.FormatAutomerge}})
	storetest.Must(t, err)
	chunks, _ := change.Split(file)
	if report, err := roomfile.Verify(file); err != nil || len(chunks) < 2 || report.Authors[0].Entries != 31 {
		t.Errorf("%d chunks hold %+v: %v", len(chunks), report, err)
	}
}
