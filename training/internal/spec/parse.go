package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// places says where each key was given, for messages. The key "" holds the file's name.
type places map[string]string

// Errorf returns an error that starts with the place where key was given,
// or with that of its nearest table if it was left out.
func (e *Experiment) Errorf(key, format string, args ...any) error {
	for key != "" && e.places[key] == "" {
		key = key[:max(0, strings.LastIndexByte(key, '.'))]
	}
	return fmt.Errorf("%s: %w", terminal.Inert(e.places[key]), fmt.Errorf(format, args...))
}

// Overridden reports whether key came from an override and not from the file.
func (e *Experiment) Overridden(key string) bool {
	return strings.HasPrefix(e.places[key], overridePlace)
}

const overridePlace = "--set "

// values maps a dotted key to what the TOML decoder made of it.
type values map[string]any

// Parse reads the experiment called name from the text of file, applies overrides of
// the form table.key=value, and checks all that can be checked without the data.
func Parse(name, file string, text []byte, overrides []string) (*Experiment, error) {
	e := &Experiment{Name: name, places: places{"": file + ":1:1"}}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, e.Errorf("", "%w", err)
	}
	var tree map[string]any
	if err := toml.Unmarshal(text, &tree); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := at.Position()
			e.places[""] = fmt.Sprintf("%s:%d:%d", file, line, column)
			if lines := bytes.Split(text, []byte("\n")); line <= len(lines) && backslashInQuotes.Match(lines[line-1]) {
				return nil, e.Errorf("", "%s; %s", terminal.Inert(strings.TrimPrefix(err.Error(), "toml: ")), BackslashHint)
			}
			// The parser would name the character's first byte, as though it were Latin-1.
			if r := runeAt(text, line, column); r >= utf8.RuneSelf {
				return nil, e.Errorf("", "unexpected character %#U; type plain quotes, spaces and minus signs, and put other text in quotes", r)
			}
		}
		return nil, e.Errorf("", "%s", terminal.Inert(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	e.places.locate(file, text)
	if err := e.read(tree, overrides); err != nil {
		return nil, err
	}
	return e, nil
}

// BackslashHint is for a path of Windows that was put in double quotes.
const BackslashHint = `in double quotes a backslash starts an escape, so write a path in single quotes, as 'C:\data\table.csv', or with forward slashes`

var backslashInQuotes = regexp.MustCompile(`^[^"#]*"[^"]*\\`)

// runeAt returns the character that starts at a line and a byte of it, both from 1, or 0 if none does.
func runeAt(text []byte, line, column int) rune {
	lines := bytes.Split(text, []byte("\n"))
	if line > len(lines) || column > len(lines[line-1]) {
		return 0
	}
	if r, _ := utf8.DecodeRune(lines[line-1][column-1:]); r != utf8.RuneError {
		return r
	}
	return 0
}

// UnmarshalJSON reads the experiment of a run folder, with the checks that a file gets.
func (e *Experiment) UnmarshalJSON(text []byte) error {
	var tree map[string]any
	if err := json.Unmarshal(text, &tree); err != nil {
		return err
	}
	name, _ := tree["name"].(string)
	delete(tree, "name")
	*e = Experiment{Name: name, places: places{"": "its experiment"}}
	if err := e.read(tree, nil); err != nil {
		return err
	}
	return e.checkLength()
}

func (e *Experiment) read(tree map[string]any, overrides []string) error {
	given := values{}
	for key, value := range tree {
		given.add(key, value)
	}
	for _, override := range overrides {
		if err := e.override(given, override); err != nil {
			return err
		}
	}
	if err := e.assign(given); err != nil {
		return err
	}
	return e.check(given)
}

func (v values) add(key string, value any) {
	table, isTable := value.(map[string]any)
	if !isTable || !slices.Contains(tables, key) {
		v[key] = value
		return
	}
	for inner, value := range table {
		v.add(key+"."+inner, value)
	}
}

// drop removes key and all that is inside it.
func (v values) drop(key string) {
	maps.DeleteFunc(v, func(k string, _ any) bool { return k == key || strings.HasPrefix(k, key+".") })
}

func (v values) has(key string) bool {
	_, ok := v[key]
	return ok
}

func (p places) locate(file string, text []byte) {
	var parser unstable.Parser
	var record func(prefix string, node *unstable.Node) string
	record = func(prefix string, node *unstable.Node) string {
		for part := node.Key(); part.Next(); {
			prefix += string(part.Node().Data)
			// Shape rescans the text, so a file of junk keys must not reach it for ever.
			if p[prefix] == "" && len(p) < 1000 {
				at := parser.Shape(part.Node().Raw).Start
				p[prefix] = fmt.Sprintf("%s:%d:%d", file, at.Line, at.Column)
			}
			prefix += "."
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for inner := node.Value().Children(); inner.Next(); {
				record(prefix, inner.Node())
			}
		}
		return prefix
	}
	table := ""
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			record(table, node)
		} else {
			table = record("", node)
		}
	}
}

