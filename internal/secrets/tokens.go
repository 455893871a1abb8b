package secrets

import "strings"

// format is a credential that can be known by its prefix.
type format struct {
	prefix string
	kind   string
	// least is the shortest body, after the prefix, that Find takes for real.
	least int
}

// maskOnly is the kind of a format that is hidden from view, but often public or short-lived.
const maskOnly = ""

// formats are grouped under an anchor, which is searched for once. The first prefix that fits wins.
var formats = []struct {
	anchor  string
	formats []format
}{
	{"sk-", []format{
		{"sk-ant-oat", "Anthropic OAuth token", 32},
		{"sk-ant-ort", "Anthropic OAuth token", 32},
		{"sk-ant-", "Anthropic API key", 24},
		{"sk-or-", "OpenRouter API key", 32},
		{"sk-", "OpenAI API key", 32},
	}},
	{"sk_", []format{{"sk_live_", "Stripe live key", 16}, {"sk_test_", maskOnly, 0}}},
	{"rk_live_", []format{{"rk_live_", "Stripe live key", 16}}},
	{"whsec_", []format{{"whsec_", "Stripe webhook secret", 24}}},
	{"AKIA", []format{{"AKIA", awsKey, 16}}},
	{"ASIA", []format{{"ASIA", awsKey, 16}}},
	{"gh", []format{
		{"ghp_", "GitHub token", 30}, {"gho_", "GitHub token", 30}, {"ghu_", "GitHub token", 30},
		{"ghs_", "GitHub token", 30}, {"ghr_", "GitHub token", 30},
	}},
	{"github_pat_", []format{{"github_pat_", "GitHub token", 40}}},
	{"glpat-", []format{{"glpat-", "GitLab token", 20}}},
	{"xox", []format{
		{"xoxb-", "Slack token", 20}, {"xoxp-", "Slack token", 20}, {"xoxa-", "Slack token", 20},
		{"xoxr-", "Slack token", 20}, {"xoxs-", "Slack token", 20}, {"xoxe-", "Slack token", 20},
	}},
	{"xapp-", []format{{"xapp-", "Slack token", 20}}},
	{"AIza", []format{{"AIza", maskOnly, 0}}},
	{"eyJ", []format{{"eyJ", maskOnly, 0}}},
	{"hf_", []format{{"hf_", "Hugging Face token", 34}}},
}

const (
	awsKey = "AWS access key"
	// leastMasked is the shortest body that Mask hides.
	leastMasked = 10
)

// tokens finds every word that has a known prefix, real or not.
func tokens(text string) []span {
	var spans []span
	for _, group := range formats {
		for at, ok := indexFrom(text, 0, group.anchor); ok; at, ok = indexFrom(text, at, group.anchor) {
			start := at
			at += len(group.anchor)
			f, found := formatOf(text[start:], group.formats)
			if !found || !startsWord(text, start) {
				continue
			}
			at = skip(text, start, func(c byte) bool { return isWord(c) || c == '.' && f.prefix == "eyJ" })
			if at-start >= len(f.prefix)+leastMasked {
				spans = append(spans, span{start, at, f.kind})
			}
		}
	}
	return spans
}

func formatOf(text string, candidates []format) (format, bool) {
	for _, f := range candidates {
		if strings.HasPrefix(text, f.prefix) {
			return f, true
		}
	}
	return format{}, false
}

// startsWord also accepts the place after an escape such as \n.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlnum(text[i-1]) || i > 1 && text[i-2] == '\\'
}

func isLiveToken(token, kind string) bool {
	for _, group := range formats {
		if f, ok := formatOf(token, group.formats); ok {
			body := token[len(f.prefix):]
			if kind == awsKey {
				return len(body) == f.least && body == strings.ToUpper(body) && !isPlaceholder(body)
			}
			const longerThanAWord = 24
			unbroken := len(body)-1-strings.LastIndexAny(body, "-_") >= longerThanAWord
			return kind != maskOnly && len(body) >= f.least && !isPlaceholder(body) && (unbroken || !isWords(body))
		}
	}
	return false
}

// privateKeys finds PEM blocks. Code that only names the header has no key material after it.
func privateKeys(text string, needMaterial bool) []span {
	const header, maxPreamble = "PRIVATE KEY", 256
	var spans []span
	for at, ok := indexFrom(text, 0, header); ok; at, ok = indexFrom(text, at, header) {
		before := text[max(0, at-len("-----BEGIN ENCRYPTED ")):at]
		at += len(header)
		if !strings.Contains(before, "-----BEGIN ") || needMaterial && !hasKeyMaterial(text[at:min(len(text), at+maxPreamble)]) {
			continue
		}
		start := at + len(text[at:]) - len(strings.TrimPrefix(strings.TrimPrefix(text[at:], " BLOCK"), "-----"))
		if at, ok = indexFrom(text, start, "-----END "); !ok {
			at = len(text)
		}
		spans = append(spans, span{start, at, "private key"})
	}
	return spans
}

func hasKeyMaterial(text string) bool {
	const least = 32
	text, _, _ = strings.Cut(text, "-----END ")
	for start := 0; start < len(text); start++ {
		end := skip(text, start, isBase64)
		if run := text[start:end]; len(run) >= least && !isPlaceholder(run) && !isWords(run) {
			return true
		}
		start = end
	}
	return false
}
