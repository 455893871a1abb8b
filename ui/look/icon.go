package look

import (
	"bytes"
	"image"
	"image/png"
	"log/slog"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"telltale/assets"
)

type pictureKey struct {
	icon   string
	pixels int
}

// pictures holds each icon at the few sizes in use, since Fyne asks again whenever a row changes.
var pictures sync.Map

// Picture draws one of the icons in assets. Each lamp has an icon of its own name. Do not change the result.
func Picture(icon string, pixels int) *image.RGBA {
	key := pictureKey{icon, pixels}
	if picture, drawn := pictures.Load(key); drawn {
		return picture.(*image.RGBA)
	}
	picture, err := assets.Icon(icon, pixels)
	if err != nil {
		slog.Error("cannot draw an icon", "name", icon, "cause", err)
	}
	pictures.Store(key, picture)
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
