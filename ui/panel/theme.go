package panel

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"telltale/sessions"
)

// An ink is a colour by its role, so that a drawing follows the system's light or dark look.
type ink = fyne.ThemeColorName

const (
	inkText    ink = theme.ColorNameForeground
	inkSoft    ink = theme.ColorNamePlaceHolder
	inkFaint   ink = theme.ColorNameDisabled
	inkGood    ink = theme.ColorNameSuccess
	inkWarning ink = theme.ColorNameWarning
	inkBad     ink = theme.ColorNameError
	inkAccent  ink = theme.ColorNamePrimary
	inkKnob    ink = theme.ColorNameForegroundOnPrimary

	inkPaper  ink = theme.ColorNameBackground
	inkWell   ink = theme.ColorNameInputBackground
	inkButton ink = theme.ColorNameButton
	inkHover  ink = theme.ColorNameHover
	inkRule   ink = theme.ColorNameSeparator
	inkEdge   ink = theme.ColorNameInputBorder
)

// palette holds each ink as 0xRRGGBBAA.
var palette = map[ink]struct{ dark, light uint32 }{
	inkText:    {0xf2f3f5ff, 0x1c1d21ff},
	inkSoft:    {0xa3a8b2ff, 0x5a5f69ff},
	inkFaint:   {0x838995ff, 0x6e737dff},
	inkGood:    {0x3ecf6eff, 0x177d3bff},
	inkWarning: {0xffb224ff, 0xa35a00ff},
	inkBad:     {0xff6b63ff, 0xcc2f27ff},
	inkAccent:  {0x3d8bf5ff, 0x1f74e8ff},
	inkKnob:    {0xffffffff, 0xffffffff},
	inkPaper:   {0x1d1e22ff, 0xfafafbff},
	inkWell:    {0x121316ff, 0xededf0ff},
	inkButton:  {0x393c43ff, 0xdddfe4ff},
	inkHover:   {0xffffff14, 0x00000010},
	inkRule:    {0x2f3137ff, 0xe5e6eaff},
	inkEdge:    {0x45484fff, 0xc9cbd1ff},

	theme.ColorNameScrollBar:           {0xffffff48, 0x00000048},
	theme.ColorNameScrollBarBackground: {},
	theme.ColorNameShadow:              {0x00000050, 0x00000018},
}

func toneInk(tone sessions.Tone) ink {
	return [...]ink{sessions.Plain: inkSoft, sessions.Good: inkGood, sessions.Doubtful: inkWarning, sessions.Bad: inkBad}[tone]
}

// look dresses Fyne's stock widgets to match the panel.
type look struct{ fyne.Theme }

func (l look) Color(name ink, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return l.Theme.Color(name, variant)
	}
	rgba := pair.dark
	if variant == theme.VariantLight {
		rgba = pair.light
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

func (l look) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Symbol:
		return l.Theme.Font(style)
	case style.Monospace:
		return mono
	case style.Bold:
		return semiBold
	default:
		return regular
	}
}

func (l look) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 13
	case theme.SizeNameInnerPadding, theme.SizeNameInputRadius, theme.SizeNameScrollBar:
		return 6
	default:
		return l.Theme.Size(name)
	}
}
