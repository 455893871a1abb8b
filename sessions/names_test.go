package sessions

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// in is a session in a folder. Sessions arrive in the order of their numbers.
func in(number int, folder string, change ...func(*Session)) Session {
	s := Session{ID: NewID("toy", fmt.Sprint(number)), Agent: "toy", Surface: "toy", Folder: folder}
	s.Arrived = time.Unix(int64(number), 0)
	for _, apply := range change {
		apply(&s)
	}
	s.FolderName = folderName(s.projectFolder())
	return s
}

func composed(before Names, all ...Session) (Snapshot, string) {
	snapshot := Compose(Display{Surfaces: []SurfaceProfile{{ID: "toy"}}, Names: before}, Listing{Sessions: all})
	var names []string
	for _, s := range snapshot.Sessions {
		names = append(names, strings.Join(append([]string{s.Name}, s.Tags()...), "@"))
	}
	return snapshot, strings.Join(names, "|")
}

func TestNames(t *testing.T) {
	branch := func(name string) func(*Session) { return func(s *Session) { s.Branch = name } }
	host := func(name string) func(*Session) { return func(s *Session) { s.Host = name } }
	home := func(path string) func(*Session) { return func(s *Session) { s.Home = path } }
	worktree := func(s *Session) { s.Project, s.Worktree = "/a/shop", "cart" }
	for want, all := range map[string][]Session{
		"shop|docs":                {in(1, "/a/shop", branch("main")), in(2, "/a/docs")},
		"shop|shop (fix)":          {in(1, "/a/shop", branch("main")), in(2, "/a/shop", branch("fix"))},
		"shop (2)|shop":            {in(2, "/a/shop"), in(1, "/a/shop")},
		"shop|shop (cart)":         {in(1, "/a/shop"), in(2, "/w/cart", worktree)},
		"shop|shop (b)":            {in(1, "/a/shop"), in(2, "/b/shop")},
		"shop|shop (Zed)|shop (2)": {in(1, "/shop", host("tmux")), in(2, "/shop", host("Zed")), in(3, "/shop", host("Zed"))},
		"mine|shop":                {in(1, "/shop", func(s *Session) { s.Name = "mine" }), in(2, "/shop")},
		"untitled":                 {in(1, "")},
		"[2Jshop":                  {in(1, "/a/\x1b[2Jsh\u202eop")},
		"a|b":                      {in(1, "/a", home("/h/.toy")), in(2, "/b", home("/h/.toy"))},
		"a@toy|b@toy-work":         {in(1, "/a", home("/h/.toy")), in(2, "/b", home("/h/.toy-work"))},
		"a@own|b@work":             {in(1, "/a", home("/own/.toy")), in(2, "/b", home("/work/.toy"))},
	} {
		if _, got := composed(nil, all...); got != want {
			t.Errorf("named %q, want %q", got, want)
		}
	}
}

func TestANameHoldsStill(t *testing.T) {
	first, second := in(1, "/shop"), in(2, "/shop", func(s *Session) { s.Branch = "fix" })
	switched := in(2, "/shop", func(s *Session) { s.Branch = "other" })
	cleared := in(3, "/shop", func(s *Session) { s.FirstID = second.ID })
	var names Names
	for _, step := range []struct {
		all  []Session
		want string
	}{
		{[]Session{first}, "shop"},
		{[]Session{first, second}, "shop|shop (fix)"},
		{[]Session{switched}, "shop (fix)"},
		{[]Session{cleared, in(4, "/shop")}, "shop (fix)|shop"},
		{[]Session{in(4, "/docs")}, "docs"},
	} {
		snapshot, got := composed(names, step.all...)
		names = snapshot.Names
		if got != step.want {
			t.Errorf("named %q, want %q", got, step.want)
		}
	}
}
