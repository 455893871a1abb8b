package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document is a JSON object that can be edited without disturbing a byte of the rest.
type document struct {
	text []byte
	root hujson.Value
	// indent is one level of the file's indentation. newline is empty in a file written on one line.
	indent, newline string
}

func errorAt(text []byte, offset int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", 1+bytes.Count(text[:offset], []byte("\n")), fmt.Sprintf(format, args...))
}

// parseDocument takes a file as it was saved, in UTF-8 or with a byte order mark.
func parseDocument(file []byte) (*document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	// The agents take plain JSON only, and hujson would let comments by.
	err = json.Unmarshal(text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := int(syntax.Offset) - 1
		return nil, errorAt(text, at, "%s", cmp.Or(commonMistake(text, at), syntax.Error()))
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	d := &document{text: text, root: root, indent: "  ", newline: "\n"}
	if kindOf(&root) != Object {
		return nil, d.fault(&root, "the file must hold a JSON object")
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if all := members(&root); len(all) > 0 {
		indent, multiline := margin(all[0].Name.BeforeExtra)
		d.indent = indent
		if !multiline {
			d.newline = ""
		}
	}
	return d, nil
}

// commonMistake names the mistakes that people make in JSON, which the decoder's own words obscure.
func commonMistake(text []byte, at int) string {
	switch r, _ := utf8.DecodeRune(text[at:]); {
	case r == '/':
		return "comments are not allowed"
	case strings.ContainsRune("'‘’“”", r):
		return `quotes must be straight and double, as in "key"`
	case strings.ContainsRune("}]", r) && bytes.HasSuffix(bytes.TrimSpace(text[:at]), []byte(",")):
		return fmt.Sprintf("the comma before %c is not allowed", r)
	}
	return ""
}

func (d *document) fault(at *hujson.Value, format string, args ...any) error {
	return errorAt(d.text, at.StartOffset, format, args...)
}

// margin returns the indentation that white space ends in, if it starts a line.
func margin(space hujson.Extra) (indent string, ok bool) {
	at := bytes.LastIndexByte(space, '\n')
	return string(space[at+1:]), at >= 0
}

// The readers below take any value, nil included, and find nothing in one of the wrong kind.

func members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func elements(v *hujson.Value) []hujson.Value {
	if v != nil {
		if array, ok := v.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func textOf(v *hujson.Value) string {
	if v != nil && kindOf(v) == String {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// member finds a key's value. Of two with one name the last counts, as in JavaScript.
func member(v *hujson.Value, key string) *hujson.Value {
	all := members(v)
	for i := range slices.Backward(all) {
		if textOf(&all[i].Name) == key {
			return &all[i].Value
		}
	}
	return nil
}

// addMember appends to an object that is nested depth levels deep, laid out like its last member.
func (d *document) addMember(to *hujson.Value, depth int, key string, value any) {
	object := to.Value.(*hujson.Object)
	lead, gap := d.lead(depth+1), hujson.Extra(" ")
	if n := len(object.Members); n > 0 {
		lead, gap = object.Members[n-1].Name.BeforeExtra, object.Members[n-1].Value.BeforeExtra
	} else {
		object.AfterExtra = d.lead(depth)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: lead, Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: gap, Value: d.render(value, lead)},
	})
}

// addElement is addMember for an array.
func (d *document) addElement(to *hujson.Value, depth int, value any) {
	array := to.Value.(*hujson.Array)
	lead := d.lead(depth + 1)
	if n := len(array.Elements); n > 0 {
		lead = array.Elements[n-1].BeforeExtra
	} else {
		array.AfterExtra = d.lead(depth)
	}
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: lead, Value: d.render(value, lead)})
}

func (d *document) lead(depth int) hujson.Extra {
	if d.newline == "" {
		return nil
	}
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// render lays a value out on several lines if it starts a line, and otherwise on one.
func (d *document) render(value any, lead hujson.Extra) hujson.ValueTrimmed {
	text := Compact(value)
	if prefix, multiline := margin(lead); multiline && d.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, text, prefix, d.indent) // The text was just encoded.
		text = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(d.newline))
	}
	parsed, _ := hujson.Parse(text)
	return parsed.Value
}

// Compact encodes a value that cannot fail to, leaving a shell's > and & as they are.
func Compact(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}

// prune removes the values that drop selects from an array or object, and reports whether that emptied it.
func prune(from *hujson.Value, drop func(*hujson.Value) bool) (emptied bool) {
	if from == nil {
		return false
	}
	switch container := from.Value.(type) {
	case *hujson.Array:
		itself := func(v *hujson.Value) *hujson.Value { return v }
		return pruneItems(&container.Elements, &container.AfterExtra, drop, itself)
	case *hujson.Object:
		itsValue := func(m *hujson.ObjectMember) *hujson.Value { return &m.Value }
		return pruneItems(&container.Members, &container.AfterExtra, drop, itsValue)
	}
	return false
}

func pruneItems[T any](items *[]T, closing *hujson.Extra, drop func(*hujson.Value) bool, value func(*T) *hujson.Value) bool {
	var kept []T
	for i := range *items {
		if !drop(value(&(*items)[i])) {
			kept = append(kept, (*items)[i])
		}
	}
	if len(kept) == len(*items) {
		return false
	}
	*items = kept
	if len(kept) == 0 {
		*closing = nil
		return true
	}
	value(&kept[len(kept)-1]).AfterExtra = nil // hujson would write a trailing comma after it.
	return false
}
