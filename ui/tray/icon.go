package tray

import (
	"image"
	"image/color"
	"image/draw"
	"runtime"

	"fyne.io/systray"

	"telltale/ui/look"
)

// The icons that are no lamp.
const (
	emptyIcon = "tray-empty"
	quietIcon = "tray-quiet"
	flashIcon = "tray-flash"
	// noIcon is for an item that may have had one, since systray cannot take an icon away.
	noIcon = "blank"
)

// iconPixels fills the menu bar's 16 points on a dense screen. On Linux the cost of a change grows with its square.
const iconPixels = 32

// iconFiles holds each icon as a PNG file, once it has been needed.
type iconFiles struct{ forBar, forMenu map[string][]byte }

func newIconFiles() iconFiles { return iconFiles{map[string][]byte{}, map[string][]byte{}} }

func (f iconFiles) showInBar(icon string) {
	if f.forBar[icon] == nil {
		var picture image.Image = drawIcon(icon, 2)
		if runtime.GOOS != "darwin" {
			picture = forLowBytes(picture)
		}
		f.forBar[icon] = look.PNG(picture)
	}
	file := f.forBar[icon]
	if icon == emptyIcon || icon == quietIcon {
		systray.SetTemplateIcon(file, file) // macOS paints a template in the menu bar's own colour.
	} else {
		systray.SetIcon(file)
	}
}

func (f iconFiles) inMenu(icon string) []byte {
	if f.forMenu[icon] == nil {
		f.forMenu[icon] = look.PNG(drawIcon(icon, 3))
	}
	return f.forMenu[icon]
}

func drawIcon(icon string, border int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, iconPixels, iconPixels))
	draw.Draw(picture, picture.Rect.Inset(border), look.Picture(icon, iconPixels-2*border), image.Point{}, draw.Src)
	return picture
}

// forLowBytes keeps an icon's edges smooth on Linux. There systray sends the low byte of each premultiplied 16-bit
// channel, which garbles any pixel that is partly clear. So each channel is nudged until that byte is the right one.
func forLowBytes(picture image.Image) image.Image {
	nudged := image.NewNRGBA64(picture.Bounds())
	for y := range nudged.Rect.Dy() {
		for x := range nudged.Rect.Dx() {
			pixel := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
			if pixel.A == 0 {
				continue
			}
			alpha := uint32(pixel.A) * 0x101
			nudge := func(value uint8) uint16 {
				premultiplied := (uint32(value)*alpha/0xff)&0xff00 | uint32(value)
				if premultiplied > alpha {
					premultiplied -= 0x100
				}
				return uint16((premultiplied*0xffff + alpha - 1) / alpha)
			}
			nudged.SetNRGBA64(x, y, color.NRGBA64{R: nudge(pixel.R), G: nudge(pixel.G), B: nudge(pixel.B), A: uint16(alpha)})
		}
	}
	return nudged
}
