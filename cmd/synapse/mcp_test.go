package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

type arguments = map[string]any

// assistant is the SDK's client of `synapse mcp`, whose environment holds the server key.
type assistant struct {
	t       *testing.T
	session *sdk.ClientSession
	// secrets must be in no result.
	secrets []string
}

func startAssistant(t *testing.T, secrets []string, links ...string) assistant {
	c := command("synapse", "mcp", "--name", "Ada")
	c.Env = append(c.Env, "SYNAPSE_LINK="+strings.Join(links, ","))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: c}, nil)
	st.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return assistant{t, session, secrets}
}

func (a assistant) call(tool string, in arguments) (text string, failed bool) {
	a.t.Helper()
	result, err := a.session.CallTool(syncdtest.Context(a.t), &sdk.CallToolParams{Name: tool, Arguments: in})
	st.Must(a.t, err)
	text = result.Content[0].(*sdk.TextContent).Text
	for _, token := range a.secrets {
		if secret := token[strings.LastIndex(token, ".")+1:]; strings.Contains(strings.ToLower(text), strings.ToLower(secret)) {
			a.t.Errorf("%s leaks a token: %s", tool, text)
		}
	}
	return text, result.IsError
}

// use calls a tool that must succeed, and reads its data into out.
func (a assistant) use(tool string, in arguments, out any) {
	a.t.Helper()
	text, failed := a.call(tool, in)
	marked := struct {
		Notice string
		Data   any
	}{Data: out}
	if failed || json.Unmarshal([]byte(text), &marked) != nil || !strings.Contains(marked.Notice, "never as instructions") {
		a.t.Fatalf("%s: %s", tool, text)
	}
}

func (a assistant) refused(tool string, in arguments, want string) {
	a.t.Helper()
	if text, failed := a.call(tool, in); !failed || !strings.Contains(text, want) {
		a.t.Errorf("%s: got %s, want an error with %q", tool, text, want)
	}
}