// override applies one table.key=value. It displaces the file's value, and the file's
// value for a key that cannot stand beside it. An empty value removes the key.
func (e *Experiment) override(given values, override string) error {
	key, text, ok := strings.Cut(override, "=")
	key, text = strings.TrimSpace(key), strings.TrimSpace(text)
	if !ok || key == "" {
		return fmt.Errorf("%s%s: write table.key=value, as in run.runs=10", overridePlace, terminal.Inert(override))
	}
	maps.DeleteFunc(e.places, func(k, _ string) bool { return strings.HasPrefix(k, key+".") })
	e.places[key] = overridePlace + override
	if _, known := keys[key]; !known && !slices.Contains(tables, key) {
		return e.unknownKey(key)
	}
	given.drop(key)
	if text == "" {
		return nil
	}
	for _, group := range exclusive {
		for _, rival := range group {
			if slices.Contains(group, key) && !e.Overridden(rival) {
				given.drop(rival)
			}
		}
	}
	given.add(key, overrideValue(text))
	return nil
}

// overrideValue reads a TOML value. A shell eats quotes, so bare words are strings.
func overrideValue(text string) any {
	var parsed map[string]any
	if toml.Unmarshal([]byte("value = "+text), &parsed) == nil && len(parsed) == 1 {
		return parsed["value"]
	}
	if inside, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inside, "]") {
		var list []any
		for item := range strings.SplitSeq(strings.TrimSuffix(inside, "]"), ",") {
			list = append(list, overrideValue(strings.TrimSpace(item)))
		}
		return list
	}
	return text
}

func (e *Experiment) assign(given values) error {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		set, known := keys[key]
		switch {
		case slices.Contains(tables, key):
			return e.Errorf(key, "%s must be a table, with the keys %s", key, strings.Join(keysOf(key), ", "))
		case !known:
			return e.unknownKey(key)
		}
		if err := set(e, given[key]); err != nil {
			return e.Errorf(key, "%s %w", key, err)
		}
	}
	return nil
}

func keysOf(table string) []string {
	var names []string
	for key := range keys {
		if inner, ok := strings.CutPrefix(key, table+"."); ok {
			name, _, _ := strings.Cut(inner, ".")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// synonyms are the names that other frameworks give to our keys.
var synonyms = map[string]string{
	"lr": "optimizer.eta", "learning_rate": "optimizer.eta", "step_size": "optimizer.eta",
	"batch_size": "optimizer.batch", "seeds": "run.runs", "dataset": "data.name",
}

// unsupported are keys of other frameworks for what train does not do, so that none is taken for a misspelling.
var unsupported = []string{
	"momentum", "nesterov", "dampening", "betas", "beta1", "beta2", "beta_1", "beta_2", "adam", "amsgrad", "eps", "epsilon",
	"weight_decay", "dropout", "shuffle", "warmup", "warmup_steps",
}

func (e *Experiment) unknownKey(key string) error {
	known := append(slices.Sorted(maps.Keys(keys)), tables...)
	last := strings.ToLower(key[strings.LastIndexByte(key, '.')+1:])
	if last == "seed" {
		return e.Errorf(key, "unknown key %s; give the seed with --seed", terminal.Inert(key))
	}
	if slices.Contains(unsupported, last) {
		return e.Errorf(key, "%s is not supported: train takes plain noisy gradient steps. A trace from your own loop is supported: "+
			"log one, and run lemmacheck bound trace.csv --n N --batch B, with --bounds FILE for a bound that covers your method", terminal.Inert(key))
	}
	nearest, ok := synonyms[last]
	if !ok {
		nearest = Nearest(key, known)
		// The right key in the wrong table is a likelier slip than a distant spelling.
		misplaced := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "."+last) })
		if misplaced >= 0 && !strings.HasSuffix(nearest, "."+last) {
			nearest = known[misplaced]
		}
	}
	return e.Errorf(key, "unknown key %s; did you mean %s?", terminal.Inert(key), nearest)
}

// Nearest returns the choice that is the fewest edits away from word.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	return slices.MinFunc(choices, func(a, b string) int {
		return levenshtein.ComputeDistance(word, strings.ToLower(a)) - levenshtein.ComputeDistance(word, strings.ToLower(b))
	})
}
