package install

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"telltale/hooks/event"
	"telltale/sessions"
)

// validate finds what would make the agent ignore the whole file, our entries with it.
func (d *document) validate(agent sessions.Agent) error {
	faults := []error{d.expect(&d.root, "hooks", jsonObject)}
	if agent == sessions.Codex {
		faults = append(faults, d.validateForCodex())
	} else {
		faults = append(faults, d.validateForClaude())
	}
	for _, name := range events(agent) {
		faults = append(faults, d.expect(d.hooks(), string(name), jsonArray))
	}
	for _, name := range vitalEvents(agent) {
		faults = append(faults, d.validateEvent(agent, name))
	}
	return cmp.Or(faults...)
}

// vitalEvents lists those in which one bad handler costs the whole file. Claude Code skips a bad one in any other.
func vitalEvents(agent sessions.Agent) []event.Name {
	if agent == sessions.Claude {
		return []event.Name{event.PreToolUse, event.PermissionRequest}
	}
	return append(events(agent), "PreCompact", "PostCompact", "PreModelRequest", "PostModelRequest")
}

// validateForClaude knows the settings that people write by hand. Any one of the wrong type costs the whole file.
func (d *document) validateForClaude() error {
	if stray := cmp.Or(member(&d.root, "PreToolUse"), member(&d.root, "PermissionRequest")); len(elements(stray)) > 0 {
		return d.fault(stray, `events belong inside "hooks"`)
	}
	return cmp.Or(
		d.expect(&d.root, "env permissions statusLine sandbox enabledPlugins", jsonObject),
		d.expect(&d.root, "model apiKeyHelper", jsonString),
		d.expect(&d.root, "disableAllHooks includeCoAuthoredBy", jsonTrue, jsonFalse),
		d.expect(&d.root, "cleanupPeriodDays", jsonNumber),
		d.expect(member(&d.root, "permissions"), "allow ask deny", jsonArray),
	)
}

func (d *document) validateForCodex() error {
	for at := 0; at < len(d.text); {
		r, size := utf8.DecodeRune(d.text[at:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(d.text, at, "the text is not UTF-8")
		}
		at += size
	}
	for _, m := range members(&d.root) {
		if key := textOf(&m.Name); key != "hooks" && key != "description" {
			return d.fault(&m.Name, `%.40q is not allowed here, only "hooks" and "description"`, key)
		}
	}
	for _, object := range []*hujson.Value{&d.root, d.hooks()} {
		seen := map[string]bool{}
		for _, m := range members(object) {
			if seen[textOf(&m.Name)] {
				return d.fault(&m.Name, "%.40q appears twice", textOf(&m.Name))
			}
			seen[textOf(&m.Name)] = true
		}
	}
	return d.expect(&d.root, "description", jsonString, jsonNull)
}

func (d *document) validateEvent(agent sessions.Agent, name event.Name) error {
	if err := d.expect(d.hooks(), string(name), jsonArray, nullFor(sessions.Claude, agent)); err != nil {
		return err
	}
	for _, group := range elements(member(d.hooks(), string(name))) {
		if group.Value.Kind() != jsonObject || agent == sessions.Claude && member(&group, "hooks") == nil {
			return d.fault(&group, `each item of %s must be an object with a "hooks" list`, name)
		}
		if err := cmp.Or(d.expect(&group, "hooks", jsonArray), d.expect(&group, "matcher", jsonString, nullFor(sessions.Codex, agent))); err != nil {
			return err
		}
		for _, h := range elements(member(&group, "hooks")) {
			if err := d.validateHandler(agent, &h); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *document) validateHandler(agent sessions.Agent, h *hujson.Value) error {
	kind := textOf(member(h, "type"))
	required, known := requiredKeys(agent, kind)
	if !known {
		return d.fault(h, "%s has no hooks of type %.40q", agent.Title(), kind)
	}
	for _, key := range required {
		if value := member(h, key); value == nil || value.Value.Kind() != jsonString {
			return d.fault(h, "a hook of type %q needs a %q string", kind, key)
		}
	}
	if timeout := member(h, "timeout"); timeout != nil && !validTimeout(agent, timeout) {
		return d.fault(timeout, `"timeout" must be a positive whole number of seconds`)
	}
	if agent == sessions.Codex {
		return cmp.Or(d.expect(h, "async", jsonTrue, jsonFalse), d.expect(h, "statusMessage", jsonString, jsonNull))
	}
	return cmp.Or(d.expect(h, "async once", jsonTrue, jsonFalse), d.expect(h, "statusMessage if", jsonString), d.expect(h, "args", jsonArray))
}

// nullFor is the kind of null for the agent that accepts one there, and no kind for the other.
func nullFor(lenient, agent sessions.Agent) hujson.Kind {
	if agent == lenient {
		return jsonNull
	}
	return 0
}

func requiredKeys(agent sessions.Agent, kind string) (keys []string, known bool) {
	switch kind {
	case "command":
		return []string{"command"}, true
	case "mcp_tool":
		return []string{"server", "tool"}, true
	case "http":
		return []string{"url"}, agent == sessions.Claude
	case "prompt", "agent":
		if agent == sessions.Claude {
			return []string{"prompt"}, true
		}
		return nil, true
	}
	return nil, false
}

func validTimeout(agent sessions.Agent, timeout *hujson.Value) bool {
	literal, _ := timeout.Value.(hujson.Literal)
	if agent == sessions.Claude {
		return literal.Kind() == jsonNumber && literal.Float() > 0
	}
	_, err := strconv.ParseUint(string(literal), 10, 64)
	return err == nil || literal.Kind() == jsonNull
}

// expect checks the kind of each key, in a list with spaces, that the object has. The first kind names the cure.
func (d *document) expect(object *hujson.Value, keys string, kinds ...hujson.Kind) error {
	for key := range strings.FieldsSeq(keys) {
		if value := member(object, key); value != nil && !slices.Contains(kinds, value.Value.Kind()) {
			names := map[hujson.Kind]string{jsonObject: "an object", jsonArray: "a list", jsonString: "a string", jsonNumber: "a number", jsonTrue: "true or false"}
			return d.fault(value, "%q must be %s", key, names[kinds[0]])
		}
	}
	return nil
}
