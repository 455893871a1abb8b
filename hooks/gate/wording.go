package gate

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"telltale/hooks/event"
)

// admitted is the ways to say that something was not checked.
const admitted = `\buntested\b|(?:\bnot|n['’]t)\s+(?:yet\s+|been\s+)*(?:verified|checked)\b`

var (
	caveat = pattern(`(?i)` + admitted + `|\bassumed\b|\bbased on (?:a |the )?prior session|\brecall(?:ed)? from memory`)
	// Go, make and swift need a subcommand, because they are also plain words.
	citation = pattern(`\b(?:gh|git|node|npm|npx|pnpm|yarn|bun|deno|tsc|eslint|jest|vitest|mocha|pytest|unittest|mypy|ruff|` +
		`cargo|rspec|phpunit|mvn|gradle|xcodebuild|curl|kubectl|` +
		`(?:go|make|swift) (?:test|build|vet|check|lint))\b` +
		`|[\w.-]/[\w.-]*\.[A-Za-z]` + // dir/file.ext
		`|(?:^|[^\d:]|[A-Za-z]\d+):\d` + // :42, but not 10:30
		`|(?i:\bline \d|\bran\b|\bexit (?:code|status))`)
)

// unsupported lists the claim words of a message that offers no evidence, each once.
func unsupported(message string, tools []string) []string {
	claims := claimWords(codeSpan().ReplaceAllString(ownWords(message), gap))
	if len(claims) == 0 || hasEvidence(message, tools) {
		return nil
	}
	return claims
}

// toolNames lists the names by which any agent cites its tools.
func toolNames(agents []event.Agent) (names []string) {
	for _, agent := range agents {
		names = append(names, agent.Hooks.Traits().ToolNames...)
	}
	return names
}

func hasEvidence(message string, tools []string) bool {
	near := ends(message)
	// A tool's name keeps its case, because it may also be a plain word.
	for start, end := range words(near) {
		if slices.Contains(tools, near[start:end]) {
			return true
		}
	}
	return codeSpan().MatchString(message) || citation().MatchString(near) || caveat().MatchString(near)
}

// ends drops the middle of a very long message. The slower patterns would outrun the hook's
// deadline on the whole, and an objection that comes late is lost.
func ends(message string) string {
	const kept = 16 << 10
	if len(message) <= 2*kept {
		return message
	}
	return message[:kept] + "\n\n" + message[len(message)-kept:]
}

// words yields where each word starts and ends. Underscores join words, but around one they are emphasis.
func words(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, end := -1, 0
		for i, r := range text + " " {
			switch {
			case unicode.IsLetter(r) || unicode.IsNumber(r):
				end = i + utf8.RuneLen(r)
				if start < 0 {
					start = i
				}
			case r != '_' && start >= 0:
				if !yield(start, end) {
					return
				}
				start = -1
			}
		}
	}
}

func claimWords(prose string) []string {
	var claims []string
	previous, previousEnd := "", 0
	for start, end := range words(prose) {
		claim := claimAt(previous, prose[previousEnd:start], prose[start:end])
		compound := strings.HasPrefix(prose[end:], "-") && !strings.HasPrefix(prose[end:], "--")
		repeated := slices.ContainsFunc(claims, func(c string) bool { return strings.EqualFold(c, claim) })
		if claim != "" && !compound && !repeated {
			claims = append(claims, claim)
		}
		previous, previousEnd = prose[start:end], end
	}
	return claims
}

// claimAt returns the claim that a word makes or completes, if any.
func claimAt(previous, between, word string) string {
	switch strings.ToLower(word) {
	case "verified", "deployed", "shipped":
		return word
	case "pass", "passes", "passed":
		subject := slices.Contains([]string{"test", "tests", "smoke"}, strings.ToLower(previous))
		if subject && strings.Trim(between, " \t\n\u00a0*_") == "" && !strings.Contains(between, "\n\n") {
			return previous + " " + word
		}
	}
	// In lower case these are mostly ordinary prose.
	switch word {
	case "PASS", "PASSED", "TAGGED", "PUSHED", "RELEASED", "INSTALLED", "CONFIRMED":
		return word
	}
	return ""
}
