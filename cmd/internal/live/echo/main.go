package echo

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Main runs an echo server on stdio, as a program with a flag for each setting.
func Main() {
	var s Server
	flags := flag.NewFlagSet("echo-server", flag.ExitOnError)
	flags.StringVar(&s.Name, "name", "", "the server's name")
	flags.StringVar(&s.Version, "version", "", "the protocol revision")
	flags.StringVar(&s.Framing, "framing", "", "lines, content-length or reply-only")
	flags.StringVar(&s.Discover, "discover", "", "refuse, ignore or exit")
	flags.StringVar(&s.Paging, "paging", "", "pages or loop")
	flags.BoolVar(&s.Noisy, "noisy", false, "print log lines on stdout")
	flags.BoolVar(&s.ListAll, "list-all", false, "also list the calls that misbehave")
	flags.BoolVar(&s.Batch, "batch", false, "reply in batches")
	flags.StringVar(&s.Log, "log", "", "a file to record calls in")
	toolsFile := flags.String("tools", "", "a file with the tool list")
	newer := flags.Bool("newer", false, "speak only the era of server/discover")
	pids := flags.String("pids", "", "a file to record the process id in")
	say := flags.String("say", "", "print this on stdout first")
	delay := flags.Duration("delay", 0, "wait before serving")
	die := flags.String("die", "", "print this on stderr, with variables filled in, and exit")
	linger := flags.Bool("linger", false, "outlast the end of stdin and SIGTERM")
	child := flags.Bool("child", false, "start a child that lingers")
	_ = flags.Parse(os.Args[1:])

	if *pids != "" {
		appendLine(*pids, strconv.Itoa(os.Getpid()))
	}
	if *toolsFile != "" {
		data, err := os.ReadFile(*toolsFile)
		check(err)
		s.Tools = string(data)
	}
	if *child {
		cmd := exec.Command(os.Args[0], "-linger")
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		check(cmd.Start())
		appendLine(*pids, strconv.Itoa(cmd.Process.Pid))
	}
	_, _ = os.Stdout.WriteString(*say + "\n")
	if *die != "" {
		_, _ = os.Stderr.WriteString(os.ExpandEnv(*die) + "\n")
		os.Exit(1)
	}
	if *linger {
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Minute)
	}
	time.Sleep(*delay)
	if *newer {
		_ = s.sdkServer(mcp.SupportedProtocolVersions()[0]).Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	s.Serve(os.Stdin, os.Stdout)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
