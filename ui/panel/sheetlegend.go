package panel

import "telltale/sessions"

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
