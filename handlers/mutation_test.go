package handlers_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/internal/testutil/synth"
)

// Each mutation changes one command on one side, and returns the findings that must follow.
var mutations = map[string]func(c *synth.Command, i int) []string{
	"nothing": func(*synth.Command, int) []string { return nil },
	"rename a key in the server": func(c *synth.Command, i int) []string {
		c.Sent[i].Key = "renamed"
		return []string{missing(c, i), about("parameter-unread", c, "renamed")}
	},
	"rename a key in the plugin": func(c *synth.Command, i int) []string {
		c.Read[i].Key = "renamed"
		return []string{missing(c, i), about("parameter-unread", c, c.Sent[i].Key)}
	},
	"drop a branch": func(c *synth.Command, _ int) []string {
		c.IsHandled = false
		return []string{fmt.Sprintf("unhandled %s.action=%[2]s [%[2]s]", c.Tool, c.Action)}
	},
	"drop a read": func(c *synth.Command, i int) []string {
		c.Read = slices.Delete(c.Read, i, i+1)
		return []string{about("parameter-unread", c, c.Sent[i].Key)}
	},
	"drop a parameter": func(c *synth.Command, i int) []string {
		c.Sent = slices.Delete(c.Sent, i, i+1)
		return []string{missing(c, i)}
	},
}

func about(rule string, c *synth.Command, key string) string {
	return fmt.Sprintf("%s %s.%s [%s]", rule, c.Tool, key, c.Action)
}

func missing(c *synth.Command, i int) string {
	if c.Read[i].IsRequired {
		return about("required-unsent", c, c.Read[i].Key)
	}
	return about("parameter-undeclared", c, c.Read[i].Key)
}

func TestEveryMutationGivesExactlyItsFindings(t *testing.T) {
	for name, mutate := range mutations {
		for seed := range uint64(25) {
			random := rand.New(rand.NewPCG(seed, 15))
			commands := synth.Commands(random, synth.Size{Tools: 2, Actions: 4})
			victim := &commands[random.IntN(len(commands))]
			want := mutate(victim, random.IntN(len(victim.Sent)))
			slices.Sort(want)
			if got := summarize(mustCheck(t, synth.Bridge(commands, 200))); !slices.Equal(got, want) {
				t.Errorf("%s, seed %d:\n got %q\nwant %q", name, seed, got, want)
			}
		}
	}
}

// BenchmarkBridge starts at the size of a large engine bridge: 1,100 actions, and 6 MB of C++.
func BenchmarkBridge(b *testing.B) {
	const workBytes = 5_500
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprint(scale, "x"), func(b *testing.B) {
			commands := synth.Commands(rand.New(rand.NewPCG(1, 1)), synth.Typical(scale))
			benchmark(b, synth.Bridge(commands, workBytes), len(commands))
		})
	}
}

// BenchmarkPython lists and follows tools that each take a pydantic model.
func BenchmarkPython(b *testing.B) {
	const tool = `class Order%[1]d(BaseModel):
    cups: int = Field(1, description="How many")
@server.tool()
def brew%[1]d(order: Order%[1]d, size: Literal["small", "large"], note: str | None = None):
    return work(order, size, note)
`
	for _, tools := range []int{100, 1000} {
		b.Run(fmt.Sprint(tools, " tools"), func(b *testing.B) {
			code := []byte("from pydantic import BaseModel, Field\nserver = FastMCP('s')\n")
			for i := range tools {
				code = fmt.Appendf(code, tool, i)
			}
			files, _ := scriptOf(txtar.File{Name: "server.py", Data: code})
			benchmark(b, files, tools)
		})
	}
}

func benchmark(b *testing.B, files fstest.MapFS, calls int) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		if result := mustCheck(b, files); len(result.Findings) > 0 || result.Followed != calls {
			b.Fatal(result.Followed, summarize(result))
		}
	}
}
