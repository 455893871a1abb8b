// Package secrets finds credentials in text, and masks them for display.
// It uses no regular expressions: the hook cannot afford to compile them.
package secrets

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Finding says where a secret is. It never holds the value.
type Finding struct {
	// Kind reads as a noun: "AWS access key".
	Kind string
	// Line counts from 1.
	Line int
}

// span is the bytes of one secret.
type span struct {
	start, end int
	kind       string
}

// Find lists the likely secrets in the text of a file, at most one a line. Placeholders, hashes and
// identifiers pass. The file's path, from the top of its project, tells source code, tests and manuals.
func Find(name, text string) []Finding {
	// Past this many, looking for more only costs time.
	const enough = 1000
	kind := kindOfFile(name)
	var spans []span
	for _, token := range tokens(text) {
		if token.live && !kind.excuses(text[token.start:token.end]) {
			spans = append(spans, token.span)
		}
	}
	spans = slices.Concat(spans, privateKeys(text, true), urlSecrets(text, kind))
	for _, found := range []iter.Seq[assignment]{assignments(text), declarations(text)} {
		for a := range found {
			if a.isHardCoded(text, kind) {
				spans = append(spans, span{a.start, a.end, "hard-coded secret"})
			}
			if len(spans) > enough {
				break
			}
		}
	}
	sortSpans(spans)

	var findings []Finding
	line, counted := 1, 0
	for _, s := range spans {
		line += strings.Count(text[counted:s.start], "\n")
		counted = s.start
		if len(findings) == 0 || findings[len(findings)-1].Line != line {
			findings = append(findings, Finding{s.kind, line})
		}
	}
	return findings
}

func sortSpans(spans []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isWord(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isHex(c byte) bool        { return isDigit(c) || 'a' <= c && c <= 'f' }
func isDottedWord(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool     { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func isNoLetter(c byte) bool { return !isLower(c) && !isUpper(c) }
func lower(letter byte) byte { return letter | 0x20 }

// skip returns the first index from i on whose byte does not fit.
func skip(text string, i int, fits func(byte) bool) int {
	for i < len(text) && fits(text[i]) {
		i++
	}
	return i
}

// skipBack returns where the run of fitting bytes that ends before i starts.
func skipBack(text string, i int, fits func(byte) bool) int {
	for i > 0 && fits(text[i-1]) {
		i--
	}
	return i
}

// indexFrom is strings.Index from an offset.
func indexFrom(text string, offset int, part string) (int, bool) {
	at := strings.Index(text[offset:], part)
	return offset + at, at >= 0
}
