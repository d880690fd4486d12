package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

// Checksum is the SHA-256 of a JSON object without the omitted fields, each given as a dotted path.
// It guards against accidents, not forgery. It is taken from the text, so it does not depend on
// this release's types, and it ignores spacing, the order of fields and the spelling of numbers.
func Checksum(text []byte, omitted ...string) (string, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var object map[string]any
	if err := decoder.Decode(&object); err != nil {
		return "", err
	}
	for _, path := range omitted {
		parent, names := object, strings.Split(path, ".")
		for _, name := range names[:len(names)-1] {
			parent, _ = parent[name].(map[string]any)
		}
		delete(parent, names[len(names)-1])
	}
	canonical, err := json.Marshal(respell(object))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(canonical)), err
}

// respell turns fractions into floats. Whole numbers keep their digits, since a seed has 64 bits.
func respell(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for name := range v {
			v[name] = respell(v[name])
		}
	case []any:
		for i := range v {
			v[i] = respell(v[i])
		}
	case json.Number:
		if x, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") {
			return x
		}
	}
	return value
}

const shardChecksum = "shard.checksum"

// sealed returns a shard's result with its checksum.
func (c Check) sealed() (Check, error) {
	text, err := json.Marshal(c)
	if err != nil {
		return c, err
	}
	c.Shard = new(*c.Shard)
	c.Shard.Checksum, err = Checksum(text, shardChecksum)
	return c, err
}

// checkSeal compares a shard's checksum, if it has one, with the text that it was read from.
func (c *Check) checkSeal(name string, text []byte) error {
	if c == nil || c.Shard == nil || c.Shard.Checksum == "" {
		return nil
	}
	if sum, err := Checksum(text, shardChecksum); err != nil || sum != c.Shard.Checksum {
		return fmt.Errorf("%s: shard %d/%d is damaged or was edited: it does not match its checksum; run it again", name, c.Shard.Index, c.Shard.Count)
	}
	return nil
}
