package transcript

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzObjectAgreesWithGJSON(f *testing.F) {
	f.Add(`{"a":"x\\","b\"":{"c":[1,{"d":"}"}],"e":null} , "f" : [ "\",:" ],"g":-1.5e3,"":true}`)
	f.Add(`{"a":"\tb\r\n\\n\"","c":"\n\u00e9\/"}`)
	f.Add(`{"b":"a","c":{"a":{"x":1}},"d":["a"], "a" : {"y":{"z":"}"}},"e":{"f":2}}`)
	f.Add(`{}`)
	f.Add(`[{"a":1}]`)
	f.Fuzz(func(t *testing.T, text string) {
		if !gjson.Valid(text) {
			return
		}
		value := gjson.Parse(text)
		members := objectOf(value)
		if value.IsObject() {
			value.ForEach(func(key, want gjson.Result) bool {
				if len(members) == 0 || `"`+members[0].key+`"` != key.Raw || members[0].raw != strings.TrimSpace(want.Raw) || parse(members[0].raw).Str != want.Str {
					t.Fatalf("for %s: %s, got %q", key.Raw, want.Raw, members)
				}
				members = members[1:]
				return true
			})
		}
		if len(members) > 0 {
			t.Errorf("left over: %q", members)
		}
		if got, want := objectIn(text, "a"), objectOf(objectOf(value).get("a")); !slices.Equal(got, want) {
			t.Errorf("member a is %q, want %q", got, want)
		}
	})
}
