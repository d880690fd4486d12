package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Point gives values to a claim's variables. It is saved as an object, in the claim's order.
type Point []Assignment

// Assignment is one variable's value.
type Assignment struct {
	Name  string
	Value Value
}

// Value is a number or a family in the claim language, or else a list of Items.
type Value struct {
	Text  string
	Items []Value
}

// String writes the value in the claim language.
func (v Value) String() string {
	if v.Items == nil {
		return v.Text
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = item.String()
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// String writes the point as on a witness line.
func (p Point) String() string {
	parts := make([]string, len(p))
	for i, a := range p {
		parts[i] = a.Name + " = " + a.Value.String()
	}
	return strings.Join(parts, ", ")
}

// Texts maps each name to its value in the claim language.
func (p Point) Texts() map[string]string {
	texts := make(map[string]string, len(p))
	for _, a := range p {
		texts[a.Name] = a.Value.String()
	}
	return texts
}

// MarshalJSON writes a string or an array.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Items == nil {
		return json.Marshal(v.Text)
	}
	return json.Marshal(v.Items)
}

// UnmarshalJSON reads a string or an array.
func (v *Value) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &v.Items)
	}
	return json.Unmarshal(data, &v.Text)
}

// MarshalJSON writes an object.
func (p Point) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, a := range p {
		member, err := json.Marshal(map[string]Value{a.Name: a.Value})
		if err != nil {
			return nil, err
		}
		members = append(members, member[1:len(member)-1])
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// UnmarshalJSON reads an object, and keeps its order.
func (p *Point) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('{') {
		return errors.New("a point must be an object")
	}
	*p = Point{}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		a := Assignment{Name: fmt.Sprint(name)}
		if err := decoder.Decode(&a.Value); err != nil {
			return err
		}
		*p = append(*p, a)
	}
	return nil
}
