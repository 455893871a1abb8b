package native

import (
	"image"
	"testing"
)

func TestPlacements(t *testing.T) {
	laptop, external := image.Rect(0, 25, 1440, 900), image.Rect(-1920, -200, 0, 880)
	both, size := []image.Rectangle{laptop, external}, image.Pt(320, 200)
	tests := []struct {
		name    string
		place   Placement
		screens []image.Rectangle
		want    image.Point
	}{
		{"first start", BelowAlerts, both, image.Pt(1112, 205)},
		{"first start on a short screen", BelowAlerts, []image.Rectangle{image.Rect(0, 0, 800, 300)}, image.Pt(472, 100)},
		{"left where it was", At(image.Pt(-900, -100)), both, image.Pt(-900, -100)},
		{"its screen was unplugged", At(image.Pt(-900, -100)), both[:1], image.Pt(0, 25)},
		{"past the bottom", At(image.Pt(500, 850)), both, image.Pt(500, 700)},
		{"across two screens, mostly on the right one", At(image.Pt(-100, 300)), both, image.Pt(0, 300)},
		{"larger than the screen", At(image.Pt(50, 50)), []image.Rectangle{image.Rect(0, 0, 100, 100)}, image.Pt(0, 0)},
		{"card on the left", Beside(image.Rect(1112, 90, 1432, 300)), both, image.Pt(784, 90)},
		{"card with no room on the left", Beside(image.Rect(10, 800, 330, 890)), both, image.Pt(338, 700)},
		{"menu at a screen's edge", Under(image.Pt(-5, 300)), both, image.Pt(-320, 297)},
		{"menu with no room below", Under(image.Pt(500, 850)), both, image.Pt(488, 653)},
	}
	for _, test := range tests {
		if got := test.place(size, test.screens); got != test.want {
			t.Errorf("%s: at %v, want %v", test.name, got, test.want)
		}
	}
}
