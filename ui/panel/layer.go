package panel

import (
	"cmp"
	"slices"
	"strconv"

	"telltale/ui/look"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// A layer shows elements, later ones on top. It keeps each one's widget, so that a hover or a press outlives a change.
type layer struct {
	*fyne.Container
	// drag is nil where dragging moves nothing.
	drag     *drag
	controls map[string]*control
	// minSize is how far the layer reaches, for one that scrolls.
	minSize fyne.Size
}

func newLayer(drag *drag) *layer {
	l := &layer{drag: drag}
	l.Container = container.New((*layerLayout)(l))
	return l
}

// layerLayout leaves the elements where they are.
type layerLayout layer

func (*layerLayout) Layout([]fyne.CanvasObject, fyne.Size)   {}
func (l *layerLayout) MinSize([]fyne.CanvasObject) fyne.Size { return l.minSize }

func (l *layer) set(elements []element) {
	controls := make(map[string]*control, len(elements))
	objects := make([]fyne.CanvasObject, len(elements))
	for i, e := range elements {
		key := cmp.Or(e.key, strconv.Itoa(i))
		c := l.controls[key]
		if c == nil {
			c = &control{drag: l.drag}
			c.ExtendBaseWidget(c)
		}
		c.set(e)
		controls[key] = c
		objects[i] = c
	}
	l.controls = controls
	if !slices.Equal(objects, l.Objects) {
		l.Objects = objects
		canvas.Refresh(l.Container)
	}
}

// control is the widget that shows one element.
type control struct {
	widget.BaseWidget
	element element
	drag    *drag
	hovered bool
	// travel is how far the pointer has moved since it was pressed.
	travel float32
}

func (c *control) set(e element) {
	old := c.element
	c.element = e
	changed := e.hoverRect != old.hoverRect || !slices.Equal(e.drawing, old.drawing)
	if e.area != old.area {
		e.fill(c)
		// It may have left the pointer, which Fyne learns only when that moves.
		changed = changed || c.hovered
		c.hovered = false
	}
	if changed {
		c.Refresh()
	}
}

func (c *control) Tapped(*fyne.PointEvent)          { call(c.element.onTap) }
func (c *control) TappedSecondary(*fyne.PointEvent) { call(c.element.onMenu) }
func (c *control) MouseIn(*desktop.MouseEvent)      { c.hover(true) }
func (c *control) MouseOut()                        { c.hover(false) }

func (c *control) MouseMoved(*desktop.MouseEvent) {
	if !c.hovered {
		c.hover(true)
	}
}

func (c *control) hover(over bool) {
	c.hovered = over
	if c.element.hoverRect != (area{}) {
		c.Refresh()
	}
	if c.element.onHover != nil {
		c.element.onHover(over)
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
		call(c.element.onTap)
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
	for _, s := range r.control.element.drawing {
		r.objects = append(r.objects, s.object())
	}
	if hoverRect := r.control.element.hoverRect; r.control.hovered && hoverRect != (area{}) {
		r.objects = append(r.objects, boxShape{hoverRect, 6, look.Hover}.object())
	}
}

func (r *controlRenderer) Refresh() {
	r.build()
	canvas.Refresh(r.control)
}

func (r *controlRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *controlRenderer) MinSize() fyne.Size           { return r.control.element.size() }
func (*controlRenderer) Layout(fyne.Size)               {}
func (*controlRenderer) Destroy()                       {}
