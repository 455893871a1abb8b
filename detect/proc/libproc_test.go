package proc

import (
	"encoding/binary"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// compileBuffers returns a function that runs testdata/buffers.c.
func compileBuffers(t *testing.T) func(args ...string) []byte {
	program := filepath.Join(t.TempDir(), "buffers")
	if output, err := exec.Command("cc", "-o", program, "testdata/buffers.c").CombinedOutput(); err != nil {
		t.Fatalf("this test needs a C compiler: %v\n%s", err, output)
	}
	return func(args ...string) []byte {
		buffer, err := exec.Command(program, args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return buffer
	}
}

// answer fills a caller's buffer as the kernel does, which refuses one that is too small.
func answer(data []byte, buffer *byte, size int32) int32 {
	if int(size) < len(data) {
		return 0
	}
	return int32(copy(unsafe.Slice(buffer, size), data))
}

func TestLibprocReadsWhatCLaysOut(t *testing.T) {
	buffers := compileBuffers(t)
	longest := "/" + strings.Repeat("x", 1022)
	table := buffers("table", "0", "1", "3", "2", "4", "1", "5", "1", "6", "1", "300", "1")
	files := map[int32][]byte{
		0:   buffers("file", "1", "/only/read"),
		3:   buffers("file", "3", "/a/socket"),
		4:   buffers("file", "10", "/private/var/my café/appended.jsonl"),
		5:   buffers("file", "32769", "/watched/for/events"),
		300: buffers("file", "3", longest),
	}
	l := libproc{
		pidinfo: func(_, flavour int32, _ uint64, buffer *byte, size int32) int32 {
			switch {
			case flavour == 9:
				return answer(buffers("dir", "/Users/dev/shop"), buffer, size)
			case flavour != 1:
				return 0
			case buffer == nil:
				return int32(len(table)) + 20*8
			default:
				return answer(table, buffer, size)
			}
		},
		pidfdinfo: func(_, fd, flavour int32, buffer *byte, size int32) int32 {
			if flavour != 2 {
				return 0
			}
			return answer(files[fd], buffer, size)
		},
		pidpath: func(_ int32, buffer *byte, size uint32) int32 {
			if size < 1024 || size > 4096 {
				return 0
			}
			return answer([]byte("/opt/codex"), buffer, int32(size))
		},
	}

	if got, err := l.writing(1); err != nil || !slices.Equal(got, []string{"/private/var/my café/appended.jsonl", longest}) {
		t.Errorf("writing = %q, %v", got, err)
	}
	if got, err := l.dir(1); err != nil || got != "/Users/dev/shop" {
		t.Errorf("dir = %q, %v", got, err)
	}
	if got, err := l.executable(1); err != nil || got != "/opt/codex" {
		t.Errorf("executable = %q, %v", got, err)
	}
}

func refusingLibproc() libproc {
	return libproc{
		pidinfo:  func(int32, int32, uint64, *byte, int32) int32 { return 0 },
		pidpath:  func(int32, *byte, uint32) int32 { return 0 },
		procargs: func(int) ([]byte, error) { return nil, errRefused },
	}
}

func TestLibprocRefusalIsNotAnEmptyAnswer(t *testing.T) {
	l := refusingLibproc()
	_, files := l.writing(1)
	_, dir := l.dir(1)
	_, executable := l.executable(1)
	if files == nil || dir == nil || executable == nil {
		t.Errorf("errors = %v, %v, %v", files, dir, executable)
	}
}

func TestARemovedExecutableKeepsThePathThatWasRun(t *testing.T) {
	const removed = "/opt/homebrew/Caskroom/codex/0.1.0/bin/codex"
	for block, want := range map[string]string{removed + "\x00\x00codex\x00A=1\x00": removed, "\x00codex\x00": "", "": ""} {
		l := refusingLibproc()
		l.procargs = func(int) ([]byte, error) { return argsBlock(1, block), nil }
		if got, err := l.executable(1); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v", block, got, err)
		}
	}
}

// blind answers without error, and sees nothing.
type blind struct{ inspector }

func (blind) writing(int) ([]string, error) { return nil, nil }

func TestChoose(t *testing.T) {
	for _, test := range []struct {
		name   string
		wanted bool
		native inspector
		err    error
		want   string
	}{
		{"it works", true, system(), nil, system().String()},
		{"switched off", false, system(), nil, "lsof (TELLTALE_NATIVE is off)"},
		{"it does not load", true, nil, errors.New("no such symbol"), "lsof (no such symbol)"},
		{"it refuses", true, refusingLibproc(), nil, "lsof (libproc gave no answer)"},
		{"its layout has changed", true, blind{libproc{}}, nil, "lsof (libproc does not list a file that Telltale holds open)"},
	} {
		if got := choose(test.wanted, func() (inspector, error) { return test.native, test.err }); got.String() != test.want {
			t.Errorf("%s: chose %s, want %s", test.name, got, test.want)
		}
	}
}

func argsBlock(count uint32, rest string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, count), rest...)
}

func TestDecodeArgsStopsBeforeTheEnvironment(t *testing.T) {
	got, err := decodeArgs(argsBlock(3, "/opt/codex\x00\x00\x00\x00codex\x00\x00two words\x00SECRET=1\x00"))
	if err != nil || !slices.Equal(got, []string{"codex", "", "two words"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, block := range [][]byte{nil, {1}, argsBlock(2, "/opt/codex\x00codex\x00cut")} {
		if got, err := decodeArgs(block); err == nil {
			t.Errorf("%q gave %q", block, got)
		}
	}
}

func FuzzDecodeArgs(f *testing.F) {
	f.Add(argsBlock(1, "/bin/sh\x00\x00sh\x00A=1\x00"))
	f.Add(argsBlock(1<<32-1, "\x00"))
	f.Fuzz(func(t *testing.T, block []byte) {
		if line, err := decodeArgs(block); err == nil && len(line) != int(binary.NativeEndian.Uint32(block)) {
			t.Errorf("%q gave %q", block, line)
		}
	})
}
