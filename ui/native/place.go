package native

import "image"

// gap is the space kept from a screen's corner or a neighbouring window.
const gap = 8

// A Placement picks the top left corner for a window of the given size, in screen
// coordinates. Screens are work areas, the primary first; there is at least one.
type Placement func(size image.Point, screens []image.Rectangle) image.Point

// BelowAlerts is at the right edge of the primary screen, clear of the corner where notifications appear.
func BelowAlerts(size image.Point, screens []image.Rectangle) image.Point {
	// Measured by the window's width, the room for two notifications grows with the screen's scale.
	room := size.X * 9 / 16
	return clamp(image.Pt(screens[0].Max.X-size.X-gap, screens[0].Min.Y+room), size, screens[0])
}

// At is the nearest place to corner that leaves the whole window on one screen.
func At(corner image.Point) Placement {
	return func(size image.Point, screens []image.Rectangle) image.Point {
		return clamp(corner, size, nearest(corner.Add(image.Pt(size.X/2, 0)), screens))
	}
}

// Beside is level with the top of a neighbour: on its left, or on its right if there is no room.
func Beside(neighbour image.Rectangle) Placement {
	return func(size image.Point, screens []image.Rectangle) image.Point {
		screen := nearest(neighbour.Min, screens)
		corner := neighbour.Min.Sub(image.Pt(size.X+gap, 0))
		if corner.X < screen.Min.X {
			corner.X = neighbour.Max.X + gap
		}
		return clamp(corner, size, screen)
	}
}

// Under hangs a menu from the pointer, or stands it there if there is no room below. The menu's edge
// is under the pointer, so that it hears of the pointer's leaving and a second click chooses nothing.
func Under(pointer image.Point) Placement {
	overlap := image.Pt(12, 3)
	return func(size image.Point, screens []image.Rectangle) image.Point {
		screen, corner := nearest(pointer, screens), pointer.Sub(overlap)
		if corner.Y+size.Y > screen.Max.Y {
			corner.Y = pointer.Y + overlap.Y - size.Y
		}
		return clamp(corner, size, screen)
	}
}

func clamp(corner, size image.Point, screen image.Rectangle) image.Point {
	return image.Pt(
		max(screen.Min.X, min(corner.X, screen.Max.X-size.X)),
		max(screen.Min.Y, min(corner.Y, screen.Max.Y-size.Y)),
	)
}

func nearest(point image.Point, screens []image.Rectangle) image.Rectangle {
	best := screens[0]
	for _, screen := range screens[1:] {
		if distance(point, screen) < distance(point, best) {
			best = screen
		}
	}
	return best
}

func distance(point image.Point, screen image.Rectangle) int {
	return max(screen.Min.X-point.X, point.X-screen.Max.X+1, 0) + max(screen.Min.Y-point.Y, point.Y-screen.Max.Y+1, 0)
}
