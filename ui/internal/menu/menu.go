// Package menu describes the menus that the app offers, for the panel and the tray to show.
package menu

// An Item is one line of a menu. One with no label is a separator, and one with nothing to do is greyed.
type Item struct {
	Label              string
	Checkable, Checked bool
	// Hidden leaves the item out, but keeps its place for a tray that changes its menu in place.
	Hidden bool
	Do     func()
}

// Separator is the line between two groups of items.
func Separator() Item { return Item{} }
