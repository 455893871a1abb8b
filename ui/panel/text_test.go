package panel

import (
	"slices"
	"strings"
	"testing"

	"telltale/internal/textutil"

	"fyne.io/fyne/v2/test"
)

func TestARightToLeftNameIsSetFromTheRight(t *testing.T) {
	const first, second = "مشروع", "الدفع"
	for text, want := range map[string]string{
		first + "-" + second + " · Working":  second + "-" + first + " · Working",
		"~/" + first + "_" + second + "/api": "~/" + second + "_" + first + "/api",
		first + " " + second:                 first + " " + second,
		"決済-api":                             "決済-api",
	} {
		if got := inReadingOrder(text); got != want {
			t.Errorf("%+q is set as %+q, want %+q", text, got, want)
		}
	}
}

func TestALongPathWrapsBetweenItsParts(t *testing.T) {
	test.NewTempApp(t)
	width := codeFont.width("~/code/clients/ac")
	want := []string{"cat", "~/code/clients/", "acme-payments-", "service"}
	if got := codeFont.wrap("cat ~/code/clients/acme-payments-service", width); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzWrapAndCut(f *testing.F) {
	for _, seed := range []string{
		"", "  two  words ", strings.Repeat("決済", 30), strings.Repeat("é", 80), "a\xffb " + strings.Repeat("w", 60),
	} {
		f.Add(seed)
	}
	test.NewTempApp(f)
	f.Fuzz(func(t *testing.T, raw string) {
		text, squeeze := textutil.OneLine(raw), strings.NewReplacer(" ", "").Replace
		if lines := smallFont.wrap(text, 100); squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Errorf("wrapping %q lost text: %q", text, lines)
		}
		if cut := smallFont.cutMiddle(text, 100); smallFont.width(cut) > 100 {
			t.Errorf("%q is too wide", cut)
		}
	})
}
