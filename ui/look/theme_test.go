package look

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

func TestTextContrastsWithTheBackgroundInBothLooks(t *testing.T) {
	luminance := func(name Color, variant fyne.ThemeVariant) float64 {
		red, green, blue, _ := Theme().Color(name, variant).RGBA()
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		return 0.2126*linear(red) + 0.7152*linear(green) + 0.0722*linear(blue) + 0.05
	}
	for _, variant := range []fyne.ThemeVariant{theme.VariantDark, theme.VariantLight} {
		for _, name := range []Color{Text, Soft, Faint, Good, Amber, Orange, Bad} {
			text, background := luminance(name, variant), luminance(Background, variant)
			if contrast := max(text/background, background/text); contrast < 4.5 {
				t.Errorf("%s in look %d has contrast %.2f, want 4.5", name, variant, contrast)
			}
		}
	}
}
