package remote

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"telltale/internal/home"
)

func TestAddNeverDowngradesUnasked(t *testing.T) {
	program := func(version string) []byte {
		return []byte("#!/bin/sh\ntest $1 = --version && exec echo telltale version " + version + "\n" + greeting + oneSession + stays)
	}
	for _, test := range []struct {
		there, here string
		replace     bool
		want        string
	}{
		{"1.2.0", "1.10.0", false, "1.10.0"},
		{"1.2.0-rc1", "1.2.0", false, "1.2.0"},
		{"0.0.0+9.gaaa", "0.0.0+10.gbbb", false, "0.0.0+10.gbbb"},
		{"1.2.0+3.gaaa", "1.2.0", false, "1.2.0+3.gaaa"},
		{"2.0.0", "dev", false, "2.0.0"},
		{"2.0.0", "1.0.0", true, "1.0.0"},
	} {
		folder := t.TempDir()
		machine := Machine{Name: "box", Command: []string{"env", "HOME=" + folder}}
		setup := Setup{
			Home: home.Dir(t.TempDir()), Program: filepath.Join(folder, "ours"), Version: test.here,
			Replace: test.replace, Say: func(string) {},
		}
		copied := filepath.Join(folder, usualProgram)
		write(t, setup.Program, program(test.here))
		write(t, copied, program(test.there))
		found, err := setup.Add(t.Context(), machine)
		if got, _ := os.ReadFile(copied); err != nil || found != 1 || !bytes.Equal(got, program(test.want)) {
			t.Errorf("%+v: found %d, %v, and left:\n%s", test, found, err, got)
		}
	}
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := home.WriteFile(path, content); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(path, 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestBuildsAreFoundBesideTheProgram(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write([]byte("program"))
	_ = zip.Close()
	for program, share := range map[string]string{"bin/telltale": "share", "Contents/MacOS/telltale": "Contents/Resources/share"} {
		prefix := t.TempDir()
		write(t, filepath.Join(prefix, share, "telltale/telltale_plan9_mips.gz"), packed.Bytes())
		setup := Setup{Program: filepath.Join(prefix, program)}
		if got, err := setup.buildFor(survey{system: "plan9", architecture: "mips"}); err != nil || string(got) != "program" {
			t.Errorf("beside %s: %q, %v", program, got, err)
		}
		if _, err := setup.buildFor(survey{system: "plan9", architecture: "x/../telltale_plan9_mips"}); err == nil {
			t.Error("a machine chose the file by a path")
		}
	}
}

func TestTheListRefusesWhatCouldBeAnOption(t *testing.T) {
	for _, entry := range []string{
		`{"name": "-oProxyCommand=x"}`, `{"name": "a/b"}`, `{"name": "@1"}`, `{"name": ""}`,
		`{"name": "a", "program": "/x; y"}`, `{"name": "a"}, {"name": "a"}`,
	} {
		dir := home.Dir(t.TempDir())
		write(t, dir.Path(home.MachinesFile), []byte(`{"version": 1, "data": {"machines": [`+entry+`]}}`))
		if _, err := List(dir); err == nil || !strings.Contains(err.Error(), home.MachinesFile) {
			t.Errorf("%s: %v", entry, err)
		}
	}
}
