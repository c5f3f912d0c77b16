package syncd

import (
	"archive/zip"
	"errors"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore/record"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
)

// decisionRoutes adds the routes of the decision log.
func (s *Server) decisionRoutes(route func(pattern string, needs need, h handler)) {
	route("GET /api/decisions", teamToken, s.listDecisions)
	route("GET /api/actions", teamToken, s.listActions)
	route("GET /api/decisions/{id}", teamToken, s.listReferences)
	route("GET /api/decisions/{id}/{decision}", roomOrTeamToken, s.showDecision)
}

// scope is the rooms whose decisions the caller may see.
func (c call) scope() decisionlog.Scope {
	return decisionlog.Scope{All: c.grant.Role == catalog.RoleKey, Listed: c.grant.Role == catalog.RoleTeam, Room: c.grant.Room}
}

func (c call) logQuery() (decisionlog.Query, error) {
	query, err := decisionlog.ParseQuery(c.URL.Query())
	if err != nil {
		return query, problem(http.StatusBadRequest, "%v", err)
	}
	return query, nil
}

func (s *Server) listDecisions(w http.ResponseWriter, c call) error {
	query, err := c.logQuery()
	if err != nil {
		return err
	}
	var page api.Decisions
	switch values := c.URL.Query(); {
	case values.Get("format") == "madr":
		return s.exportDecisions(w, c, query)
	case values.Has("format"):
		return problem(http.StatusBadRequest, "the log's one format besides its pages is madr")
	case values.Has("like"):
		page, err = s.decisions.Similar(c.Context(), c.scope(), values.Get("like"), docid.ID(values.Get("except")))
	default:
		page, err = s.decisions.Decisions(c.Context(), c.scope(), query)
	}
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, page)
}

// exportDecisions sends a zip file as it makes it, a room at a time.
func (s *Server) exportDecisions(w http.ResponseWriter, c call, query decisionlog.Query) error {
	exports := s.callers.get(c.caller()).exports
	if err := exports.Acquire(c.Context(), 1); err != nil {
		return err
	}
	defer exports.Release(1)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
	attach(w, "decisions.zip", "application/zip")
	archive, begun := zip.NewWriter(w), false
	err := s.decisions.Export(c.Context(), c.scope(), query, func(file record.File) error {
		begun = true
		member, err := archive.Create(file.Name)
		if err == nil {
			_, err = member.Write(file.Data)
		}
		return err
	})
	if err == nil {
		_ = archive.Close()
		return nil
	} else if begun {
		s.config.Logger.Warn("an export of the decision log was cut short", zap.Error(err))
		panic(http.ErrAbortHandler) // so that the download fails, rather than ends
	}
	w.Header().Del("Content-Disposition")
	if _, unread := errors.AsType[decisionlog.UnreadError](err); unread {
		return problem(http.StatusServiceUnavailable, "%v", err)
	}
	return err
}

func (s *Server) listActions(w http.ResponseWriter, c call) error {
	query, err := c.logQuery()
	if err != nil {
		return err
	}
	page, err := s.decisions.Actions(c.Context(), c.scope(), query)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, page)
}

func (s *Server) listReferences(w http.ResponseWriter, c call) error {
	references, err := s.decisions.ReferencesTo(c.Context(), c.scope(), c.room())
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, api.References{Links: references})
}

func (s *Server) showDecision(w http.ResponseWriter, c call) error {
	shown, err := s.decisions.Record(c.Context(), c.scope(), c.room(), c.PathValue("decision"))
	if errors.Is(err, decisionlog.ErrNoDecision) {
		return problem(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return err
	}
	return answer(w, http.StatusOK, shown)
}
