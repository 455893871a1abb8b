package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Key is one setting as people read and type it.
type Key struct {
	Name string
	Help string
	// field points into a Settings: a *bool, *[]string, *Notice or, for listen, *string.
	field func(*Settings) any
}

// Keys lists every setting.
func Keys() []Key {
	return []Key{
		{"private", "show only lamps, surfaces and counts", func(s *Settings) any { return &s.Private }},
		{"alerts", "notify when a session needs you", func(s *Settings) any { return &s.Alerts }},
		{"alert_on_done", "also notify when a session is done", func(s *Settings) any { return &s.AlertOnDone }},
		{"show_headless", "list claude -p and codex exec runs", func(s *Settings) any { return &s.ShowHeadless }},
		{"start_at_login", "open the panel when you log in", func(s *Settings) any { return &s.StartAtLogin }},
		{"claude_homes", "more Claude Code homes to watch", func(s *Settings) any { return &s.ClaudeHomes }},
		{"codex_homes", "more Codex homes to watch", func(s *Settings) any { return &s.CodexHomes }},
		{"listen", "also serve the route on this loopback address", func(s *Settings) any { return &s.Listen }},
		{"guard", "stop destructive commands", func(s *Settings) any { return &s.Guard }},
		{"guard_allow", "guard rules to let through, by id", func(s *Settings) any { return &s.GuardAllow }},
		{"secret_scan", "warn the agent when it writes a secret", func(s *Settings) any { return &s.SecretScan }},
		{"reports", "write an evidence report after each turn", func(s *Settings) any { return &s.Reports }},
		{"report_notice", "mention a report: claims, always or never", func(s *Settings) any { return &s.ReportNotice }},
		{"receipt_gate", "ask for a receipt after edits", func(s *Settings) any { return &s.ReceiptGate }},
		{"brief", "give agents working rules, and remember yours", func(s *Settings) any { return &s.Brief }},
	}
}

// FindKey looks a setting up by its name.
func FindKey(name string) (Key, error) {
	var names []string
	for _, key := range Keys() {
		if key.Name == name {
			return key, nil
		}
		names = append(names, key.Name)
	}
	return Key{}, fmt.Errorf("there is no setting %q; the settings are %s", name, strings.Join(names, ", "))
}

// Get writes the setting's value in a form that Set accepts.
func (k Key) Get(s Settings) string {
	switch field := k.field(&s).(type) {
	case *bool:
		return strconv.FormatBool(*field)
	case *[]string:
		if slices.ContainsFunc(*field, func(item string) bool { return strings.Contains(item, ",") }) {
			return string(k.encode(s))
		}
		return strings.Join(*field, ",")
	case *Notice:
		return string(*field)
	default:
		if s.Listen == "" {
			return "off"
		}
		return s.Listen
	}
}

// Set parses a value as a person types it. A list is comma-separated, or a JSON array.
func (k Key) Set(s *Settings, value string) (err error) {
	value = strings.TrimSpace(value)
	switch field := k.field(s).(type) {
	case *bool:
		*field, err = parseSwitch(value)
	case *[]string:
		*field, err = parseList(value)
	case *Notice:
		*field, err = parseNotice(value)
	case *string:
		*field, err = ParseListen(value)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be %q: %w", k.Name, value, err)
	}
	return nil
}

func (k Key) encode(s Settings) []byte {
	if list, ok := k.field(&s).(*[]string); ok && *list == nil {
		return []byte("[]")
	}
	text, _ := json.Marshal(k.field(&s)) // Booleans and strings always encode.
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
