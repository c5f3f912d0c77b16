package llmtest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Models that the server knows.
const (
	StrictModel  = "openai/gpt-oss-120b"
	PlainModel   = "llama-3.1-8b-instant" // takes json_object only
	RetiredModel = "llama-3.3-70b-versatile"
)

// breach is the error for the first rule that a request breaks, or the zero Reply.
func breach(r *http.Request, request Request) Reply {
	bad := func(message string) Reply { return Reply{Status: http.StatusBadRequest, Message: message} }
	format, named, saysJSON := request.ResponseFormat, false, false
	for _, message := range request.Messages {
		named = named || message.Name != nil
		saysJSON = saysJSON || strings.Contains(strings.ToLower(message.Content), "json")
	}
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return Reply{Status: http.StatusUnauthorized, Code: "invalid_api_key", Message: "Invalid API Key"}
	case r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/v1/chat/completions"):
		return Reply{Status: http.StatusNotFound, Code: "unknown_url", Message: "Unknown request URL"}
	case request.Model == RetiredModel:
		return Reply{Status: http.StatusBadRequest, Code: "model_decommissioned", Message: "The model has been decommissioned"}
	case request.Model != StrictModel && request.Model != PlainModel:
		return Reply{Status: http.StatusNotFound, Code: "model_not_found", Message: "The model does not exist"}
	case len(request.Messages) == 0 || named:
		return bad("'messages' is empty or has a 'name'")
	case request.Stream && format.Type != "":
		return bad("structured output does not stream")
	case request.ReasoningEffort != "" && (request.Model != StrictModel || !slices.Contains([]string{"low", "medium", "high"}, request.ReasoningEffort)):
		return bad("`reasoning_effort` is not supported with this model or value")
	case format.Type == "json_schema" && request.Model != StrictModel:
		return bad("This model does not support response format `json_schema`.")
	case format.Type == "json_schema" && format.JSONSchema.Strict && !format.JSONSchema.Schema.strict():
		return bad("invalid JSON schema: every property must be required, and additionalProperties false")
	case format.Type == "json_object" && !saysJSON:
		return bad("'messages' must contain the word 'json' in some form")
	}
	return Reply{}
}

type schema map[string]json.RawMessage

// strict reports whether every object is closed and requires all its properties,
// and no keyword bounds a length or a count.
func (s schema) strict() bool {
	for keyword := range s {
		if !slices.Contains([]string{"type", "properties", "required", "additionalProperties", "items", "enum", "description"}, keyword) {
			return false
		}
	}
	var properties map[string]schema
	var required []string
	var items schema
	// A keyword that is absent or mistyped leaves its variable empty.
	_ = json.Unmarshal(s["properties"], &properties)
	_ = json.Unmarshal(s["required"], &required)
	_ = json.Unmarshal(s["items"], &items)
	switch string(s["type"]) {
	case `"array"`:
		return items.strict()
	case `"object"`:
		slices.Sort(required)
		return string(s["additionalProperties"]) == "false" && slices.Equal(required, slices.Sorted(maps.Keys(properties))) &&
			!slices.ContainsFunc(slices.Collect(maps.Values(properties)), func(p schema) bool { return !p.strict() })
	}
	return len(s["type"]) > 0
}
