package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize bounds a saved result.
const MaxFileSize = 256 << 20

// Saved is a saved result of either sort: one of the two is nil.
type Saved struct {
	Check *Check
	Train *Train
}

// Read opens a saved result. The name is for messages.
func Read(name string, r io.Reader) (saved Saved, err error) {
	// PowerShell's > saves UTF-16.
	text := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(text, MaxFileSize+1))
	if err != nil {
		return saved, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > MaxFileSize {
		return saved, fmt.Errorf("%s: the file passes the limit of %d MB", name, MaxFileSize>>20)
	}
	var head struct {
		Format int
		Kind   string
	}
	switch err = json.Unmarshal(data, &head); {
	case err != nil:
	case head.Format > Format:
		return saved, fmt.Errorf("%s: format %d is from a later release; this one reads format %d", name, head.Format, Format)
	case head.Format == Format && (head.Kind == CheckKind || head.Kind == TightenKind):
		err = json.Unmarshal(data, &saved.Check)
	case head.Format == Format && head.Kind == TrainKind:
		err = json.Unmarshal(data, &saved.Train)
	default:
		err = errors.New("it has no known format and kind")
	}
	if err != nil {
		return Saved{}, fmt.Errorf("%s:%s: not a result saved with --format json: %w", name, placeOf(err, data), err)
	}
	return saved, saved.Check.checkSeal(name, data)
}

func placeOf(err error, data []byte) string {
	var offset int64
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		offset = syntax.Offset
	} else if mistyped := (*json.UnmarshalTypeError)(nil); errors.As(err, &mistyped) {
		offset = mistyped.Offset
	}
	before := data[:min(max(offset-1, 0), int64(len(data)))]
	return fmt.Sprintf("%d:%d", 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'))
}
