package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// The typings' form, for a few classes.
const someTypings = `declare const NSWindowSharingType: {
  None: 0,
  ReadOnly: 1,
};
declare const NSStatusWindowLevel: number;
declare function AXIsProcessTrusted(): number;
declare class NSObject extends NativeObject {
  static new<This extends abstract new (...args: any) => any>(this: This): InstanceType<This>;
}
declare class NSWindow extends NSObject {
  level: number;
  readonly contentView: NSView;
  readonly keyWindow: boolean;
  isKeyWindow(): boolean;
  orderWindowRelativeTo(place: Record<string, number>, other: (p1: A, p2: B) => void): void;
}
declare class NSView extends NSObject {
  display(): void;
}
`

const someTable = `NSObject +new
NSWindow =window -setLevel: -contentView -isKeyWindow -orderWindow:relativeTo:
NSView -display
`

const someCode = `package native

import "telltale/ui/internal/apple"

const (
	readOnly = 1 // NSWindowSharingType.ReadOnly
	status = 25 // NSStatusWindowLevel
)

func bind(any, string) {}

func use(window int) {
	var trusted func() bool
	bind(&trusted, "AXIsProcessTrusted")
	apple.Send(window, "setLevel:", status)
	apple.Send(window, "isKeyWindow")
	apple.Send(window, "orderWindow:relativeTo:", 0, 0)
	view := apple.Send(apple.Send(apple.Class("NSWindow"), "new"), "contentView")
	apple.Send(view, "display")
}
`

const someLayout = `package proc

const offset = 4 // offsetof(struct entry, kind)
`

// problemsAfter checks a small module after one replacement in all of its files.
func problemsAfter(t *testing.T, old, replacement string) string {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":                    "module telltale\ngo 1.26\n",
		tableFile:                   someTable,
		"ui/native/cocoa_darwin.go": someCode,
		"detect/proc/libproc.go":    someLayout,
		"ui/internal/apple/apple.go": "package apple\nfunc Class(string) int { return 0 }\n" +
			"func Send(int, string, ...any) int { return 0 }\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(strings.Replace(text, old, replacement, 1))}
	}
	for _, framework := range frameworks {
		files["typings/"+framework+".d.ts"] = &fstest.MapFile{Data: []byte(someTypings)}
	}
	files["headers/libproc.h"] = &fstest.MapFile{Data: []byte("struct entry { int fd, kind; };\n")}
	files["headers/fcntl.h"], files["headers/sys/proc.h"] = &fstest.MapFile{}, &fstest.MapFile{}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	problems, err := check(dir, references{typings: dir + "/typings", headers: dir + "/headers"})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(problems, "\n")
}

func TestFindsWrongNamesAndNumbers(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("a Mac would use its own headers in place of this test's")
	}
	if problems := problemsAfter(t, "", ""); problems != "" {
		t.Fatalf("sound code has problems:\n%s", problems)
	}
	for _, test := range []struct{ name, old, replacement, want string }{
		{"misspelt in the source", `"setLevel:"`, `"setLevl:"`, "NSWindow -setLevl: is missing from"},
		{"misspelt in the table too", "setLevel:", "setLevl:", "macOS has no NSWindow -setLevl:"},
		{"missing from the table", " -isKeyWindow", "", "NSWindow -isKeyWindow is missing from"},
		{"left in the table", `apple.Send(window, "isKeyWindow")`, "", "nothing uses NSWindow -isKeyWindow"},
		{"sent to another class", `(view, "display")`, `(view, "isKeyWindow")`, "NSView -isKeyWindow is missing"},
		{"a property for its getter", "isKeyWindow", "keyWindow", "macOS has no NSWindow -keyWindow"},
		{"a lost colon", "orderWindow:relativeTo:", "orderWindowRelativeTo:", "macOS has no NSWindow -orderWindowR"},
		{"a lost argument", ", 0, 0)", ", 0)", "is sent with 1 arguments"},
		{"a receiver of no known class", "=window", "", "the class of window is missing"},
		{"a misspelt class", `Class("NSWindow")`, `Class("NSWindw")`, "no class NSWindw"},
		{"a wrong enum value", "readOnly = 1", "readOnly = 2", "NSWindowSharingType.ReadOnly is 1, not 2"},
		{"a misspelt constant", "// NSStatusWindowLevel", "// NSStatusLevel", "no constant NSStatusLevel"},
		{"a number with no name", " // NSStatusWindowLevel", "", "status needs"},
		{"a bare number", ", status)", ", 25)", "25 must be a named constant"},
		{"a misspelt function", `"AXIsProcessTrusted"`, `"AXIsTrusted"`, "no function AXIsTrusted"},
		{"a wrong signature", "func() bool", "func(int) bool", "takes 0 arguments"},
		{"a wrong offset", "offset = 4", "offset = 8", "libproc.go:3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if problems := problemsAfter(t, test.old, test.replacement); !strings.Contains(problems, test.want) {
				t.Errorf("want %q, got:\n%s", test.want, problems)
			}
		})
	}
}
