// Tailer is the least that following logs can cost: it reads what is added to the files it is given, and parses nothing.
package main

import (
	"io"
	"log"
	"os"

	"github.com/fsnotify/fsnotify"
)

func main() {
	watcher, err := fsnotify.NewWatcher()
	check(err)
	files := map[string]*os.File{}
	for _, path := range os.Args[1:] {
		files[path], err = os.Open(path)
		check(err)
		check(watcher.Add(path))
	}
	for event := range watcher.Events {
		_, err := io.Copy(io.Discard, files[event.Name])
		check(err)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
