package webclient

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

func zipped(text string) *fstest.MapFile {
	var data bytes.Buffer
	writer := gzip.NewWriter(&data)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return &fstest.MapFile{Data: data.Bytes()}
}

var app = fstest.MapFS{
	"dist/index.html.gz":           zipped("page"),
	"dist/sw.js.gz":                zipped("worker"),
	"dist/assets/core-abc.wasm.gz": zipped("core"),
	"dist/stamp":                   {Data: []byte("stamp")},
}

func get(target string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, target, nil)
	request.Header = header
	response := httptest.NewRecorder()
	serve(app).ServeHTTP(response, request)
	return response
}

func TestOnlyFilesNamedByTheirContentAreCachedForGood(t *testing.T) {
	for target, want := range map[string][3]string{
		"/":                     {"page", "text/html; charset=utf-8", "no-cache"},
		"/r/abc":                {"page", "text/html; charset=utf-8", "no-cache"},
		"/r/abc/":               {"page", "text/html; charset=utf-8", "no-cache"},
		"/sw.js":                {"worker", "text/javascript; charset=utf-8", "no-cache"},
		"/assets/core-abc.wasm": {"core", "application/wasm", "public, max-age=31536000, immutable"},
	} {
		response := get(target, nil)
		got := [3]string{response.Body.String(), response.Header().Get("Content-Type"), response.Header().Get("Cache-Control")}
		if got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestAnythingElseIsNotFound(t *testing.T) {
	for _, target := range []string{"/assets/old.js", "/assets/", "/stamp", "/index.html.gz", "/r/abc/def"} {
		if status := get(target, nil).Code; status != http.StatusNotFound {
			t.Errorf("%s: status %d", target, status)
		}
	}
}

func TestABrowserAtAnUnknownAddressGetsTheAppWithA404(t *testing.T) {
	for accepted, want := range map[string]bool{"text/html,application/xml;q=0.9,*/*;q=0.8": true, "*/*": false} {
		response := get("/rooms", http.Header{"Accept": {accepted}})
		if response.Code != http.StatusNotFound || (response.Body.String() == "page") != want {
			t.Errorf("%s: status %d with %q", accepted, response.Code, response.Body)
		}
	}
}

func TestFilesAreSentCompressedOnlyToThoseWhoAsk(t *testing.T) {
	for accepted, want := range map[string]bool{"br, gzip": true, "gzip; q=0.5": true, "gzip;q=0": false, "br": false} {
		response := get("/", http.Header{"Accept-Encoding": {accepted}})
		stored := bytes.Equal(response.Body.Bytes(), app["dist/index.html.gz"].Data)
		if labelled := response.Header().Get("Content-Encoding") == "gzip"; stored != want || labelled != want {
			t.Errorf("%q: compressed %v, labelled so %v, want %v", accepted, stored, labelled, want)
		}
	}
}

func TestAnUnchangedFileIsNotSentAgain(t *testing.T) {
	tag := get("/", nil).Header().Get("ETag")
	if status := get("/", http.Header{"If-None-Match": {tag}}).Code; status != http.StatusNotModified {
		t.Errorf("the same file: status %d", status)
	}
	if status := get("/sw.js", http.Header{"If-None-Match": {tag}}).Code; status != http.StatusOK {
		t.Errorf("another file: status %d", status)
	}
}

func TestEveryBuiltFileHasAContentType(t *testing.T) {
	err := fs.WalkDir(built, "dist", func(stored string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(stored, ".gz"); ok && contentTypes[path.Ext(name)] == "" {
			t.Errorf("%s has no content type", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
