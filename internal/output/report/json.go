package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const bundleKind = "report"

// bundle is the JSON of several results. Each part is as its own command saves it.
type bundle struct {
	Format  int               `json:"format"`
	Kind    string            `json:"kind"`
	Version string            `json:"version"`
	Parts   []json.RawMessage `json:"parts"`
}

// JSON writes a lone result just as its command does, and several as a bundle.
func JSON(w io.Writer, d Document) error {
	b := bundle{Format: wire.Format, Kind: bundleKind, Version: version.Number}
	if err := addParts(&b, d.Checks); err != nil {
		return err
	}
	if err := addParts(&b, d.Trains); err != nil {
		return err
	}
	if len(b.Parts) == 1 {
		_, err := w.Write(b.Parts[0])
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(b)
}

func addParts[T wire.Check | wire.Train](b *bundle, results []T) error {
	for _, result := range results {
		var part bytes.Buffer
		if err := wire.Write(&part, result); err != nil {
			return err
		}
		b.Parts = append(b.Parts, part.Bytes())
	}
	return nil
}

// Read opens a saved result, or a bundle of them. The name is for messages.
func Read(name string, r io.Reader) ([]Input, error) {
	text := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(text, wire.MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var b bundle
	if json.Unmarshal(data, &b) != nil || b.Format != wire.Format || b.Kind != bundleKind || len(b.Parts) == 0 {
		saved, err := wire.Read(name, bytes.NewReader(data))
		return []Input{{name, saved}}, err
	}
	inputs := make([]Input, len(b.Parts))
	for i, part := range b.Parts {
		inputs[i].Name = fmt.Sprintf("%s (part %d)", name, i+1)
		if inputs[i].Saved, err = wire.Read(inputs[i].Name, bytes.NewReader(part)); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}
