// Package assets holds the panel's icons and fonts, and the demo's script.
package assets

import (
	"bytes"
	"embed"
	"image"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

// The fonts. They cover Latin, Greek and Cyrillic.
var (
	//go:embed fonts/Inter-Regular.otf
	Regular []byte
	//go:embed fonts/Inter-Medium.otf
	Medium []byte
	//go:embed fonts/Inter-SemiBold.otf
	SemiBold []byte
	//go:embed fonts/JetBrainsMono-Regular.ttf
	Mono []byte
)

// Blank is a letter with no shape and no width, which only these fonts have.
const Blank = "\uf8f0"

// Demo is the script of invented sessions that --demo plays, as JSON.
//
//go:embed demo.json
var Demo []byte

//go:embed icons/*.svg
var icons embed.FS

// Icon draws icons/<name>.svg in a square of the given number of pixels. Each lamp has an icon of its name.
func Icon(name string, pixels int) (*image.RGBA, error) {
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	source, err := icons.ReadFile("icons/" + name + ".svg")
	if err != nil {
		return picture, err
	}
	icon, err := oksvg.ReadIconStream(bytes.NewReader(source), oksvg.StrictErrorMode)
	if err != nil {
		return picture, err
	}
	// oksvg scales a path but not the width of its stroke.
	for i := range icon.SVGPaths {
		icon.SVGPaths[i].LineWidth *= float64(pixels) / icon.ViewBox.W
	}
	icon.SetTarget(0, 0, float64(pixels), float64(pixels))
	icon.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, picture, picture.Bounds())), 1)
	return picture, nil
}
