package panel

import (
	"telltale/sessions"
	"telltale/ui/look"
)

func (p *Panel) legend(g *page) {
	const pitch, meaningX = 25, 108
	g.title("Legend", "A row shows its most urgent session. No lamp is lit without proof.")
	for _, state := range sessions.States() {
		y := g.y + pitch/2
		g.paper.lamp(g.left+7, y, 14, state, false)
		g.paper.text(g.left+24, y, string(state), nameFont, look.Text)
		g.paper.text(g.left+meaningX+24, y, sessions.Lamp(state).Meaning(), smallFont, look.Soft)
		g.y += pitch
	}
	g.heading("What each surface cannot see")
	for _, agent := range p.agents {
		for _, surface := range agent.Surfaces {
			if surface.Blind != "" {
				g.row(row{title: surface.Title, remarks: []remark{{surface.Blind, look.Soft}}})
			}
		}
	}
}
