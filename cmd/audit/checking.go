package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/cmd/internal/report"
	"audit/internal/checkrun"
	"audit/rules"
)

// A checker runs a command's checks on a project. With --since it runs a second time, on the merge base.
type checker func(cmd *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error)

// gateFlags holds the flags of a command that has findings.
type gateFlags struct {
	project.Gate
	staged, verbose bool
	extraReports    []string
}

// checking makes cmd a static command that has findings: it gets their flags, the gate and the report.
func (g *globals) checking(cmd *cobra.Command, check checker) *cobra.Command {
	flags := g.addGate(cmd, check)
	cmd.Flags().BoolVar(&flags.staged, "staged", false, "check the git index, which is what the next commit would hold")
	cmd.Flags().StringVar(&flags.Since, "since", "", "report only the findings that the merge base with this `revision` does not have")
	_ = cmd.RegisterFlagCompletionFunc("since", cobra.NoFileCompletions)
	return cmd
}

// checkingWorkTree is checking without --staged and --since, for a command that
// reaches a server or chooses its own revisions.
func (g *globals) checkingWorkTree(cmd *cobra.Command, check checker) *cobra.Command {
	g.addGate(cmd, check)
	return cmd
}

func (g *globals) addGate(cmd *cobra.Command, check checker) *gateFlags {
	flags := &gateFlags{Gate: project.Gate{FailOn: rules.Error}}
	choiceFlag(cmd, (*string)(&flags.FailOn), "fail-on", "the mildest severity that gives exit code 1", "error", "warning", "note")
	ruleFlag(cmd, &flags.Rules)
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "show every finding in full, however many there are")
	cmd.Flags().BoolVar(&flags.NoBaseline, "no-baseline", false, "show the findings that the baseline accepts")
	cmd.Flags().BoolVar(&flags.FailOnStale, "fail-on-stale", false, "fail on baseline entries whose findings are gone")
	cmd.MarkFlagsMutuallyExclusive("no-baseline", "fail-on-stale")
	cmd.Flags().StringArrayVar(&flags.extraReports, "report", nil, "also write a report, as `format=file`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return g.runChecks(cmd, args, check, flags) }
	return flags
}

func (g *globals) runChecks(cmd *cobra.Command, args []string, check checker, flags *gateFlags) error {
	if cmd.Flags().Changed("since") && flags.Since == "" {
		return errors.New("--since is empty; name a revision, such as origin/main")
	}
	destinations, err := g.destinations(flags.extraReports)
	if err != nil {
		return err
	}
	p, release, err := g.openToCheck(flags.staged)
	if err != nil {
		return err
	}
	defer release()
	for _, d := range destinations {
		// Before the work too, since a run against a server cannot be repeated.
		if err := g.checkNotInput(cmd, d.file); err != nil {
			return err
		}
	}
	stop := showProgress(cmd)
	defer stop()
	outcome, err := p.Judge(func(p *project.Project) ([]checkrun.Check, error) { return check(cmd, p, args) }, flags.Gate)
	stop()
	if err != nil {
		return err
	}
	options := report.Options{Verbose: flags.verbose, Prefix: p.PathFromTop(), Version: buildVersion()}
	if err := g.publish(cmd, outcome, options, destinations); err != nil {
		return err
	}
	if outcome.Failed() {
		return errFindings
	}
	return nil
}

func (g *globals) openToCheck(staged bool) (p *project.Project, release func(), err error) {
	if !staged || isManualPreCommitRun() {
		p, err = g.open()
		return p, func() {}, err
	}
	location, err := project.Locate(g.root, g.config)
	if err != nil {
		return nil, nil, err
	}
	g.project, release, err = project.OpenStaged(location)
	return g.project, release, err
}

// isManualPreCommitRun reports whether the pre-commit framework runs us outside a commit, for
// which git would name the index. The work tree is what counts then: a plain
// `pre-commit run` has stashed the unstaged changes, and --all-files asks for them.
func isManualPreCommitRun() bool {
	return os.Getenv("PRE_COMMIT") != "" && os.Getenv("GIT_INDEX_FILE") == ""
}

// only returns one check as a checker's result.
func only(check checkrun.Check, err error) ([]checkrun.Check, error) {
	return []checkrun.Check{check}, err
}
