package settings

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"telltale/ui/look"
)

const (
	pageMargin  = 22
	sectionGap  = 18
	rowMargin   = 12
	rowPadding  = 9
	controlGap  = 8
	lampSize    = 16
	appIconSize = 64
)

// A painter lays one screen out. It uses up the slots, which are in the order of the screen's controls.
type painter struct {
	slots []*slot
}

func (p *painter) body(s screen) fyne.CanvasObject {
	parts := []fyne.CanvasObject{header(s)}
	for _, section := range s.sections {
		if len(section.rows) > 0 {
			parts = append(parts, p.section(section))
		}
	}
	return inset(column(sectionGap, parts...), pageMargin, sectionGap)
}

func titleStyle() widget.RichTextStyle {
	return widget.RichTextStyle{SizeName: theme.SizeNameSubHeadingText, TextStyle: fyne.TextStyle{Bold: true}}
}

func header(s screen) fyne.CanvasObject {
	words := column(4, paragraph(s.title, titleStyle()))
	if s.lead != "" {
		words.Add(paragraph(s.lead, widget.RichTextStyle{ColorName: look.Soft}))
	}
	if s.icon == "" {
		return words
	}
	return beside(container.NewCenter(look.NewIcon(s.icon, appIconSize)), words, nil)
}

func (p *painter) section(s section) fyne.CanvasObject {
	rows := column(0)
	for group := range slices.Chunk(s.rows, max(s.columns, 1)) {
		if len(rows.Objects) > 0 {
			rows.Add(inset(widget.NewSeparator(), rowMargin, 0))
		}
		cells := container.NewGridWithColumns(max(s.columns, 1))
		for _, r := range group {
			cells.Add(column(0, p.row(r))) // Neighbours of unequal height line up at the top.
		}
		rows.Add(cells)
	}
	card := container.NewStack(newCard(), rows)

	above := column(3)
	if s.heading != "" {
		above.Add(paragraph(s.heading, widget.RichTextStyle{TextStyle: fyne.TextStyle{Bold: true}}))
	}
	if s.note != "" {
		above.Add(smallText(soft(s.note)))
	}
	if len(above.Objects) == 0 {
		return card
	}
	return column(8, inset(above, 2, 0), card)
}

func (p *painter) row(r row) fyne.CanvasObject {
	style, iconSize := widget.RichTextStyle{ColorName: cmp.Or(r.titleColor, look.Text)}, float32(lampSize)
	if r.large {
		style, iconSize = titleStyle(), appIconSize
	}
	words := column(2)
	if r.title != "" {
		words.Add(paragraph(r.title, style))
	}
	for _, l := range r.lines {
		if l.text != "" {
			words.Add(smallText(l))
		}
	}
	var icon, controls fyne.CanvasObject
	if r.icon != "" {
		icon = column(0, container.NewCenter(look.NewIcon(r.icon, iconSize))) // Beside the title.
	}
	if len(r.controls) > 0 {
		controls = p.controls(len(r.controls))
	}
	return inset(beside(icon, words, controls), rowMargin, rowPadding)
}

func (p *painter) controls(count int) *fyne.Container {
	controls := container.New(layout.NewCustomPaddedHBoxLayout(controlGap))
	for _, s := range p.slots[:count] {
		controls.Add(s.frame)
	}
	p.slots = p.slots[count:]
	return controls
}

// answers is the bar under a dialog. Call it after body.
func (p *painter) answers(s screen) []fyne.CanvasObject {
	buttons := container.NewBorder(nil, nil, nil, p.controls(len(s.answers)))
	return []fyne.CanvasObject{column(0, widget.NewSeparator(), inset(buttons, pageMargin, rowMargin))}
}

func smallText(l line) fyne.CanvasObject {
	return paragraph(l.text, widget.RichTextStyle{
		ColorName: l.color,
		SizeName:  theme.SizeNameCaptionText,
		TextStyle: fyne.TextStyle{Monospace: l.code},
	})
}

// paragraph is wrapped text, without the margin that Fyne puts around it.
func paragraph(text string, style widget.RichTextStyle) fyne.CanvasObject {
	label := widget.NewRichText(&widget.TextSegment{Text: text, Style: style})
	label.Wrapping = fyne.TextWrapWord
	margin := theme.InnerPadding()
	return inset(label, -margin, -margin)
}

// beside centres words vertically between two objects, either of which may be nil.
func beside(left, words, right fyne.CanvasObject) fyne.CanvasObject {
	var gapLeft, gapRight float32
	if left != nil {
		gapLeft = 6
	}
	if right != nil {
		gapRight = 12
	}
	centred := column(0, layout.NewSpacer(), words, layout.NewSpacer())
	middle := container.New(layout.NewCustomPaddedLayout(0, 0, gapLeft, gapRight), centred)
	return container.NewBorder(nil, nil, left, right, middle)
}

func column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

func inset(object fyne.CanvasObject, horizontal, vertical float32) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}
