package panel

import (
	"errors"
	"strconv"

	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/ui/alert"
	"telltale/ui/focus"
	"telltale/ui/look"
)

func (p *Panel) checks(g *page) {
	g.title("Checks", "These run in the hooks, so they need them installed. A change applies at once.")
	p.switchRow(g, "guard", "Guard")
	p.textRow(g, "guard_allow", "Allowed rules")
	p.switchRow(g, "secret_scan", "Secret scan")
	p.switchRow(g, "reports", "Evidence reports")
	var choices []entry
	for _, choice := range []home.Notice{home.NoticeClaims, home.NoticeAlways, home.NoticeNever} {
		choices = append(choices, entry{
			label: textutil.Capitalised(string(choice)), checked: choice == p.view.Settings.ReportNotice,
			do: func() { p.changeSettings(func(s *home.Settings) { s.ReportNotice = choice }) },
		})
	}
	g.row(row{title: "Report notice", remarks: help(p.setting("report_notice")), buttons: choices})
	p.switchRow(g, "receipt_gate", "Receipt gate")
	p.switchRow(g, "brief", "Session brief")
}

func (p *Panel) general(g *page) {
	g.title("General", "A change applies at once. 'telltale config' reads and sets the same settings.")
	p.switchRow(g, "private", "Private mode")
	p.switchRow(g, "alerts", "Notifications")
	p.switchRow(g, "alert_on_done", "Notify when done")
	p.switchRow(g, "show_headless", "Headless runs")
	p.switchRow(g, "start_at_login", "Start at login")
	for _, agent := range p.agents {
		if name := agent.Homes.More.Name; name != "" {
			p.textRow(g, name, agent.Title+" homes")
		}
	}
	p.textRow(g, "listen", "Loopback address")
	p.switchRow(g, "show_empty_rows", "Empty rows")
	p.switchRow(g, "seen_by_looking", "Looking is seeing")
	p.textRow(g, "alert_command", "Alert command")
	p.textRow(g, "hot_key", "Hot key")
	p.permissionRows(g)
}

// setting looks up a name that is written in this package, and a test draws them all.
func (p *Panel) setting(name string) home.Key {
	key, err := home.FindKey(name, p.agents.Keys()...)
	if err != nil {
		panic(err)
	}
	return key
}

func help(key home.Key) []remark { return []remark{{textutil.Capitalised(key.Help), look.Soft}} }

// set checks a typed value at once, and then saves it.
func (p *Panel) set(key home.Key, value string) error {
	if err := key.Set(new(home.Defaults()), value); err != nil {
		return err
	}
	p.changeSettings(func(s *home.Settings) { _ = key.Set(s, value) })
	return nil
}

func (p *Panel) switchFor(name, title string) entry {
	key := p.setting(name)
	on := key.Get(p.view.Settings) == "true"
	return entry{label: title, checked: on, do: func() {
		_ = p.set(key, strconv.FormatBool(!on)) // A switch takes either.
		if name == "alerts" && !on && !p.demo {
			p.background("Notifications are not allowed", p.requestAlerts)
		}
	}}
}

func (p *Panel) switchRow(g *page, name, title string) {
	g.row(row{title: title, remarks: help(p.setting(name)), toggle: p.switchFor(name, title)})
}

func (p *Panel) requestAlerts() error {
	if !alert.RequestPermission(p.ctx) {
		return errors.New("allow them for Telltale in System Settings, under Notifications")
	}
	return nil
}

func (p *Panel) textRow(g *page, name, title string) {
	key := p.setting(name)
	value := key.Get(p.view.Settings)
	edit := entry{label: "Edit…"}
	if !p.view.Board.Private {
		hint := textutil.Capitalised(key.Help) + ", with commas between."
		if name == "listen" {
			hint = "An address such as 127.0.0.1:7411, or off."
		}
		edit.do = func() {
			p.ask(question{title: title, hint: hint, answer: value, verb: "Save", accept: func(typed string) error { return p.set(key, typed) }})
		}
	}
	g.row(row{title: title, remarks: append(help(key), p.discreet(textutil.OneLine(value), look.Text)), buttons: []entry{edit}})
}

// permissionRows lists what a click needs from macOS. Linux asks for nothing.
func (p *Panel) permissionRows(g *page) {
	for _, permission := range focus.Permissions() {
		allow := entry{label: "Allowed"}
		if !p.sheet.found.granted[permission] {
			allow = entry{label: "Allow…", do: p.thenSurvey("Could not ask for the permission", func() error { return permission.Request(p.ctx) })}
		}
		g.row(row{title: string(permission), remarks: []remark{{textutil.Capitalised(permission.Purpose()), look.Soft}}, buttons: []entry{allow}})
	}
}
