// Package locale keeps Fyne from printing an error at start-up under a locale such as C.UTF-8,
// which it takes for a malformed language. Import it for that effect.
//
// Fyne reads the locale while its packages are initialised. This one is initialised before them, because Go
// goes by the order of import paths: it needs less than text/template, which Fyne needs and which sorts later.
package locale

import (
	"cmp"
	"os"
	"strings"
)

func init() {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if os.Getenv("LANGUAGE") == "" && strings.HasPrefix(locale, "C.") {
		_ = os.Setenv("LANGUAGE", "en") // It fails only for a malformed name.
	}
}
