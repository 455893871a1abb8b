package look

import (
	"bytes"
	"image"
	"image/png"
	"log/slog"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"telltale/assets"
)

// Picture draws one of the icons in assets. Each lamp has an icon of its own name.
func Picture(icon string, pixels int) *image.RGBA {
	picture, err := assets.Icon(icon, pixels)
	if err != nil {
		slog.Error("cannot draw an icon", "name", icon, "cause", err)
	}
	return picture
}

// NewIcon shows an icon, sharp at any scale. Keep it square, as container.NewCenter does.
func NewIcon(icon string, size float32) fyne.CanvasObject {
	raster := canvas.NewRaster(func(pixels, _ int) image.Image { return Picture(icon, pixels) })
	raster.SetMinSize(fyne.NewSquareSize(size))
	return raster
}

// PNG encodes a picture.
func PNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A valid image and a buffer cannot fail.
	return file.Bytes()
}
