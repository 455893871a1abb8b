package panel

import (
	"slices"
	"strings"

	"telltale/ui/look"
)

const pageMargin = 24

// A page of the sheet is laid out from the top down.
type page struct {
	paper    piece
	controls []piece
	y        float32
	// left and right are the edges of the text.
	left, right float32
	// answers are the buttons in a bar under the page.
	answers []entry
}

func newPage(width float32) *page {
	return &page{paper: piece{area: area{width: width}}, y: 18, left: pageMargin, right: width - pageMargin}
}

func (g *page) pieces() []piece {
	g.paper.height = g.y + margin
	return append([]piece{g.paper}, g.controls...)
}

func (g *page) title(title, lead string) {
	g.paper.text(g.left, g.y+12, title, titleFont, look.Text)
	g.y = g.paper.paragraph(g.left, g.y+28, g.right-g.left, lead, smallFont, look.Soft) + margin
}

func (g *page) heading(text string) {
	g.paper.text(g.left, g.y+20, text, buttonFont, look.Faint)
	g.y += 34
}

// A remark is a paragraph under a row's title.
type remark struct {
	text string
	ink  look.Color
}

// A row is a title with remarks, between a lamp and its buttons or its switch.
type row struct {
	lamp    string
	title   string
	remarks []remark
	buttons []entry
	// toggle, if it has something to do, is shown as a switch.
	toggle entry
}

func (g *page) row(r row) {
	const padding, switchWidth = 10, 26
	top := g.y
	g.paper.box(area{g.left, top, g.right - g.left, 1}, 0, look.Separator)
	buttons, end := buttonsBefore(g.right, top+padding+4, r.buttons)
	if r.toggle.do != nil {
		end -= switchWidth
		g.paper.toggle(end, top+padding+15, r.toggle.checked)
	}
	x := g.left
	if r.lamp != "" {
		g.paper.icon(x+7, top+padding+lineHeight/2, 14, r.lamp)
		x += 24
	}
	g.y = g.paper.paragraph(x, top+padding, end-x-margin, r.title, nameFont, look.Text) + 1
	for _, each := range r.remarks {
		g.y = g.paper.paragraph(x, g.y, end-x-margin, strings.Join(strings.Fields(each.text), " "), smallFont, each.ink)
	}
	g.y += padding - 1
	if r.toggle.do != nil {
		width, height := g.right-g.left+16, g.y-top-1
		buttons = append(buttons, piece{area: area{g.left - 8, top + 1, width, height}, glow: area{0, 0, width, height}, onTap: r.toggle.do})
	}
	g.controls = append(g.controls, buttons...)
}

// switches sets small switches in a grid. It keeps clear of the right edge, where
// the second half of a double click on the last page's button would land.
func (g *page) switches(entries ...entry) {
	const columns, width, height = 3, 160, 28
	for line := range slices.Chunk(entries, columns) {
		for i, e := range line {
			face := area{0, 0, width, height}
			cell := piece{area: area{g.left - 8 + float32(i)*width, g.y, width, height}, glow: face, onTap: e.do}
			cell.toggle(8, height/2, e.checked)
			cell.text(42, height/2, e.label, nameFont, look.Text)
			g.controls = append(g.controls, cell)
		}
		g.y += height
	}
}

// diff shows a unified diff in a well. A file that is one huge line, or is changed all over, is cut short.
func (g *page) diff(text string) {
	const padding, mostLines, longestLine = 10, 400, 3000
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\t", "  ")), "\n")
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "… and more; 'telltale install --dry-run' shows it all")
	}
	var words drawing
	bottom := g.y + padding
	for _, line := range lines {
		if len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "…"
		}
		in := look.Soft
		if strings.HasPrefix(line, "+") {
			in = look.Good
		} else if strings.HasPrefix(line, "-") {
			in = look.Bad
		}
		bottom = words.paragraph(g.left+padding, bottom, g.right-g.left-2*padding, line, codeFont, in)
	}
	g.paper.box(area{g.left, g.y, g.right - g.left, bottom + padding - g.y}, 6, look.Well)
	g.paper.drawing = append(g.paper.drawing, words...)
	g.y = bottom + padding
}
