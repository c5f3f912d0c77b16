package api

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// ImportInto is [Client.Import] for a caller that wants the whole answer, with
// the summary of how a transcript was read. The answer is a *roomfile.Imported,
// or a *roomfile.Preview where the options hold preview=true.
func (c Client) ImportInto(ctx context.Context, file io.Reader, answer any, options url.Values) error {
	return c.exchange(ctx, http.MethodPost, "/api/rooms/import?"+options.Encode(), file, answer)
}
