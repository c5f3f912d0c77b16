package record_test

import (
	"testing"

	gc "github.com/synapse-rooms/synapse/graphcore"
	rt "github.com/synapse-rooms/synapse/graphcore/roomtest"
)

func TestEveryFormatPointsToDecisionsInOtherRooms(t *testing.T) {
	r := rt.New("", "en")
	decision := r.State("Ana", gc.Decision, "We ship")
	r.Review("Ana", gc.Review{Action: gc.ActionCite, Item: decision, Room: rt.OtherRoom, By: "cited", Type: "cites"})
	r.Review("Ben", gc.Review{Action: gc.ActionCite, Item: decision, Room: rt.OtherRoom, By: "older", Type: "supersedes"})
	path := "/d/" + rt.OtherRoom + "/"
	link := "[a decision in another room](" + path
	contains(t, section(r, "Decisions"), map[string]bool{"**Cites:** " + link + "cited)": true, "**Meant to replace:** " + link + "older)": true})
	r.Review("Ana", gc.Review{Action: gc.ActionAccept, Item: decision})
	contains(t, section(r, "Decisions"), map[string]bool{"**Replaces:** " + link + "older) — added by Ben": true})

	r.Review("Ana", gc.Review{Action: gc.ActionSupersede, Item: decision, Room: rt.OtherRoom, By: "a)<b>"})
	for format, wanted := range map[string][]string{
		"md":      {"**Superseded** by " + link + "a%29%3Cb%3E).", path + "older"},
		"madr":    {"status: superseded\n", "**Superseded** by " + link + "a%29%3Cb%3E).", path + "cited"},
		"json":    {`"supersededElsewhere": {`, `"id": "older"`, `"supersedes": true`},
		"argdown": {`supersededElsewhere: "` + path, `supersedesElsewhere: ["` + path + `older"]`, `cites: ["` + path + `cited"]`},
		"mermaid": {`"]] -.->|replaces| n1`, `n1 -.->|cites| n1c1[["a decision in another room: ` + path + `cited"]]`},
	} {
		for _, text := range wanted {
			contains(t, string(render(t, r.View, format)[0].Data), map[string]bool{text: true})
		}
	}
}
