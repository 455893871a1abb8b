package report

import (
	"strings"
)

// markdownProse escapes one line, including what a renderer would turn into a link of its own accord.
func markdownProse(line string) string {
	pairs := []string{"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`}
	for _, special := range "\\`*_[]!|#~$@" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...).Replace(line)
}

func markdownCode(line string) string {
	if !strings.Contains(line, "`") {
		return "`" + line + "`"
	}
	fence := fenceFor(line, "``")
	return fence + " " + line + " " + fence
}

func markdownBlock(lines string) string {
	fence := fenceFor(lines, "```")
	return fence + "text\n" + lines + "\n" + fence
}

// fenceFor lengthens a fence until text holds none like it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
