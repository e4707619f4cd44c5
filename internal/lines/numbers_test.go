package lines

import "testing"

func TestCutInt(t *testing.T) {
	for _, c := range []struct {
		text, field, rest string
		value             int64
		ok                bool
	}{
		{"3200;5792;9", "3200", "5792;9", 3200, true},
		{"3200", "3200", "", 3200, true},
		{"3200;", "3200", "", 3200, true},
		{" 32 ; 7", "32", " 7", 32, true},
		{"-5;7", "-5", "7", -5, true},
		{"9223372036854775807;7", "9223372036854775807", "7", 1<<63 - 1, true},
		{"9223372036854775808;7", "9223372036854775808", "7", 0, false},
		{"32x;7", "32x", "7", 0, false},
		{"3.5;7", "3.5", "7", 0, false},
		{";7", "", "7", 0, false},
		{"", "", "", 0, false},
	} {
		field, rest, value, ok := CutInt([]byte(c.text), ';')
		if string(field) != c.field || string(rest) != c.rest || ok != c.ok || ok && value != c.value {
			t.Errorf("CutInt(%q) = %q, %q, %d, %t; want %q, %q, %d, %t", c.text, field, rest, value, ok, c.field, c.rest, c.value, c.ok)
		}
	}
}
