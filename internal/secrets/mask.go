package secrets

import (
	"slices"
	"strings"
)

// Hidden is what Mask leaves in a secret's place.
const Hidden = "***"

// Mask hides whatever might be a secret, and is stricter than Find. It also takes password flags,
// authorization headers, any value of a secret-sounding name, and a URL's user, query and fragment.
func Mask(text string) string {
	spans := slices.Concat(privateKeys(text, false), urlParts(text), arguments(text))
	for _, token := range tokens(text) {
		spans = append(spans, token.span)
	}
	for a := range assignments(text) {
		if a.sensitivity != qualified || a.end-a.start >= leastRandom {
			spans = append(spans, span{start: a.start, end: a.end})
		}
	}
	for a := range declarations(text) {
		if a.isHardCoded(text, fileKind{}) {
			spans = append(spans, span{start: a.start, end: a.end})
		}
	}
	if len(spans) == 0 {
		return text
	}
	sortSpans(spans)
	var masked strings.Builder
	copied := 0
	for i, s := range spans {
		if i == 0 || s.start > copied {
			masked.WriteString(text[copied:s.start])
			masked.WriteString(Hidden)
		}
		copied = max(copied, s.end)
	}
	return masked.String() + text[copied:]
}
