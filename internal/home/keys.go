package home

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"telltale/internal/keys"

	"github.com/tidwall/gjson"
)

// off is how people read and type a text setting that is empty.
const off = "off"

// Key is one setting as people read and type it.
type Key struct {
	Name string
	Help string
	// field points at the value: a *bool, *[]string, *Notice or *string.
	// For a key that is stored in Others, it points at a copy of the default.
	field func(*Settings) any
	other bool
	// parseText checks a value that is text, and returns it as it is stored.
	parseText func(string) (string, error)
}

func ownKey(name, help string, field func(*Settings) any) Key {
	return Key{Name: name, Help: help, field: field}
}

func textKey(name, help string, parse func(string) (string, error), field func(*Settings) any) Key {
	return Key{Name: name, Help: help, field: field, parseText: parse}
}

// ListKey declares an agent's setting that holds a list.
func ListKey(name, help string) Key {
	return Key{Name: name, Help: help, other: true, field: func(*Settings) any { return new([]string) }}
}

// SwitchKey declares an agent's setting that is on or off.
func SwitchKey(name, help string, usual bool) Key {
	return Key{Name: name, Help: help, other: true, field: func(*Settings) any { return new(usual) }}
}

// Keys lists Telltale's own settings, and then the agents' settings that it is given.
func Keys(agentKeys ...Key) []Key {
	own := []Key{
		ownKey("private", "show only lamps and counts, and no names", func(s *Settings) any { return &s.Private }),
		ownKey("alerts", "notify when a session needs you", func(s *Settings) any { return &s.Alerts }),
		ownKey("alert_on_done", "also notify when a session is done", func(s *Settings) any { return &s.AlertOnDone }),
		textKey("alert_command", "run this command for each alert, with its text in the environment", parseText,
			func(s *Settings) any { return &s.AlertCommand }),
		ownKey("seen_by_looking", "mark an answer seen once you have looked at its window",
			func(s *Settings) any { return &s.SeenByLooking }),
		textKey("hot_key", "keys that go to the next session that needs you", parseHotKey,
			func(s *Settings) any { return &s.HotKey }),
		ownKey("show_headless", "list runs that a script or another agent started",
			func(s *Settings) any { return &s.ShowHeadless }),
		ownKey("show_empty_rows", "keep the panel's rows that have no sessions",
			func(s *Settings) any { return &s.ShowEmptyRows }),
		ownKey("start_at_login", "open the panel when you log in", func(s *Settings) any { return &s.StartAtLogin }),
		textKey("listen", "also answer HTTP requests for the status on this loopback address", ParseListen,
			func(s *Settings) any { return &s.Listen }),
		ownKey("guard", "stop destructive commands", func(s *Settings) any { return &s.Guard }),
		ownKey("guard_allow", "guard rules to let through, by id", func(s *Settings) any { return &s.GuardAllow }),
		ownKey("secret_scan", "warn the agent when it writes a secret", func(s *Settings) any { return &s.SecretScan }),
		ownKey("reports", "write an evidence report after each turn", func(s *Settings) any { return &s.Reports }),
		ownKey("report_notice", "mention a report: claims, always or never",
			func(s *Settings) any { return &s.ReportNotice }),
		ownKey("receipt_gate", "after edits, ask the agent to say what it changed and how it checked that",
			func(s *Settings) any { return &s.ReceiptGate }),
		ownKey("brief", "give agents working rules, and remember yours", func(s *Settings) any { return &s.Brief }),
	}
	return append(own, agentKeys...)
}

// FindKey looks a setting up by its name.
func FindKey(name string, agentKeys ...Key) (Key, error) {
	var names []string
	for _, key := range Keys(agentKeys...) {
		if key.Name == name {
			return key, nil
		}
		names = append(names, key.Name)
	}
	return Key{}, fmt.Errorf("there is no setting %q; the settings are %s", name, strings.Join(names, ", "))
}

// value points at the setting's value. A stored one that is not sound reads as the default.
func (k Key) value(s Settings) any {
	if k.field == nil {
		return nil
	}
	value := k.field(&s)
	stored := gjson.ParseBytes(s.Others[k.Name])
	if k.other && stored.Type != gjson.Null && k.parseInto(value, stored.String()) != nil {
		return k.field(&s)
	}
	return value
}

