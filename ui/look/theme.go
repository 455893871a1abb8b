// Package look holds the colours, fonts and icons that all of Telltale's windows share.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"telltale/assets"
	"telltale/sessions"
)

// A Color is named by its role, so that it follows the system's light or dark look. theme.Color gives its value.
type Color = fyne.ThemeColorName

// The colours of text.
const (
	Text     Color = theme.ColorNameForeground
	Soft     Color = theme.ColorNamePlaceHolder
	Faint    Color = theme.ColorNameDisabled
	Good     Color = theme.ColorNameSuccess
	Amber    Color = theme.ColorNameWarning
	Orange   Color = "orange"
	Bad      Color = theme.ColorNameError
	OnAccent Color = theme.ColorNameForegroundOnPrimary
)

// The colours of backgrounds and lines.
const (
	Accent     Color = theme.ColorNamePrimary
	Background Color = theme.ColorNameBackground
	Well       Color = theme.ColorNameInputBackground
	Button     Color = theme.ColorNameButton
	Hover      Color = theme.ColorNameHover
	Separator  Color = theme.ColorNameSeparator
	Edge       Color = theme.ColorNameInputBorder
	// Card is behind a group of settings, and Ring is around the control that has the keyboard.
	Card Color = "card"
	Ring Color = "ring"
	// Gauge fills the bar of a usage limit.
	Gauge Color = "gauge"
)

// palette holds each colour as 0xRRGGBBAA.
var palette = map[Color]struct{ dark, light uint32 }{
	Text:       {0xf2f3f5ff, 0x1c1d21ff},
	Soft:       {0xa3a8b2ff, 0x5a5f69ff},
	Faint:      {0x838995ff, 0x6e737dff},
	Good:       {0x3ecf6eff, 0x177d3bff},
	Amber:      {0xffb224ff, 0x946200ff},
	Orange:     {0xff9a52ff, 0xb84a00ff},
	Bad:        {0xff6b63ff, 0xcc2f27ff},
	OnAccent:   {0xffffffff, 0xffffffff},
	Accent:     {0x3d8bf5ff, 0x1f74e8ff},
	Background: {0x1d1e22ff, 0xfafafbff},
	Well:       {0x121316ff, 0xededf0ff},
	Button:     {0x393c43ff, 0xdddfe4ff},
	Hover:      {0xffffff14, 0x00000010},
	Separator:  {0x2f3137ff, 0xe5e6eaff},
	Edge:       {0x45484fff, 0xc9cbd1ff},
	Card:       {0x26282dff, 0xffffffff},
	Ring:       {0x6aa8f8ff, 0x6ba3f2ff},
	Gauge:      {0xffb224ff, 0xf0a010ff},

	theme.ColorNameDisabledButton:      {0x2f3137ff, 0xededf0ff},
	theme.ColorNameFocus:               {0x3d8bf566, 0x1f74e833},
	theme.ColorNameSelection:           {0x3d8bf566, 0x1f74e840},
	theme.ColorNameMenuBackground:      {0x2f3137ff, 0xffffffff},
	theme.ColorNameScrollBar:           {0xffffff48, 0x00000048},
	theme.ColorNameScrollBarBackground: {},
	theme.ColorNameShadow:              {0x00000050, 0x00000018},
}

// OfTone is the colour of a session's line.
func OfTone(tone sessions.Tone) Color {
	switch tone {
	case sessions.Good:
		return Good
	case sessions.Waiting:
		return Amber
	case sessions.Doubtful:
		return Orange
	case sessions.Bad:
		return Bad
	default:
		return Soft
	}
}

// The font faces.
var (
	Regular  = fyne.NewStaticResource("regular", assets.Regular)
	Medium   = fyne.NewStaticResource("medium", assets.Medium)
	SemiBold = fyne.NewStaticResource("semibold", assets.SemiBold)
	Mono     = fyne.NewStaticResource("mono", assets.Mono)
)

// Theme gives the colours their values, and makes Fyne's own widgets match the panel.
func Theme() fyne.Theme { return appTheme{theme.DefaultTheme()} }

type appTheme struct{ fyne.Theme }

func (t appTheme) Color(name Color, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	rgba := pair.dark
	if variant == theme.VariantLight {
		rgba = pair.light
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

func (t appTheme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Symbol:
		return t.Theme.Font(style)
	case style.Monospace:
		return Mono
	case style.Bold:
		return SemiBold
	default:
		return Regular
	}
}

func (t appTheme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 13
	case theme.SizeNameCaptionText:
		return 11.5
	case theme.SizeNameInnerPadding, theme.SizeNameSelectionRadius, theme.SizeNameInputRadius, theme.SizeNameScrollBar:
		return 6
	default:
		return t.Theme.Size(name)
	}
}
