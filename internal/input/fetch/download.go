package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/schollz/progressbar/v3"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/disk"
	"github.com/lemmacheck/lemmacheck/internal/output/progress"
)

var (
	// patience is how long a server may send nothing.
	patience = time.Minute
	// The waits between tries double from firstWait, unless the server names one. None is above longestWait.
	firstWait, longestWait = time.Second, 5 * time.Minute
)

// retries outlast a minute of refusals. They start afresh whenever the file has grown.
const retries = 6

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MB", largestFile>>20)

// A transfer fills a file, from wherever earlier tries left off.
type transfer struct {
	file *os.File
	size int64
	name string
	log  io.Writer
	// failure says why the last try failed.
	failure error
}

// download completes the file at part. What arrived stays there if it fails.
func download(ctx context.Context, address *url.URL, part string, log io.Writer) (err error) {
	t := &transfer{name: path.Base(address.Path), log: log}
	if t.file, err = os.OpenFile(part, os.O_WRONLY|os.O_CREATE, disk.FileMode); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.file.Close()) }()
	if t.size, err = t.file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	client := t.client()
	defer client.HTTPClient.CloseIdleConnections()
	for {
		before := t.size
		request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return err
		}
		request.SetResponseHandler(t.receive)
		response, err := client.Do(request)
		if err == nil {
			return response.Body.Close()
		}
		if ctx.Err() != nil || t.size <= before || t.size > largestFile {
			return t.failure
		}
	}
}

func (t *transfer) client() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = nil, retries, firstWait, longestWait
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = patience
	client.HTTPClient.Transport = transport
	client.RequestLogHook = func(_ retryablehttp.Logger, request *http.Request, _ int) {
		// Otherwise the client would unzip a .gz that its server labels as encoded.
		request.Header = http.Header{"Accept-Encoding": {"identity"}}
		if t.size > 0 {
			request.Header.Set("Range", fmt.Sprintf("bytes=%d-", t.size))
		}
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		t.failure = describe(response, err)
		retry, cancelled := retryablehttp.DefaultRetryPolicy(ctx, response, err)
		if retry && response != nil {
			response.Body.Close() // or the library would wait for the rest of it
		}
		return retry && !permanent(err), cancelled
	}
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		wait := min(retryablehttp.DefaultBackoff(least, most, attempt, response), most)
		fmt.Fprintf(t.log, "%s: %s. Trying again in %v.\n", t.name, terminal.Inert(t.failure.Error()), wait.Round(time.Second))
		return wait
	}
	return client
}

// A refusal is an answer without the file.
type refusal string

func (r refusal) Error() string { return "the server answered " + string(r) }

// describe puts a failed try in the user's terms, without the address, which the caller names.
func describe(response *http.Response, err error) error {
	switch failure, wrapped := errors.AsType[*url.Error](err); {
	case wrapped && failure.Timeout():
		return silence()
	case wrapped:
		return failure.Err
	case err == nil:
		return refusal(response.Status)
	}
	return err
}

func silence() error { return fmt.Errorf("the server sent nothing for %v", patience) }

// permanent reports whether trying again is of no use, where the library would not know.
func permanent(err error) bool {
	_, refused := errors.AsType[refusal](err)
	_, onDisk := errors.AsType[*fs.PathError](err)
	lookup, unresolved := errors.AsType[*net.DNSError](err)
	return refused || onDisk || unresolved && lookup.IsNotFound || errors.Is(err, errTooLarge)
}

// receive adds an answer's bytes to the file.
func (t *transfer) receive(response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusRequestedRangeNotSatisfiable && t.size > 0:
		return nil // the file is whole, or is another one, and its digest will tell
	case status == http.StatusPartialContent && strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", t.size)):
	case status == http.StatusPartialContent:
		return errors.Join(errors.New("the server sent another part of the file than was asked for"), t.startOver())
	case status == http.StatusOK: // from a server that cannot resume, too
		if err := t.startOver(); err != nil {
			return err
		}
	default:
		return refusal(response.Status)
	}
	total := response.ContentLength
	if total >= 0 {
		total += t.size
	}
	if total > largestFile {
		return errTooLarge
	}
	bar := progress.New(t.log, total, t.name, progressbar.OptionShowBytes(true))
	defer bar.Close()
	_ = bar.Set64(t.size) // drawing must not stop a download

	watch := watchdog{time.AfterFunc(patience, func() { response.Body.Close() })}
	added, err := io.Copy(t.file, io.TeeReader(io.LimitReader(response.Body, largestFile+1-t.size), io.MultiWriter(watch, bar)))
	t.size += added
	switch inTime := watch.Stop(); {
	case t.size > largestFile:
		return errTooLarge
	case err == nil || permanent(err):
		return err
	case !inTime:
		return silence()
	}
	return errors.New("the transfer broke off")
}

func (t *transfer) startOver() error {
	t.size = 0
	_, err := t.file.Seek(0, io.SeekStart)
	return errors.Join(err, t.file.Truncate(0))
}

// watchdog is a timer that each arrival of bytes starts again.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(patience)
	return len(p), nil
}
