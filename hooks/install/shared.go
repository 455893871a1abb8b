package install

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"telltale/hooks/event"
	"telltale/sessions"
)

const byteOrderMark = "\uFEFF"

// SharedFile is the Format of a JSON file that is the user's, with a list of hooks for each event:
//
//	{"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "…"}]}]}}
type SharedFile struct {
	// Events are those that get a hook of ours, in the order that they are written.
	Events []Event
	Schema Schema
	// ReadsByteOrderMark is set if the agent accepts a file that starts with one.
	ReadsByteOrderMark bool
}

// Event is one of an agent's hook events.
type Event struct {
	Name event.Name
	// Timeout is in seconds.
	Timeout float64
	// Since is the first version that has the event. An older one ignores the entry.
	Since sessions.Version
}

// Entries implements Format.
func (s SharedFile) Entries(file []byte, hook Command) ([]Entry, error) {
	d, err := parseDocument(file)
	if err != nil {
		return nil, err
	}
	ours, _ := d.entries(hook)
	for i, entry := range ours {
		if at := slices.IndexFunc(s.Events, func(e Event) bool { return e.Name == entry.Event }); at >= 0 {
			ours[i].Since = s.Events[at].Since
		}
	}
	return ours, nil
}

// Add implements Format.
func (s SharedFile) Add(file []byte, hook Command) (Edit, error) {
	d, err := parseDocument(file)
	if err != nil {
		return Edit{}, err
	}
	if err := s.Schema.check(d, s.Events); err != nil {
		return Edit{}, err
	}
	edit := s.edit(file, d, hook, func() {
		if d.hooks() == nil {
			d.addMember(&d.root, 0, "hooks", struct{}{})
		}
		for _, e := range s.Events {
			d.addHook(e, hook)
		}
	})
	edit.Defect = "some entries are missing, doubled, or run another copy of Telltale"
	if bytes.Equal(d.root.Pack(), d.text) {
		edit.Defect = "the agent cannot read a file that starts with a byte order mark"
	}
	return edit, nil
}

// Remove implements Format. Each container that held nothing but our hooks goes with them.
func (s SharedFile) Remove(file []byte, hook Command) (Edit, error) {
	d, err := parseDocument(file)
	if err != nil {
		return Edit{}, err
	}
	isOurs := func(value *hujson.Value) bool { return readHandler(value).runs(hook) }
	edit := s.edit(file, d, hook, func() {
		hooks := d.hooks()
		emptied := prune(hooks, func(list *hujson.Value) bool { return pruneHandlers(list, isOurs) })
		if emptied {
			prune(&d.root, func(value *hujson.Value) bool { return value == hooks })
		}
	})
	edit.Bare = len(members(&d.root)) == 0
	return edit, nil
}

// Masked implements Format.
func (SharedFile) Masked(file []byte) string {
	d, err := parseDocument(file)
	if err != nil || len(file) == 0 {
		return ""
	}
	// These hold credentials of every shape, so no pattern is trusted to find them.
	for value := range d.root.All() {
		for _, key := range []string{"env", "headers"} {
			variables := members(member(value, key))
			for n := range variables {
				variables[n].Value.Value = hujson.String("***")
			}
		}
	}
	return string(d.root.Pack())
}

// edit changes the document of a file, and encodes it as UTF-8.
func (s SharedFile) edit(file []byte, d *document, hook Command, change func()) Edit {
	_, before := d.entries(hook)
	change()
	_, after := d.entries(hook)

	edit := Edit{File: d.root.Pack()}
	if s.ReadsByteOrderMark && bytes.HasPrefix(file, []byte(byteOrderMark)) {
		edit.File = append([]byte(byteOrderMark), edit.File...)
	}
	for n, entry := range after {
		if entry.Position != before[n].Position && !slices.Contains(edit.Moved, entry.Event) {
			edit.Moved = append(edit.Moved, entry.Event)
		}
	}
	return edit
}

func (d *document) hooks() *hujson.Value { return member(&d.root, "hooks") }

// entries lists our hooks, and everyone else's.
func (d *document) entries(hook Command) (ours, others []Entry) {
	for _, list := range members(d.hooks()) {
		for g, group := range elements(&list.Value) {
			for h, value := range elements(member(&group, "hooks")) {
				entry := Entry{Position: Position{Event: event.Name(textOf(&list.Name)), GroupIndex: g, HandlerIndex: h}}
				if !readHandler(&value).runs(hook) {
					others = append(others, entry)
					continue
				}
				entry.Group, entry.Handler = group.Pack(), value.Pack()
				ours = append(ours, entry)
			}
		}
	}
	return ours, others
}

func readHandler(value *hujson.Value) handler {
	var h handler
	_ = json.Unmarshal(value.Pack(), &h) // A field of the wrong type stays empty.
	return h
}

// addHook leaves an event with exactly one entry of ours. A new one goes last and an outdated one is
// replaced where it stands, since an agent's approval of everyone's hooks may depend on position.
func (d *document) addHook(e Event, hook Command) {
	wanted := handler{Type: "command", Command: hook.Line(), Timeout: e.Timeout}
	list := member(d.hooks(), string(e.Name))
	if list == nil {
		d.addMember(d.hooks(), 1, string(e.Name), []group{{Hooks: []handler{wanted}}})
		return
	}
	found := false
	pruneHandlers(list, func(value *hujson.Value) (drop bool) {
		present := readHandler(value)
		switch {
		case !present.runs(hook):
			return false
		case found:
			return true
		case present.Command != wanted.Command:
			value.Value = d.render(wanted, value.BeforeExtra)
		}
		found = true
		return false
	})
	if !found {
		d.addElement(list, 2, group{Hooks: []handler{wanted}})
	}
}

func pruneHandlers(list *hujson.Value, drop func(*hujson.Value) bool) (emptied bool) {
	return prune(list, func(group *hujson.Value) bool { return prune(member(group, "hooks"), drop) })
}
