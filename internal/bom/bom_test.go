package bom

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestMarkedTextBecomesUTF8AndOtherTextStays(t *testing.T) {
	for file, want := range map[string]string{
		"": "", "a": "a", "aβ": "aβ", "caf\xe9": "caf\xe9",
		"\xef\xbb\xbfaβ": "aβ", "\xff\xfea\x00\xb2\x03": "aβ", "\xfe\xff\x00a\x03\xb2": "aβ",
	} {
		if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(file)))); err != nil || string(got) != want {
			t.Errorf("%q is read as %q (%v), want %q", file, got, err, want)
		}
	}
}
