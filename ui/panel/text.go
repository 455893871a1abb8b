package panel

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/rivo/uniseg"

	"telltale/assets"
	"telltale/ui/look"
)

// A font is a face at a size.
type font struct {
	face *fyne.StaticResource
	size float32
	// rise lifts a face whose baseline is lower than that of the text beside it.
	rise float32
}

var (
	headingFont = font{face: look.SemiBold, size: 13}
	nameFont    = font{face: look.Medium, size: 12.5}
	menuFont    = font{face: look.Regular, size: 12.5}
	smallFont   = font{face: look.Regular, size: 11}
	buttonFont  = font{face: look.Medium, size: 11}
	tagFont     = font{face: look.Regular, size: 9.5}
	codeFont    = font{face: look.Mono, size: 10.75, rise: 0.55} // That rounds to one pixel, on a dense screen too.
)

// lineHeight is the distance between lines of small text.
const lineHeight = 16

func (f font) object(text string) *canvas.Text {
	object := &canvas.Text{Text: text, TextSize: f.size}
	// The theme's fonts fall back on emoji and the system's, but take megabytes to load.
	// So only text that needs them uses them.
	if strings.ContainsFunc(text, isForeign) {
		object.TextStyle = fyne.TextStyle{Bold: f.face == look.SemiBold, Monospace: f.face == look.Mono}
		// Fyne takes the baseline from the first letter's font, and a taller font would sink.
		object.Text = assets.Blank + inReadingOrder(text)
	} else {
		object.FontSource = f.face
	}
	return object
}

const rightToLeftWords = `[\p{Arabic}\p{Hebrew}](?: *[\p{Arabic}\p{Hebrew}\p{Mn}])*`

var (
	rightToLeftName = regexp.MustCompile(rightToLeftWords + `([[:punct:]…]+` + rightToLeftWords + `)+`)
	rightToLeftPart = regexp.MustCompile(rightToLeftWords + `|.`)
)

// inReadingOrder turns round the parts of a right-to-left name. Fyne changes font at each
// punctuation mark, and sets the runs that this makes from left to right.
func inReadingOrder(text string) string {
	return rightToLeftName.ReplaceAllStringFunc(text, func(name string) string {
		parts := rightToLeftPart.FindAllString(name, -1)
		slices.Reverse(parts)
		return strings.Join(parts, "")
	})
}

const pastCyrillic = 0x530

func isForeign(r rune) bool { return r >= pastCyrillic && (r < '–' || r > '…') }

func (f font) width(text string) float32 { return f.object(text).MinSize().Width }

// cutEnd shortens text to a width, keeping its start.
func (f font) cutEnd(text string, width float32) string {
	return f.cut(text, width, func(letters []string, keep int) string {
		return strings.TrimRight(strings.Join(letters[:keep], ""), " ") + "…"
	})
}

// cutMiddle keeps both ends, since names and paths often differ only at the last.
func (f font) cutMiddle(text string, width float32) string {
	return f.cut(text, width, func(letters []string, keep int) string {
		return strings.Join(letters[:keep-keep/2], "") + "…" + strings.Join(letters[len(letters)-keep/2:], "")
	})
}

func (f font) cut(text string, width float32, shorten func(letters []string, keep int) string) string {
	if f.width(text) <= width {
		return text
	}
	letters := graphemes(text)
	return shorten(letters, sort.Search(len(letters), func(keep int) bool {
		return f.width(shorten(letters, keep+1)) > width
	}))
}

// wrap breaks text into lines no wider than width, at a space where it can, or else between the parts of a path.
func (f font) wrap(text string, width float32) []string {
	var lines []string
	for text != "" {
		line := text
		if f.width(line) > width {
			letters := graphemes(text)
			fitting := sort.Search(len(letters), func(n int) bool {
				return f.width(strings.Join(letters[:n+1], "")) > width
			})
			line = strings.Join(letters[:max(fitting, 1)], "")
			if space := strings.LastIndexByte(text[:min(len(line)+1, len(text))], ' '); space > 0 {
				line = text[:space]
			} else if joint := strings.LastIndexAny(line, "/-_,"); joint > len(line)/2 {
				line = line[:joint+1]
			}
		}
		lines = append(lines, line)
		text = strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}

func graphemes(text string) []string {
	var letters []string
	for each := uniseg.NewGraphemes(text); each.Next(); {
		letters = append(letters, each.Str())
	}
	return letters
}
