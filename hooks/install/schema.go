package install

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"telltale/hooks/event"
)

// Schema lists the mistakes for which an agent ignores a whole SharedFile, our entries with it.
type Schema struct {
	// Title is the agent's name, for messages.
	Title string
	// Settings are the keys beside "hooks" whose type matters. A dot leads into an object.
	Settings []Field
	// Strict is set if the file must be valid UTF-8, with no key twice and none but "hooks" and the Settings.
	Strict bool

	// VitalEvents are those in which one bad handler costs the whole file. The rest of the schema is about them.
	VitalEvents []event.Name
	// RefusesStrayEvents is set if one of them outside "hooks" does too.
	RefusesStrayEvents bool
	// EventKind is what an event's value may be.
	EventKind Kind
	// Group and Handler are the keys of an item in an event's list, and of an item in its "hooks".
	Group, Handler []Field
	HandlerTypes   []HandlerType
}

// Field is a key, and what its value may be.
type Field struct {
	Key      string
	Kind     Kind
	Required bool
}

// HandlerType is a value of a handler's "type", and the strings that such a handler must have.
type HandlerType struct {
	Name  string
	Needs []string
}

// Kind is a set of kinds of JSON value.
type Kind int

// The kinds. Of several, the first names the cure.
const (
	Object Kind = 1 << iota
	List
	String
	Boolean
	Number
	PositiveNumber
	WholeNumber
	Null
)

func kindOf(value *hujson.Value) Kind {
	switch value.Value.Kind() {
	case '{':
		return Object
	case '[':
		return List
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	kind := Number
	literal, _ := value.Value.(hujson.Literal)
	if literal.Float() > 0 {
		kind |= PositiveNumber
	}
	if _, err := strconv.ParseUint(string(literal), 10, 64); err == nil {
		kind |= WholeNumber
	}
	return kind
}

func (k Kind) description() string {
	switch {
	case k&Object != 0:
		return "an object"
	case k&List != 0:
		return "a list"
	case k&String != 0:
		return "a string"
	case k&Boolean != 0:
		return "true or false"
	case k&PositiveNumber != 0:
		return "a positive number"
	case k&WholeNumber != 0:
		return "a positive whole number"
	}
	return "a number"
}

// check returns the first mistake in a file that is to hold hooks for some events.
func (s Schema) check(d *document, ours []Event) error {
	mistakes := []error{d.expect(&d.root, Field{Key: "hooks", Kind: Object})}
	if s.Strict {
		mistakes = append(mistakes, d.checkUTF8(), s.checkKeys(d), d.checkUnique(&d.root), d.checkUnique(d.hooks()))
	}
	mistakes = append(mistakes, d.expect(&d.root, s.Settings...))
	for _, e := range ours {
		mistakes = append(mistakes, d.expect(d.hooks(), Field{Key: string(e.Name), Kind: List}))
	}
	for _, name := range s.VitalEvents {
		mistakes = append(mistakes, s.checkEvent(d, string(name)))
	}
	return cmp.Or(mistakes...)
}

func (d *document) checkUTF8() error {
	for at := 0; at < len(d.text); {
		r, size := utf8.DecodeRune(d.text[at:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(d.text, at, "the text is not UTF-8")
		}
		at += size
	}
	return nil
}

func (s Schema) checkKeys(d *document) error {
	allowed := []string{"hooks"}
	for _, field := range s.Settings {
		allowed = append(allowed, field.Key)
	}
	for _, m := range members(&d.root) {
		if key := textOf(&m.Name); !slices.Contains(allowed, key) {
			return d.fault(&m.Name, `%.40q is not allowed here, only "%s"`, key, strings.Join(allowed, `" and "`))
		}
	}
	return nil
}

func (d *document) checkUnique(object *hujson.Value) error {
	seen := map[string]bool{}
	for _, m := range members(object) {
		key := textOf(&m.Name)
		if seen[key] {
			return d.fault(&m.Name, "%.40q appears twice", key)
		}
		seen[key] = true
	}
	return nil
}

func (s Schema) checkEvent(d *document, name string) error {
	if stray := member(&d.root, name); s.RefusesStrayEvents && len(elements(stray)) > 0 {
		return d.fault(stray, `events belong inside "hooks"`)
	}
	mistakes := []error{d.expect(d.hooks(), Field{Key: name, Kind: s.EventKind})}
	for _, group := range elements(member(d.hooks(), name)) {
		if kindOf(&group) != Object {
			mistakes = append(mistakes, d.fault(&group, `each item of %s must be an object with a "hooks" list`, name))
		}
		mistakes = append(mistakes, d.expect(&group, s.Group...))
		for _, h := range elements(member(&group, "hooks")) {
			mistakes = append(mistakes, s.checkHandler(d, &h))
		}
		if err := cmp.Or(mistakes...); err != nil {
			return err
		}
		mistakes = nil
	}
	return cmp.Or(mistakes...)
}

func (s Schema) checkHandler(d *document, h *hujson.Value) error {
	name := textOf(member(h, "type"))
	at := slices.IndexFunc(s.HandlerTypes, func(t HandlerType) bool { return t.Name == name })
	if at < 0 {
		return d.fault(h, "%s has no hooks of type %.40q", s.Title, name)
	}
	for _, key := range s.HandlerTypes[at].Needs {
		if value := member(h, key); value == nil || kindOf(value) != String {
			return d.fault(h, "a hook of type %q needs a %q string", name, key)
		}
	}
	return d.expect(h, s.Handler...)
}

// expect checks some fields of an object.
func (d *document) expect(object *hujson.Value, fields ...Field) error {
	for _, field := range fields {
		value, key := object, ""
		for key = range strings.SplitSeq(field.Key, ".") {
			value = member(value, key)
		}
		switch {
		case value == nil && field.Required:
			return d.fault(object, "this needs %q, which must be %s", key, field.Kind.description())
		case value != nil && kindOf(value)&field.Kind == 0:
			return d.fault(value, "%q must be %s", key, field.Kind.description())
		}
	}
	return nil
}
