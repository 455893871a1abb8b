package install

import (
	"encoding/json"
	"iter"
	"slices"

	"github.com/tailscale/hujson"

	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// entry is a handler in a file, anyone's, with the position by which Codex knows it.
type entry struct {
	handler
	position
	group, value *hujson.Value
}

type position struct {
	event                    event.Name
	groupIndex, handlerIndex int
}

func (d *document) hooks() *hujson.Value { return member(&d.root, "hooks") }

func (d *document) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, list := range members(d.hooks()) {
			groups := elements(&list.Value)
			for g := range groups {
				handlers := elements(member(&groups[g], "hooks"))
				for h := range handlers {
					at := position{event.Name(textOf(&list.Name)), g, h}
					if !yield(entry{readHandler(&handlers[h]), at, &groups[g], &handlers[h]}) {
						return
					}
				}
			}
		}
	}
}

func readHandler(value *hujson.Value) handler {
	var h handler
	_ = json.Unmarshal(value.Pack(), &h) // A field of the wrong type stays empty.
	return h
}

// install gives each event one entry of ours. New ones go last and outdated ones are
// replaced where they stand, since Codex's trust in everyone's hooks depends on position.
func (d *document) install(dir home.Dir, agent sessions.Agent) {
	if d.hooks() == nil {
		d.addMember(&d.root, 0, "hooks", struct{}{})
	}
	for _, name := range events(agent) {
		wanted := newHandler(dir, agent, name)
		list := member(d.hooks(), string(name))
		if list == nil {
			d.addMember(d.hooks(), 1, string(name), []group{{[]handler{wanted}}})
			continue
		}
		found := false
		pruneHandlers(list, func(value *hujson.Value) bool {
			h := readHandler(value)
			if !h.ours(agent) || found {
				return h.ours(agent)
			}
			found = true
			if h.Command != wanted.Command {
				value.Value = d.render(wanted, value.BeforeExtra)
			}
			return false
		})
		if !found {
			d.addElement(list, 2, group{[]handler{wanted}})
		}
	}
}

// remove takes out our entries, and each container that held nothing else.
func (d *document) remove(agent sessions.Agent) {
	hooks := d.hooks()
	emptied := prune(hooks, func(list *hujson.Value) bool {
		return pruneHandlers(list, func(value *hujson.Value) bool { return readHandler(value).ours(agent) })
	})
	if emptied {
		prune(&d.root, func(value *hujson.Value) bool { return value == hooks })
	}
}

func pruneHandlers(list *hujson.Value, drop func(*hujson.Value) bool) (emptied bool) {
	return prune(list, func(group *hujson.Value) bool { return prune(member(group, "hooks"), drop) })
}

func (d *document) holdsOurs(agent sessions.Agent) bool {
	return slices.ContainsFunc(slices.Collect(d.entries()), func(e entry) bool { return e.ours(agent) })
}

// foreign lists where other people's handlers stand.
func (d *document) foreign(agent sessions.Agent) []position {
	var positions []position
	for e := range d.entries() {
		if !e.ours(agent) {
			positions = append(positions, e.position)
		}
	}
	return positions
}
