package gate

import (
	"slices"
	"strings"
)

// admitted is the ways to say that something was not checked.
const admitted = `\buntested\b|(?:\bnot|n['’]t)\s+(?:yet\s+|been\s+)*(?:verified|checked)\b`

var (
	word   = pattern(`[\pL\pN]+(?:_+[\pL\pN]+)*`)
	caveat = pattern(`(?i)` + admitted + `|\bassumed\b|\bbased on (?:a |the )?prior session|\brecall(?:ed)? from memory`)
	// Tool names keep their case, and go and make need a subcommand, because they are also plain words.
	citation = pattern(`\b(?:Bash|Edit|MultiEdit|Read|Write|Grep|Glob|WebFetch|apply_patch|` +
		`gh|git|node|npm|npx|pnpm|yarn|bun|deno|tsc|eslint|jest|vitest|mocha|pytest|unittest|mypy|ruff|` +
		`cargo|rspec|phpunit|mvn|gradle|xcodebuild|curl|kubectl|` +
		`(?:go|make|swift) (?:test|build|vet|check|lint))\b` +
		`|[\w.-]/[\w.-]*\.[A-Za-z]` + // dir/file.ext
		`|(?:^|[^\d:]|[A-Za-z]\d+):\d` + // :42, but not 10:30
		`|(?i:\bline \d|\bran\b|\bexit (?:code|status))`)
)

// unsupported lists the claim words of a message that offers no evidence, each once.
func unsupported(message string) []string {
	claims := claimWords(codeSpan().ReplaceAllString(ownWords(message), gap))
	if len(claims) == 0 || hasEvidence(message) {
		return nil
	}
	return claims
}

func hasEvidence(message string) bool {
	return codeSpan().MatchString(message) || citation().MatchString(message) || caveat().MatchString(message)
}

func claimWords(prose string) []string {
	var claims []string
	previous := []int{0, 0}
	for _, at := range word().FindAllStringIndex(prose, -1) {
		claim := claimAt(prose[previous[0]:previous[1]], prose[previous[1]:at[0]], prose[at[0]:at[1]])
		compound := strings.HasPrefix(prose[at[1]:], "-") && !strings.HasPrefix(prose[at[1]:], "--")
		known := slices.ContainsFunc(claims, func(c string) bool { return strings.EqualFold(c, claim) })
		if claim != "" && !compound && !known {
			claims = append(claims, claim)
		}
		previous = at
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
