package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"telltale/hooks/install"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/look"
)

const (
	sheetWidth   = 640
	sheetHeight  = 540
	sidebarWidth = 140
	barHeight    = 50
	// titleBar is room enough for the one that the system adds.
	titleBar = 30
)

// A pageName is a page of the settings sheet.
type pageName string

const (
	hooksPage   pageName = "Hooks"
	checksPage  pageName = "Checks"
	generalPage pageName = "General"
	rulesPage   pageName = "Rules"
	legendPage  pageName = "Legend"
	// welcomePage is the first launch's one screen. It has no place in the sidebar.
	welcomePage pageName = "Welcome"
)

// sheet is the settings window. Its window is nil while it is closed.
type sheet struct {
	window      fyne.Window
	frame, body *layer
	scroll      *container.Scroll
	height      float32

	page pageName
	// confirm, if set, takes the page's place until the user answers.
	confirm func(*page)
	found   findings
	// surveys counts the looks at the machine, so that a slow one cannot overwrite a later one.
	surveys int
	// results is what came of the last install or removal for each agent, and under "" of removing everything.
	results map[sessions.Agent]notice
	removal *install.Removal
}

func (p *Panel) showSheet(name pageName) {
	s := &p.sheet
	if s.window != nil {
		s.window.RequestFocus()
		p.turnTo(name, nil)
		return
	}
	s.frame, s.body, s.results = newLayer(nil), newLayer(nil), map[sessions.Agent]notice{}
	s.scroll = container.NewVScroll(s.body.Container)
	s.page, s.confirm = name, nil
	s.height = min(sheetHeight, p.window.Room()-titleBar)
	p.layOutSheet()
	s.window = openWindow("Telltale Settings", container.NewWithoutLayout(s.frame.Container, s.scroll), func() { s.window = nil })
	s.window.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == fyne.KeyEscape {
			p.back()
		}
	})
	p.survey()
}

func (p *Panel) turnTo(name pageName, confirm func(*page)) {
	p.sheet.page, p.sheet.confirm = name, confirm
	p.refresh()
	p.sheet.scroll.ScrollToTop()
}

// back leaves a confirmation, or else the sheet.
func (p *Panel) back() {
	if p.sheet.confirm != nil {
		p.turnTo(p.sheet.page, nil)
	} else if p.sheet.window != nil {
		p.sheet.window.Close()
	}
}

func (p *Panel) refreshSheet() {
	if p.sheet.window != nil {
		p.layOutSheet()
	}
}

func (p *Panel) layOutSheet() {
	s := &p.sheet
	frame := []piece{{area: area{0, 0, sheetWidth, s.height}}}
	body := area{0, 0, sheetWidth, s.height}
	if s.page != welcomePage && s.confirm == nil {
		frame = append(frame, p.sidebar()...)
		body.x, body.width = sidebarWidth, sheetWidth-sidebarWidth
	}
	g := newPage(body.width)
	p.fill(g)
	if len(g.answers) > 0 {
		body.height -= barHeight
		frame[0].box(area{0, body.height, sheetWidth, 1}, 0, look.Separator)
		buttons, _ := buttonsBefore(sheetWidth-pageMargin, body.height+(barHeight-buttonHeight)/2, g.answers)
		frame = append(frame, buttons...)
	}
	s.frame.set(frame)
	s.body.setIn(s.scroll, g.pieces())
	body.fill(s.scroll)
}

func (p *Panel) fill(g *page) {
	if p.sheet.confirm != nil {
		p.sheet.confirm(g)
		return
	}
	map[pageName]func(*page){
		hooksPage: p.hooks, checksPage: p.checks, generalPage: p.general,
		rulesPage: p.rules, legendPage: p.legend, welcomePage: p.welcome,
	}[p.sheet.page](g)
}

func (p *Panel) sidebar() []piece {
	const x, top, height = 10, 16, 28
	paper := piece{area: area{0, 0, sidebarWidth, p.sheet.height}}
	paper.box(paper.area, 0, look.Well)
	pieces := []piece{paper}
	for i, name := range []pageName{hooksPage, checksPage, generalPage, rulesPage, legendPage} {
		face := area{0, 0, sidebarWidth - 2*x, height}
		tab := piece{area: area{x, top + float32(i)*(height+2), face.width, height}, glow: face, onTap: func() { p.turnTo(name, nil) }}
		text := look.Text
		if name == p.sheet.page {
			tab.box(face, 6, look.Accent)
			tab.glow, text = area{}, look.OnAccent
		}
		tab.text(margin, height/2, string(name), nameFont, text)
		pieces = append(pieces, tab)
	}
	return pieces
}

func (p *Panel) welcome(g *page) {
	g.title("Welcome to Telltale",
		"The panel already follows your sessions. Everything here is optional, and is in Settings too.")
	g.heading("Hooks, for approvals, the guard and evidence reports")
	p.agentRows(g)
	g.heading("On this computer")
	p.switchRow(g, "alerts", "Notifications")
	p.permissionRows(g)
	p.switchRow(g, "start_at_login", "Start at login")
	g.answers = []entry{{label: "Done", checked: true, do: p.back}}
}

// sheetWindow is the sheet as the app sees it.
type sheetWindow struct{ p *Panel }

func (w sheetWindow) Open()                     { w.p.showSheet(hooksPage) }
func (w sheetWindow) Welcome()                  { w.p.showSheet(welcomePage) }
func (w sheetWindow) Foreground()               { w.p.surveyAfresh() }
func (w sheetWindow) Removal() *install.Removal { return w.p.sheet.removal }

func (w sheetWindow) Update(view api.View) {
	if view.Board.Private != w.p.view.Board.Private {
		w.p.closeQuestion()
	}
	if view.Troubled != w.p.view.Troubled {
		w.p.survey()
	}
}

func (p *Panel) agentTitle(id sessions.Agent) string {
	agent, _ := p.agents.Find(id)
	return agent.Title
}
