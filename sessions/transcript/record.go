package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Object is a JSON object split into its members.
// Most of a log is a few long strings, which gjson would walk again for every member that lies beyond them.
type Object []member

type member struct {
	key   string
	value gjson.Result
}

// ObjectOf splits a value. Anything but an object has no members.
func ObjectOf(value gjson.Result) Object {
	if !value.IsObject() {
		return nil
	}
	// The members are gathered on the stack, so that the heap gets one slice of the right size.
	members := make(Object, 0, 32)
	value.ForEach(func(key, value gjson.Result) bool {
		members = append(members, member{key.Str, value})
		return true
	})
	return append(Object(nil), members...)
}

// Get takes a gjson path that begins with a member's name.
func (o Object) Get(path string) gjson.Result {
	key, rest, nested := strings.Cut(path, ".")
	for i := range o {
		switch {
		case o[i].key != key:
		case nested:
			return o[i].value.Get(rest)
		default:
			return o[i].value
		}
	}
	return gjson.Result{}
}

// TimeOf gives the zero time for a record with no readable timestamp.
func TimeOf(stamp gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, stamp.Str)
	return at
}

// TextOf joins the text of a message's content, which is a string or a list of blocks.
func TextOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := block.Get("text"); text.Exists() {
			texts = append(texts, text.Str)
		}
	}
	return strings.Join(texts, "\n")
}

// IsCut reports whether output has one of the marks that stand in for a dropped part.
func IsCut(output string) bool {
	// A search is many times quicker when it starts with a rare character.
	has := func(rarePart, mark string) bool {
		return strings.Contains(output, rarePart) && strings.Contains(output, mark)
	}
	return has("] ...", "truncated] ...") || has("…", "truncated…") || has("…", elision)
}