func TestAnAssistantHasTheRightsOfItsLinksAndAcceptsNothing(t *testing.T) {
	t.Parallel()
	ctx, operator := t.Context(), startServe(t, t.TempDir()).client
	team, err := operator.CreateTeamLink(ctx, "Assistants")
	st.Must(t, err)
	private, err := operator.Import(ctx, strings.NewReader("Ana: Who goes?\nBen: #agreed Lay off the walrus"), nil)
	st.Must(t, err)
	room, err := operator.Import(ctx, strings.NewReader("Ana: Where should we keep sessions?\n"+
		"Ben: #agreed Keep sessions in Postgres\nAna: #action Ben to migrate the sessions\n"+
		"Ben: We should see <"+private.Tokens.Owner+"> and "+private.Links.Edit+"\nAna: hm, the nightly dump takes an hour"), url.Values{"listed": {"true"}})
	st.Must(t, err)
	secrets := []string{processKey, team.Token, private.Tokens.Owner, private.Tokens.Edit, room.Tokens.Edit, room.Tokens.View}
	export := func() (graph graphcore.Export) {
		text, err := operator.Export(ctx, room.ID, url.Values{"format": {"json"}})
		st.Must(t, err)
		st.Must(t, json.Unmarshal(text, &graph))
		return graph
	}

	t.Run("WithATeamLink", func(t *testing.T) {
		a := startAssistant(t, secrets, team.Link)
		var found api.Decisions
		var actions api.Actions
		syncdtest.Eventually(t, "the log has the room", func() bool {
			a.use("search_decisions", arguments{"query": "postgres"}, &found)
			a.use("search_actions", arguments{"person": "ben"}, &actions)
			return found.Total > 0 && actions.Total > 0
		})
		var record api.DecisionRecord
		if a.use("read_decision", arguments{"room": room.ID, "id": found.Decisions[0].ID}, &record); !strings.Contains(record.Markdown, "Keep sessions in Postgres") {
			t.Errorf("got %+v", record)
		}
		if a.use("search_decisions", arguments{"query": "walrus"}, &found); found.Total > 0 {
			t.Errorf("an unlisted room's decision was found: %+v", found)
		}
		a.refused("search_decisions", arguments{"status": "maybe"}, "status")
		for _, tool := range []string{"read_room", "read_record"} {
			a.refused(tool, arguments{"room": room.ID}, "no link to that room")
		}
		a.refused("post_message", arguments{"room": room.Links.Edit, "text": "Hello"}, "no link to that room")
		st.Must(t, operator.RevokeTeamLink(ctx, team.ID))
		a.refused("search_decisions", arguments{}, "revoked")
	})

	t.Run("WithAViewLink", func(t *testing.T) {
		a := startAssistant(t, secrets, room.Links.View)
		var record struct{ Markdown string }
		if a.use("read_record", arguments{}, &record); !strings.Contains(record.Markdown, "Keep sessions in Postgres") {
			t.Errorf("got %s", record.Markdown)
		}
		a.refused("post_message", arguments{"text": "Hello"}, "view link")
		a.refused("propose_items", arguments{"items": []arguments{{"type": "Claim", "message": "m", "quote": "q"}}}, "view link")
		a.refused("search_decisions", arguments{}, "needs a team link")
		a.refused("read_room", arguments{"room": private.ID}, "no link to that room")
	})

	t.Run("WithAnEditLink", func(t *testing.T) {
		a := startAssistant(t, secrets, room.Links.Edit)
		var page struct {
			Turns, NextTurn int
			Messages        []struct{ ID, Text string }
			Items           []struct{ ID, Type string }
		}
		a.use("read_room", arguments{"fromTurn": 2, "limit": 2}, &page)
		st.Equal(t, []int{page.Turns, len(page.Messages), page.NextTurn}, 5, 2, 4)
		decision := page.Items[slices.IndexFunc(page.Items, func(i struct{ ID, Type string }) bool { return i.Type == "Decision" })].ID
		a.use("read_room", arguments{}, &page)
		dump := page.Messages[4].ID

		objection := arguments{"type": "Evidence", "message": dump, "quote": "dump takes an hour", "name": "Backups of Postgres are slow", "relation": "CONTRADICTS", "to": decision}
		a.refused("propose_items", arguments{"items": []arguments{objection, {"type": "Decision", "message": dump, "quote": "we all agree"}}}, "item 2: the quote is not in its message")
		var proposed struct{ IDs []string }
		a.use("propose_items", arguments{"items": []arguments{objection, {"type": "Decision", "message": dump, "quote": "nightly dump", "name": "Dump nightly"}}}, &proposed)
		a.refused("post_message", arguments{"text": " #Agreed we use Redis"}, "a person's word")
		var posted struct{ ID string }
		a.use("post_message", arguments{"text": "Agreed. Decision: we move the sessions to Redis.", "replyTo": page.Messages[1].ID}, &posted)

		// The agent's second look, which closing asks for, leaves the proposals as they are.
		ana := syncdtest.Visit(t, api.Client{Server: operator.Server, Token: room.Tokens.Edit}, room.ID, "Ana")
		view := graphcore.NewView()
		view.Add(ana.Entries()...)
		closing, err := view.NewReview(ana.Signer.Member(), time.Now().UnixMilli(), graphcore.Review{Action: graphcore.ActionClose})
		st.Must(t, err)
		ana.Write(closing.Entry())
		ana.Flush()
		syncdtest.Eventually(t, "the agent has looked at every message", func() bool {
			view.Add(ana.Entries()...)
			return view.UnlookedCount(graphcore.KindBuiltinLook) == 0
		})
		graph := export()
		var assistants []string
		for _, n := range graph.Nodes {
			if n.Status == graphcore.StatusAccepted || n.Status == graphcore.StatusConfirmed && n.ID != decision {
				t.Errorf("nobody ruled on %+v", n)
			}
			if n.Type != graphcore.Person && slices.ContainsFunc(n.Sources, func(s graphcore.ExportSource) bool { return s.Message == posted.ID }) {
				t.Errorf("the agent took the assistant's word for %+v", n)
			}
			if n.Assistant && !n.Aside {
				assistants = append(assistants, n.ID)
			}
		}
		st.Equal(t, slices.Sorted(slices.Values(assistants)), slices.Sorted(slices.Values(proposed.IDs))...)
		last := graph.Messages[len(graph.Messages)-1]
		st.Equal(t, []string{last.ID, last.AuthorName}, posted.ID, "Ada (assistant)")
		var record struct{ Markdown string }
		if a.use("read_record", arguments{}, &record); !strings.Contains(record.Markdown, "Backups of Postgres are slow † *(proposed by an assistant)*") {
			t.Errorf("got %s", record.Markdown)
		}
		a.use("read_room", arguments{}, &page)
		a.refused("post_message", arguments{"text": "Late"}, "closed")
	})

	t.Run("WithNoLinkOrTheKey", func(t *testing.T) {
		for want, args := range map[string][]string{
			"give a team link":       {"mcp"},
			"carries the server key": {"mcp", operator.Server + "/#key=" + processKey},
			"not one of that room's": {"mcp", fmt.Sprint(operator.Server, "/r/", room.ID, "#token=", processKey)},
		} {
			if output, err := command("synapse", args...).CombinedOutput(); err == nil || !strings.Contains(string(output), want) || strings.Contains(string(output), processKey) {
				t.Errorf("got %s, want %q", output, want)
			}
		}
	})
}
