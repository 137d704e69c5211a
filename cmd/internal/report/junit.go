package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/spell"
)

type junitReport struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Time      float64       `xml:"time,attr,omitempty"`
	Failure   *junitFailure `xml:"failure"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit gives each check a suite and each finding a case, which fails if the finding fails the run.
func writeJUnit(w io.Writer, r *checkrun.Report, options Options) error {
	document := junitReport{Name: "audit"}
	named := map[string]int{}
	for _, check := range r.Checks {
		suite := junitSuite{Name: spell.Plain(check.Name)}
		if !r.Fails(check) && len(check.Passed) == 0 {
			// Readers take a report without cases for a broken one.
			output := strings.Join(append(footnotes(r), outcomeOf(check)), " ")
			suite.Cases = append(suite.Cases, junitCase{Name: suite.Name, ClassName: "audit", Output: spell.Plain(output)})
		}
		for _, passed := range check.Passed {
			at := options.located(passed.At)
			suite.Cases = append(suite.Cases,
				junitCase{Name: spell.Plain(passed.Name), ClassName: suite.Name, File: spell.Plain(at.File), Line: at.Line, Time: passed.Seconds})
		}
		for _, f := range check.Findings {
			at := options.placeOf(f)
			c := junitCase{Name: spell.Plain(f.Subject), ClassName: spell.Plain(f.Rule), File: spell.Plain(at.File), Line: at.Line}
			text := fmt.Sprintf("%s: %s: %s", spell.Plain(at.String()), f.Severity, fullMessage(f))
			if f.Severity.AtLeast(r.FailOn) {
				c.Failure = &junitFailure{Message: spell.Plain(f.Message), Type: string(f.Severity), Text: text}
				suite.Failures++
			} else {
				c.Output = text
			}
			suite.Cases = append(suite.Cases, c)
		}
		for i := range suite.Cases {
			// Readers drop all but one of the cases with one name.
			c := &suite.Cases[i]
			identity := c.ClassName + "\x00" + c.Name
			if named[identity]++; named[identity] > 1 {
				c.Name += fmt.Sprintf(" (%d)", named[identity])
			}
		}
		suite.Tests = len(suite.Cases)
		document.Tests += suite.Tests
		document.Failures += suite.Failures
		document.Suites = append(document.Suites, suite)
	}
	content, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, content)
	return err
}
