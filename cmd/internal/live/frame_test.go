package live

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func frames(input string, kind framing) (all []string, err error) {
	reader := &frameReader{in: bufio.NewReaderSize(iotest.HalfReader(strings.NewReader(input)), 16), framing: kind}
	for {
		frame, _, err := reader.next()
		if err != nil {
			return all, err
		}
		all = append(all, string(frame))
	}
}

var frameTests = []struct {
	input    string
	framing  framing
	want     []string
	tooLarge bool
}{
	{input: "\ufeff{}\r\n\n  log\n{\"last\":1}", want: []string{"{}", "log", `{"last":1}`}},
	{input: "log\ncontent-length:3\nContent-Type: json\n\n{\n}Content-Length: 2\r\n\r\n[]", want: []string{"log", "{\n}", "[]"}},
	{input: "Content-Length: 99\n{}\n", want: []string{"{}"}},
	{input: "Content-Length: 2\n\nlog\n", framing: framingLines, want: []string{"Content-Length: 2", "log"}},
	{input: "Content-Length: -1\n\n", want: []string{"Content-Length: -1"}},
	{input: "Content-Length: 9\r\n\r\ncut"},
	{input: "Content-Length: 16777217\r\n\r\n", tooLarge: true},
	{input: "Content-Length: 99999999999999999999999\r\n\r\n", tooLarge: true},
	{input: "{\"content-length\": 2}\n{}{ \"content-length\":3 }\r\n[1]", framing: framingACP, want: []string{"{}", "[1]"}},
	{input: "{\"content-length\": 16777217}\n", framing: framingACP, tooLarge: true},
}

func TestFrames(t *testing.T) {
	for _, test := range frameTests {
		got, err := frames(test.input, test.framing)
		if !slices.Equal(got, test.want) || errors.Is(err, errFraming) != test.tooLarge {
			t.Errorf("%q gives %q and %v; want %q", test.input, got, err, test.want)
		}
	}
}

func FuzzFrames(f *testing.F) {
	for _, test := range frameTests {
		f.Add([]byte(test.input))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range []framing{framingAuto, framingLines, framingHeader, framingACP} {
			if got, _ := frames(string(data), kind); len(strings.Join(got, "")) > len(data) {
				t.Errorf("%s: %q gives more than it holds: %q", kind, data, got)
			}
		}
		for _, kind := range []framing{framingHeader, framingACP} {
			got, _ := frames(string(bytes.Repeat(kind.wrap(data), 2)), kind)
			if !slices.Equal(got, []string{string(data), string(data)}) {
				t.Errorf("%s: %q comes back as %q", kind, data, got)
			}
		}
	})
}
