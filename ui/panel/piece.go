package panel

import (
	"slices"

	"telltale/ui/look"
	"telltale/ui/native"
)

// A piece is a part of a window: what it looks like, and what the pointer does there.
// The rows, the card and the menus are all lists of pieces, made afresh from each view.
type piece struct {
	area
	drawing
	// glow is the part that lights up under the pointer.
	glow    area
	onTap   func()
	onMenu  func()
	onHover func(over bool)
}

// backdrop is the paper and the edge of a floating window.
func backdrop(width, height float32) piece {
	p := piece{area: area{0, 0, width, height}}
	p.box(area{-2, -2, width + 4, height + 4}, 0, look.Edge)
	p.box(area{1, 1, width - 2, height - 2}, native.CornerRadius-1, look.Background)
	return p
}

const buttonHeight = 22

// button draws an entry. A checked one stands out, as the chosen or the usual one.
func button(x, y float32, e entry) piece {
	const padding = 10
	face := area{0, 0, float32(int(buttonFont.width(e.label))) + 2*padding, buttonHeight}
	p := piece{area: area{x, y, face.width, face.height}, glow: face, onTap: e.do}
	paper, text := look.Button, look.Text
	if e.do == nil {
		p.glow, text = area{}, look.Faint
	} else if e.checked {
		paper, text = look.Accent, look.OnAccent
	}
	p.box(face, 6, paper)
	p.text(padding, buttonHeight/2, e.label, buttonFont, text)
	return p
}

// buttonsBefore lines buttons up so that the last ends at x, and returns where the first starts.
func buttonsBefore(x, y float32, entries []entry) ([]piece, float32) {
	var pieces []piece
	for _, e := range slices.Backward(entries) {
		b := button(0, y, e)
		b.x = x - b.width
		x = b.x - 6
		pieces = append(pieces, b)
	}
	return pieces, x
}