// List is the value of a setting that holds a list.
func (k Key) List(s Settings) []string {
	if list, ok := k.value(s).(*[]string); ok {
		return *list
	}
	return nil
}

// On is the value of a setting that is on or off.
func (k Key) On(s Settings) bool {
	on, ok := k.value(s).(*bool)
	return ok && *on
}

// Get writes the setting's value in a form that Set accepts.
func (k Key) Get(s Settings) string {
	switch field := k.value(s).(type) {
	case *bool:
		return strconv.FormatBool(*field)
	case *[]string:
		if slices.ContainsFunc(*field, func(item string) bool { return strings.Contains(item, ",") }) {
			return string(encode(field))
		}
		return strings.Join(*field, ",")
	case *Notice:
		return string(*field)
	case *string:
		return cmp.Or(*field, off)
	default:
		return ""
	}
}

// Set parses a value as a person types it. A list is comma-separated, or a JSON array.
func (k Key) Set(s *Settings, text string) error {
	value := k.field(s)
	if err := k.parseInto(value, text); err != nil {
		return fmt.Errorf("%s cannot be %q: %w", k.Name, strings.TrimSpace(text), err)
	}
	if k.other {
		s.setOther(k.Name, encode(value))
	} else {
		s.setOther(k.Name, nil)
	}
	return nil
}

// SetList gives a setting that holds a list its items.
func (k Key) SetList(s *Settings, items []string) error { return k.Set(s, string(encode(&items))) }

// setOther removes the key if the value is nil. It leaves the old map alone, since copies of the settings share it.
func (s *Settings) setOther(name string, value json.RawMessage) {
	others := map[string]json.RawMessage{}
	maps.Copy(others, s.Others)
	others[name] = value
	if value == nil {
		delete(others, name)
	}
	if len(others) == 0 {
		others = nil
	}
	s.Others = others
}

func (k Key) parseInto(value any, text string) (err error) {
	text = strings.TrimSpace(text)
	switch field := value.(type) {
	case *bool:
		*field, err = parseSwitch(text)
	case *[]string:
		*field, err = parseList(text)
	case *Notice:
		*field, err = parseNotice(text)
	case *string:
		*field, err = k.parseText(text)
	}
	return err
}

func encode(value any) []byte {
	if list, ok := value.(*[]string); ok && *list == nil {
		return []byte("[]")
	}
	text, _ := json.Marshal(value) // Booleans and strings always encode.
	return text
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, errors.New("use true or false")
}

func parseList(value string) ([]string, error) {
	items := strings.Split(value, ",")
	if strings.HasPrefix(value, "[") && json.Unmarshal([]byte(value), &items) != nil {
		return nil, errors.New(`use a,b or ["a", "b"]`)
	}
	var list []string
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" && value != "none" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list, nil
}

func parseText(value string) (string, error) {
	if strings.ContainsFunc(value, unicode.IsControl) {
		return "", errors.New("use one line of text, or off")
	}
	// A settings file may say false where a person would type off.
	if strings.EqualFold(value, off) || value == "false" {
		return "", nil
	}
	return value, nil
}

func parseNotice(value string) (Notice, error) {
	notice := Notice(strings.ToLower(value))
	if notice != NoticeClaims && notice != NoticeAlways && notice != NoticeNever {
		return NoticeClaims, errors.New("use claims, always or never")
	}
	return notice, nil
}

// ParseListen accepts a loopback address with a port. Off is the empty string.
func ParseListen(value string) (string, error) {
	if on, err := parseSwitch(value); value == "" || err == nil && !on {
		return "", nil
	}
	if host, port, err := net.SplitHostPort(value); err == nil && host == "localhost" {
		value = net.JoinHostPort("127.0.0.1", port)
	}
	address, err := netip.ParseAddrPort(value)
	if err != nil || !address.Addr().IsLoopback() {
		return "", errors.New("use a loopback address such as 127.0.0.1:7411, or off")
	}
	return address.String(), nil
}

func parseHotKey(value string) (string, error) {
	text, err := parseText(value)
	if err == nil && text != "" {
		_, err = keys.Parse(text)
	}
	return text, err
}
