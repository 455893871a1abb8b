package panel

import (
	"cmp"
	"errors"
	"strconv"

	"telltale/hooks/brief"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/alert"
	"telltale/ui/focus"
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
			label: capitalised(string(choice)), checked: choice == p.view.Settings.ReportNotice,
			do: func() { p.changeSettings(func(s *home.Settings) { s.ReportNotice = choice }) },
		})
	}
	g.row(row{title: "Report notice", remarks: help(setting("report_notice")), buttons: choices})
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
	p.textRow(g, "claude_homes", "Claude Code homes")
	p.textRow(g, "codex_homes", "Codex homes")
	p.textRow(g, "listen", "Loopback address")
	p.permissionRows(g)
}

// setting looks up a name that is written in this package, and a test draws them all.
func setting(name string) home.Key {
	key, err := home.FindKey(name)
	if err != nil {
		panic(err)
	}
	return key
}

func help(key home.Key) []remark { return []remark{{capitalised(key.Help), inkSoft}} }

// set checks a typed value at once, and then saves it.
func (p *Panel) set(key home.Key, value string) error {
	if err := key.Set(new(home.Defaults()), value); err != nil {
		return err
	}
	p.changeSettings(func(s *home.Settings) { _ = key.Set(s, value) })
	return nil
}

func (p *Panel) switchFor(name, title string) entry {
	key := setting(name)
	on := key.Get(p.view.Settings) == "true"
	return entry{label: title, checked: on, do: func() {
		_ = p.set(key, strconv.FormatBool(!on)) // A switch takes either.
		if name == "alerts" && !on && !p.demo {
			p.background("Notifications are not allowed", p.requestAlerts)
		}
	}}
}

func (p *Panel) switchRow(g *page, name, title string) {
	g.row(row{title: title, remarks: help(setting(name)), toggle: p.switchFor(name, title)})
}

func (p *Panel) requestAlerts() error {
	if !alert.RequestPermission(p.ctx) {
		return errors.New("allow them for Telltale in System Settings, under Notifications")
	}
	return nil
}

func (p *Panel) textRow(g *page, name, title string) {
	key := setting(name)
	value := key.Get(p.view.Settings)
	edit := entry{label: "Edit…"}
	if !p.view.Board.Private {
		hint := capitalised(key.Help) + ", with commas between."
		if name == "listen" {
			hint = "An address such as 127.0.0.1:7411, or off."
		}
		edit.do = func() {
			p.ask(question{title: title, hint: hint, answer: value, verb: "Save", accept: func(typed string) error { return p.set(key, typed) }})
		}
	}
	g.row(row{title: title, remarks: append(help(key), p.discreet(sessions.OneLine(value), inkText)), buttons: []entry{edit}})
}

// permissionRows lists what a click needs from macOS. Linux asks for nothing.
func (p *Panel) permissionRows(g *page) {
	for _, permission := range focus.Permissions() {
		allow := entry{label: "Allowed"}
		if !p.sheet.found.granted[permission] {
			allow = entry{label: "Allow…", do: p.thenSurvey("Could not ask for the permission", func() error { return permission.Request(p.ctx) })}
		}
		g.row(row{title: string(permission), remarks: []remark{{capitalised(permission.Purpose()), inkSoft}}, buttons: []entry{allow}})
	}
}

func (p *Panel) rules(g *page) {
	g.title("Rules", "With the session brief on, agents are given these at the start of each session. "+
		"Add one by starting a prompt with “remember:”. Telltale proposes one when two sessions call for it.")
	p.switchRow(g, "brief", "Session brief")
	found := p.sheet.found
	switch {
	case found.rulesFault != nil:
		g.row(row{title: "The rules cannot be read", remarks: []remark{p.discreet(found.rulesFault.Error(), inkWarning)}})
	case len(found.rules) == 0:
		g.heading("No rules yet")
	case p.view.Board.Private:
		g.heading("Private mode hides the rules")
	default:
		for _, rule := range found.rules {
			g.row(p.ruleRow(rule))
		}
	}
}

func (p *Panel) ruleRow(rule brief.Rule) row {
	scope := "for " + cmp.Or(sessions.OneLine(home.Abbreviate(rule.Project)), "all projects")
	forget := entry{label: "Forget", do: p.thenSurvey("Could not forget the rule", func() error { return brief.Forget(p.home, rule.ID) })}
	if rule.Status != brief.Proposed {
		return row{title: rule.Text, remarks: []remark{{capitalised(scope), inkSoft}}, buttons: []entry{forget}}
	}
	accept := entry{label: "Accept", checked: true, do: p.thenSurvey("Could not accept the rule", func() error { return brief.Accept(p.home, rule.ID) })}
	return row{title: rule.Text, remarks: []remark{{"Proposed " + scope, inkWarning}}, buttons: []entry{forget, accept}}
}

func legend(g *page) {
	const pitch, meaningX = 25, 108
	g.title("Legend", "A row shows its most urgent session. No lamp is lit without proof.")
	for _, state := range sessions.States() {
		y := g.y + pitch/2
		g.paper.lamp(g.left+7, y, 14, state, false)
		g.paper.text(g.left+24, y, string(state), nameFont, inkText)
		g.paper.text(g.left+meaningX+24, y, state.Meaning(), smallFont, inkSoft)
		g.y += pitch
	}
	g.heading("What each surface cannot see")
	for _, surface := range sessions.Surfaces() {
		g.row(row{title: surface.Title(), remarks: []remark{{blindSpot(surface), inkSoft}}})
	}
}

func blindSpot(surface sessions.Surface) string {
	switch surface {
	case sessions.ClaudeCode:
		return "Sessions in the cloud, on another machine or started inside another session. It states no window size, so there is no context ring."
	case sessions.CodexCLI:
		return "Approvals, when Codex runs without both its shared daemon and hooks. Failure: only an error that Codex records shows, in grey."
	case sessions.ChatGPTApp:
		return "Approvals, and the guard, scan and gates, unless the app really sends hooks. It has been seen to trust them and send none."
	default:
		return "Codex's approvals without hooks. With hooks, amber lasts until the approved call ends."
	}
}
