package sessions

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, test := range []struct {
		sessions []Session
		want     string
	}{
		{[]Session{{Folder: "/a/shop", Branch: "main"}, {Folder: "/a/docs"}}, "shop|docs"},
		{[]Session{{Folder: "/a/shop", Branch: "main"}, {Folder: "/a/shop", Branch: "fix"}}, "shop (main)|shop (fix)"},
		{[]Session{{Folder: "/a/shop"}, {Folder: "/w/cart", Extras: Extras{Project: "/a/shop", Worktree: "cart"}}}, "shop|shop (cart)"},
		{[]Session{{Folder: "/a/shop"}, {Folder: "/b/shop"}}, "shop (a)|shop (b)"},
		{[]Session{{Folder: "/shop", Host: "tmux"}, {Folder: "/shop", Host: "Zed"}, {Folder: "/shop", Host: "Zed"}}, "shop (tmux)|shop (Zed)|shop (Zed, 2)"},
		{[]Session{{}}, "untitled"},
		{[]Session{{Folder: "/shop", Name: "mine"}, {Folder: "/shop"}}, "mine|shop"},
		{[]Session{{Folder: "/a/\x1b[2Jsh\u202eop"}}, "[2Jshop"},
	} {
		nameAll(test.sessions)
		var names []string
		for _, s := range test.sessions {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, "|"); got != test.want {
			t.Errorf("named %q, want %q", got, test.want)
		}
	}
}
