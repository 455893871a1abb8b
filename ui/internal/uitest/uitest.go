// Package uitest lets a test's goroutine play the main thread, and read what the windows say.
package uitest

import (
	"strings"
	"testing"
	"time"
)

const waitTimeout = 30 * time.Second

// MainThread holds the work that other goroutines hand over, until the test does it.
type MainThread struct {
	t     testing.TB
	words func() string
	work  chan func()
}

// New makes a main thread for windows whose text words returns.
func New(t testing.TB, words func() string) *MainThread {
	return &MainThread{t: t, words: words, work: make(chan func(), 256)}
}

// Do hands work over, from any goroutine.
func (m *MainThread) Do(work func()) { m.work <- work }

// Step does the next piece of work.
func (m *MainThread) Step() { (<-m.work)() }

// Until does work until the condition holds.
func (m *MainThread) Until(what string, holds func() bool) {
	m.t.Helper()
	deadline := time.After(waitTimeout)
	for !holds() {
		select {
		case work := <-m.work:
			work()
		case <-deadline:
			m.t.Fatalf("still waiting for %s; on show:\n%s", what, m.words())
		}
	}
}

// UntilShown does work until the text is on show.
func (m *MainThread) UntilShown(text string) {
	m.t.Helper()
	m.Until(text, func() bool { return strings.Contains(m.words(), text) })
}

// Expect fails the test unless each text is on show.
func (m *MainThread) Expect(texts ...string) {
	m.t.Helper()
	m.expect(true, texts)
}

// ExpectNo fails the test if any of the texts is on show.
func (m *MainThread) ExpectNo(texts ...string) {
	m.t.Helper()
	m.expect(false, texts)
}

func (m *MainThread) expect(want bool, texts []string) {
	m.t.Helper()
	words := m.words()
	for _, text := range texts {
		if shown := strings.Contains(words, text); shown != want {
			m.t.Errorf("%q is on show: %t, want %t:\n%s", text, shown, want, words)
		}
	}
}
