package secrets

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var randomPart = regexp.MustCompile(`<[ABDHLUW]\d+>`)

// fill makes up the random parts of a template. The file testdata/formats.txt explains them.
func fill(r *rand.Rand, template string) string {
	alphabets := map[byte]string{
		'A': base62, 'B': base62 + "+/", 'W': base62 + "-_",
		'D': digits, 'H': digits + "abcdef", 'U': upper + digits, 'L': strings.ToLower(upper) + digits,
	}
	return randomPart.ReplaceAllStringFunc(template, func(part string) string {
		length, _ := strconv.Atoi(part[2 : len(part)-1])
		return randomText(r, alphabets[part[1]], length)
	})
}

func readLines(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// A random value now and then looks like a placeholder, so each template is filled many times.
const tries, tolerated = 200, 2

func TestProvidersFormatsAreFoundAndMaskedAsBareArguments(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, line := range readLines(t, "testdata/formats.txt") {
		kind, template, ok := strings.Cut(line, "\t")
		if !ok {
			continue
		}
		missed := 0
		for range tries {
			secret := fill(r, template)
			text := `connect("` + secret + `")`
			found := Find("a.py", text)
			if len(found) != 1 || found[0].Kind != kind || strings.Contains(Mask(text), secret[len(secret)-8:]) {
				missed++
			}
		}
		if missed > tolerated {
			t.Errorf("%s: missed %d of %d", template, missed, tries)
		}
		if blank := randomPart.ReplaceAllString(template, strings.Repeat("x", 64)); len(Find("a.md", blank)) > 0 {
			t.Errorf("the placeholder %s was reported", blank)
		}
	}
}

// The cases are model-labelled.
func TestLabelledCases(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, line := range readLines(t, "testdata/cases.jsonl") {
		var c struct{ Path, Template, Want string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		wrong := 0
		for range tries {
			if reported := len(Find(c.Path, fill(r, c.Template))) > 0; reported != (c.Want == "report") {
				wrong++
			}
		}
		if wrong > tolerated {
			t.Errorf("%s: want %s, but %d of %d differ", c.Template, c.Want, wrong, tries)
		}
	}
}
