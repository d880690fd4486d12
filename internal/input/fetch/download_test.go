package fetch

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func init() { firstWait = time.Microsecond }

// pixels do not shrink when they are zipped.
func pixels() []byte {
	content := make([]byte, 20_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // it never fails
	return content
}

// cutShort sends only so many bytes of an answer.
type cutShort struct {
	http.ResponseWriter
	left int
}

func (c *cutShort) Write(p []byte) (int, error) {
	n, _ := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	if c.left -= n; n < len(p) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

// resuming honours a Range, and breaks off after so many bytes.
func resuming(body []byte, bytesEach int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(&cutShort{w, bytesEach}, r, "", time.Time{}, bytes.NewReader(body))
	}
}

func refusing(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

// inTurn answers each request with the next handler, and stays with the last.
func inTurn(requests *atomic.Int32, handlers ...http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(requests.Add(1)), len(handlers))-1](w, r)
	}
}

func TestDownloadsRetryAndResume(t *testing.T) {
	content := pixels()
	body := zipped(t, content)
	defer func(old time.Duration) { patience = old }(patience)
	stalling := func(w http.ResponseWriter, r *http.Request) {
		resuming(body, 15_000)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	wrongPart := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Range", "bytes=7-")
		resuming(body, len(body))(w, r)
	}
	for name, c := range map[string]struct {
		handlers []http.HandlerFunc
		requests int32
	}{
		"busy":                       {[]http.HandlerFunc{refusing(429, "0"), refusing(503, ""), refusing(502, ""), sending(body)}, 4},
		"more breaks than retries":   {[]http.HandlerFunc{resuming(body, 1000)}, 21},
		"a server that cannot do it": {[]http.HandlerFunc{resuming(body, 1000), sending(body)}, 2},
		"a wrong part":               {[]http.HandlerFunc{resuming(body, 1000), wrongPart, sending(body)}, 3},
		"a stall":                    {[]http.HandlerFunc{stalling, resuming(body, 15_000)}, 0},
	} {
		if patience = time.Minute; name == "a stall" {
			patience = 300 * time.Millisecond
		}
		var requests atomic.Int32
		var log strings.Builder
		dir := t.TempDir()
		_, err := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, inTurn(&requests, c.handlers...))}.Get(t.Context(), dir, &log)
		if err != nil || c.requests > 0 && requests.Load() != c.requests || listing(t, dir) != "a" || !strings.Contains(log.String(), "Trying again") {
			t.Errorf("%s: %d requests left %q: %v\n%s", name, requests.Load(), listing(t, dir), err, &log)
		}
	}
}

func TestTheServerChoosesTheWait(t *testing.T) {
	refused := transfer{log: io.Discard, failure: refusal("429")}
	for header, want := range map[string]time.Duration{"7": 7 * time.Second, "86400": longestWait} {
		response := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {header}}}
		if got := refused.client().Backoff(firstWait, longestWait, 0, response); got != want {
			t.Errorf("Retry-After: %s gave %v", header, got)
		}
	}
}

func TestTheNextCommandResumes(t *testing.T) {
	content := pixels()
	body := zipped(t, content)
	repacked := slices.Concat(zipped(t, content[:9]), zipped(t, content[9:]))
	for name, c := range map[string]struct {
		second   http.HandlerFunc
		requests int32
	}{
		"the same mirror":           {resuming(body, len(body)-15_000), 1},
		"one that packs it its way": {resuming(repacked, len(repacked)), 2},
	} {
		var requests atomic.Int32
		dir := t.TempDir()
		set := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, inTurn(&requests, resuming(body, 15_000), refusing(503, "0")))}
		if _, err := set.Get(t.Context(), dir, io.Discard); !strings.Contains(fmt.Sprint(err), "503 Service Unavailable\nThe first 15000 bytes are kept") {
			t.Fatalf("got %v", err)
		}
		requests.Store(0)
		set.URL = serve(t, inTurn(&requests, c.second))
		if _, err := set.Get(t.Context(), dir, io.Discard); err != nil || requests.Load() != c.requests || listing(t, dir) != "a" {
			t.Errorf("%s: %d requests left %q: %v", name, requests.Load(), listing(t, dir), err)
		}
	}
}

func TestAFileFetchedByHandIsUsedAndKept(t *testing.T) {
	content := pixels()
	body := zipped(t, content)
	for want, byHand := range map[int32][]byte{0: body, 1: body[:500]} {
		var requests atomic.Int32
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "a.gz"), byHand, 0o666))
		_, err := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, inTurn(&requests, sending(body)))}.Get(t.Context(), dir, io.Discard)
		if err != nil || requests.Load() != want || digestOf(filepath.Join(dir, "a")) != sum(content) || digestOf(filepath.Join(dir, "a.gz")) != sum(byHand) {
			t.Errorf("%d requests left %q: %v", requests.Load(), listing(t, dir), err)
		}
	}
}
