package assets

import (
	"slices"
	"testing"

	"telltale/sessions"
)

// Colour alone must not tell two lamps apart, so they are compared by their light and dark parts.
func TestEachLampHasAShapeOfItsOwn(t *testing.T) {
	owners := map[string]sessions.Lamp{}
	for _, lamp := range sessions.Lamps() {
		picture, err := Icon(string(lamp), 28)
		if err != nil {
			t.Fatal(err)
		}
		var shape []byte
		for pixel := range slices.Chunk(picture.Pix, 4) {
			shape = append(shape, slices.Max(pixel[:3])/128)
		}
		if other, taken := owners[string(shape)]; taken || !slices.Contains(shape, 1) {
			t.Errorf("%s is blank or looks like %q", lamp, other)
		}
		owners[string(shape)] = lamp
	}
}

func TestEveryIconDraws(t *testing.T) {
	files, err := icons.ReadDir("icons")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, err := Icon(file.Name()[:len(file.Name())-len(".svg")], 16); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}
