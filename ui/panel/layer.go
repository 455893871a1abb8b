package panel

import (
	"slices"

	"telltale/ui/look"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// A layer shows pieces, later ones on top. It keeps its widgets, so that a hover or a press outlives a change.
type layer struct {
	*fyne.Container
	// drag is nil where dragging moves nothing.
	drag   *drag
	extent fyne.Size
}

func newLayer(drag *drag) *layer {
	l := &layer{drag: drag}
	l.Container = container.New((*layerLayout)(l))
	return l
}

// layerLayout leaves the pieces where they are, and tells a scroller how far they reach.
type layerLayout layer

func (*layerLayout) Layout([]fyne.CanvasObject, fyne.Size)   {}
func (l *layerLayout) MinSize([]fyne.CanvasObject) fyne.Size { return l.extent }

func (l *layer) set(pieces []piece) {
	if len(pieces) != len(l.Objects) {
		l.Objects = l.Objects[:min(len(pieces), len(l.Objects))]
		defer canvas.Refresh(l.Container)
	}
	l.extent = fyne.Size{}
	for i, p := range pieces {
		if i == len(l.Objects) {
			c := &control{drag: l.drag}
			c.ExtendBaseWidget(c)
			l.Objects = append(l.Objects, c)
		}
		l.Objects[i].(*control).set(p)
		l.extent = l.extent.Max(fyne.NewSize(p.x+p.width, p.y+p.height))
	}
}

// setIn is set, for a layer that scrolls.
func (l *layer) setIn(scroll *container.Scroll, pieces []piece) {
	before := l.extent
	l.set(pieces)
	if l.extent != before {
		scroll.Refresh()
	}
}

// control is the widget that shows one piece.
type control struct {
	widget.BaseWidget
	piece   piece
	drag    *drag
	hovered bool
	// travel is how far the pointer has moved since it was pressed.
	travel float32
}

func (c *control) set(p piece) {
	old := c.piece
	c.piece = p
	if p.area != old.area {
		c.hovered = false // It may have left the pointer, which Fyne learns only when that moves.
		p.fill(c)
	}
	if p.area != old.area || p.glow != old.glow || !slices.Equal(p.drawing, old.drawing) {
		c.Refresh()
	}
}

func (c *control) Tapped(*fyne.PointEvent)          { call(c.piece.onTap) }
func (c *control) TappedSecondary(*fyne.PointEvent) { call(c.piece.onMenu) }
func (c *control) MouseIn(*desktop.MouseEvent)      { c.hover(true) }
func (c *control) MouseOut()                        { c.hover(false) }

func (c *control) MouseMoved(*desktop.MouseEvent) {
	if !c.hovered {
		c.hover(true)
	}
}

func (c *control) hover(over bool) {
	c.hovered = over
	if c.piece.glow != (area{}) {
		c.Refresh()
	}
	if c.piece.onHover != nil {
		c.piece.onHover(over)
	}
}

// clickSlop is how far a click may slip. Fyne alone would take two pixels for a drag.
const clickSlop = 6

func (c *control) Dragged(e *fyne.DragEvent) {
	if c.travel == 0 && c.drag != nil {
		c.drag.grab(e.AbsolutePosition.Subtract(e.Dragged))
	}
	c.travel += max(e.Dragged.DX, -e.Dragged.DX, e.Dragged.DY, -e.Dragged.DY)
	if c.travel > clickSlop && c.drag != nil {
		c.drag.follow()
	}
}

func (c *control) DragEnd() {
	slipped := c.travel <= clickSlop
	c.travel = 0
	if slipped {
		call(c.piece.onTap)
	} else if c.drag != nil {
		c.drag.drop()
	}
}

func call(handler func()) {
	if handler != nil {
		handler()
	}
}

func (c *control) CreateRenderer() fyne.WidgetRenderer {
	r := &controlRenderer{control: c}
	r.build()
	return r
}

type controlRenderer struct {
	control *control
	objects []fyne.CanvasObject
}

func (r *controlRenderer) build() {
	r.objects = nil
	for _, m := range r.control.piece.drawing {
		r.objects = append(r.objects, m.object())
	}
	if glow := r.control.piece.glow; r.control.hovered && glow != (area{}) {
		r.objects = append(r.objects, boxMark{glow, 6, look.Hover}.object())
	}
}

func (r *controlRenderer) Refresh() {
	r.build()
	canvas.Refresh(r.control)
}

func (r *controlRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *controlRenderer) MinSize() fyne.Size           { return r.control.piece.size() }
func (*controlRenderer) Layout(fyne.Size)               {}
func (*controlRenderer) Destroy()                       {}
