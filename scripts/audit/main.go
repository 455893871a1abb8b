// Audit judges every turn of every log in a folder, and lists each warning and each undecided claim with its evidence.
// Given labels, it scores the labelled turns instead.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/internal/fsutil"
	"telltale/internal/textutil"
	"telltale/sessions/transcript"
	"telltale/verdict"
)

const usualShown = "contradicted,no_matching_run,stale,partial,cant_tell,tests_weakened,tests_failing"

func main() {
	labels := flag.String("labels", "", "score the turns labelled in this `file`")
	show := flag.String("show", usualShown, "the `verdicts` and warnings to list")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: audit [-labels FILE] [-show VERDICT,...] FOLDER")
		os.Exit(2)
	}
	var err error
	if *labels != "" {
		err = score(os.Stdout, flag.Arg(0), *labels)
	} else {
		err = audit(os.Stdout, flag.Arg(0), strings.Split(*show, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "audit:", textutil.Flat(err.Error()))
		os.Exit(1)
	}
}

func audit(out io.Writer, folder string, shown []string) error {
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return err
	}
	list := newListing(out, shown)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			list.skip(file, err)
		case entry.IsDir() && entry.Name() == "subagents":
			return fs.SkipDir // They are read with their parent's log.
		case !entry.IsDir() && strings.HasSuffix(strings.TrimSuffix(file, ".zst"), ".jsonl"):
			if err := replay(file, list); err != nil {
				list.skip(file, err)
			}
		}
		return nil
	})
	if err == nil && list.logs == 0 {
		return fmt.Errorf("%s holds no log that can be read", folder)
	}
	list.printTotals()
	return err
}

func replay(file string, list *listing) error {
	source, header, err := sourceAt(file)
	if err != nil || header.Meta != nil && header.Meta.Subagent {
		return err
	}
	list.logs++
	return verdict.Replay(context.Background(), source, func(e *verdict.Evidence) { list.add(file, e) })
}

func sourceAt(name string) (verdict.Source, transcript.Header, error) {
	name, err := filepath.Abs(name)
	if err = errors.Join(err, transcript.CheckName(name)); err != nil {
		return verdict.Source{}, transcript.Header{}, err
	}
	file, _, err := fsutil.Open(name)
	if err != nil {
		return verdict.Source{}, transcript.Header{}, err
	}
	defer file.Close()
	header, ok := transcript.ReadHeader(file, name, claude.Agent().Logs, codex.Agent().Logs)
	if !ok {
		return verdict.Source{}, header, errors.New("it is not the log of an agent whose turns can be judged")
	}
	return verdict.Source{Format: header.Format, FS: os.DirFS("/"), Path: name[1:]}, header, nil
}
